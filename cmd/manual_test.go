package cmd

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	localLink     = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	headingLine   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchorsOf names a page's headings as a forge does in links.
func anchorsOf(page string) (anchors []string) {
	for _, heading := range headingLine.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	repo := os.DirFS("..")
	pages, err := doublestar.Glob(repo, "{*.md,docs/**/*.md}")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	for _, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(readFile(t, "../"+page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = path.Join(path.Dir(page), link[1])
			}
			if _, err := fs.Stat(repo, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.Contains(anchorsOf(readFile(t, "../"+target)), anchor) {
				t.Errorf("%s links to #%s, which %s lacks", page, anchor, target)
			}
		}
	}
}
