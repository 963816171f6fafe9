package review

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/msg"
)

// accessibilityRole runs only when the change touches UI files.
const accessibilityRole = "accessibility"

// role is a reviewer: a name and the text that makes it one.
type role struct{ name, text string }

// roles reads the reviewers that this round needs.
func (j *job) roles() ([]role, error) {
	names, _ := j.State.Config.Review.For(j.Kind)
	var roles []role
	lacksSpec := false
	for i, name := range names {
		switch {
		case slices.Contains(names[:i], name):
		case needsSpec(name) && j.story.Spec == nil:
			lacksSpec = true
		case name == accessibilityRole && !slices.ContainsFunc(j.round.Files, diff.IsUI):
		default:
			text, err := roleText(os.DirFS(j.State.Repo.Root), name)
			if err != nil {
				return nil, err
			}
			roles = append(roles, role{name, text})
		}
	}
	switch {
	case len(roles) > 0:
		return roles, nil
	case lacksSpec:
		return nil, msg.Usage(msg.ReviewNeedsSpec(j.story.Folder))
	}
	return nil, msg.Usage(msg.ReviewNoReviewer("review." + string(j.Kind.Series())))
}

func needsSpec(name string) bool {
	return slices.ContainsFunc([]config.Language{config.English, config.Portuguese}, func(language config.Language) bool {
		roles := config.Roles(language)
		return name == roles.Conformance || name == roles.Auditor
	})
}

func roleText(fsys fs.FS, name string) (string, error) {
	for _, file := range []string{".agents/agents/" + name + ".md", ".agents/reviewers/" + name + ".md", ".agents/agents/" + name + "/agent.md"} {
		text, err := disk.ReadText(fsys, file)
		if errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(name, `/\`) {
			continue
		} else if err != nil {
			return "", err
		}
		document, err := config.ParseDocument(file, text)
		return document.Body, err
	}
	return "", msg.Usage(msg.ReviewNoRole(name))
}
