package agents_test

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/setup/agents"
)

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func link(target string) *fstest.MapFile {
	return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
}

func TestRulesAreFoundAtAnyDepthAndThroughLinks(t *testing.T) {
	rules, err := agents.Rules(fstest.MapFS{
		".agents/rules/api/errors.MD": file("\ufeff---\r\ntrigger: always_on\r\n---\r\nNested.\r\n"),
		".agents/rules/style.md":      link("../../docs/now/style.md"),
		"docs/now":                    link("v2"),
		"docs/v2/style.md":            file("Linked."),
		".agents/rules/open.md":       file("---\nUnclosed."),

		".agents/rules/README.md":   file("no"),
		".agents/rules/.draft.md":   file("no"),
		".agents/rules/notes.txt":   file("no"),
		".agents/rules/out.md":      link("../../../secret"),
		".agents/rules/absolute.md": link("/docs/v2/style.md"),
		".agents/rules/git.md":      link("../../.git/config"),
		".agents/rules/circle.md":   link("circle.md"),
		".agents/rules/gone.md":     link("nowhere.md"),
		".git/config":               file("no"),
	})
	if err != nil {
		t.Fatal(err)
	}
	var got [][3]string
	for _, rule := range rules {
		got = append(got, [3]string{rule.Name, rule.Target, rule.Body})
	}
	want := [][3]string{
		{"api-errors", ".agents/rules/api/errors.MD", "Nested."},
		{"open", ".agents/rules/open.md", "---\nUnclosed."},
		{"style", "docs/v2/style.md", "Linked."},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestARoleIsFoundWhereverSyncFindsIt(t *testing.T) {
	project := fstest.MapFS{
		".agents/agents/flat.md":        file("flat"),
		".agents/agents/team/nested.md": file("nested"),
		".agents/agents/dba/agent.md":   file("dba"),
		".agents/reviewers/flat.md":     file("a role comes first"),
		".agents/reviewers/web/css.md":  file("css"),
	}
	for name, isRole := range map[string]bool{"flat": true, "nested": true, "dba": true, "css": false} {
		if _, err := agents.Role(project, name); (err == nil) != isRole {
			t.Errorf("Role(%s): %v", name, err)
		}
		if doc, err := agents.Reviewer(project, name); err != nil || doc.Body != name {
			t.Errorf("Reviewer(%s) = %q, %v", name, doc.Body, err)
		}
	}
	for _, name := range []string{"agent", "team/nested", "../agents/flat", ""} {
		if _, err := agents.Reviewer(project, name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("Reviewer(%q): %v", name, err)
		}
	}
}
