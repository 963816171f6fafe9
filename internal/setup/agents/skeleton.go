package agents

import (
	"errors"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
)

// SkeletonsDir holds the project's own spec.md and plan.md, from which each story starts.
const SkeletonsDir = Dir + "/skeletons"

// Skeleton reads the project's own skeleton of a story's file. It is "" where there is none.
func Skeleton(fsys fs.FS, name string) (string, error) {
	text, err := ReadText(fsys, SkeletonsDir+"/"+name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// Fill puts a story's issue and title where a skeleton has {{.Issue}} and {{.Title}}.
// It is no template engine, so any other braces, such as a front end's, stay as they are.
func Fill(skeleton string, issue int, title string) string {
	return regexp.MustCompile(`(?i)\{\{\s*\.(issue|title)\s*\}\}`).ReplaceAllStringFunc(skeleton, func(mark string) string {
		if strings.Contains(strings.ToLower(mark), "issue") {
			return strconv.Itoa(issue)
		}
		return title
	})
}
