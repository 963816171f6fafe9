package prompt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/text/diff"
)

func TestTheLeastWorthIsCutFirstAndNoPromptPassesItsBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reviewer := panel.Reviewer{Name: "logic", Text: "Read " + gate.ArchitecturePage}
		lines := rapid.IntRange(1, 300).Draw(t, "lines")
		files, err := diff.Parse(fmt.Appendf(nil, "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,%d @@\n%s", lines, strings.Repeat("+a line of the change\n", lines)))
		if err != nil {
			t.Fatal(err)
		}
		m := Material{
			Kind:     rapid.SampledFrom([]record.Kind{record.Change, record.Task, record.Final, record.Plan, record.Tests}).Draw(t, "kind"),
			Language: config.Portuguese, Challenged: rapid.Bool().Draw(t, "challenged"), Reviewers: []panel.Reviewer{reviewer}, Diff: files,
			Related: func(_ []diff.File, room int) []Section {
				return []Section{{Name: "related", Text: strings.Repeat("r", room-FenceSize("related"))}}
			},
		}
		topics := []Topic{Task, LaterCriteria, EarlierFindings, Spec, Untested, Guidance, Architecture, Messages, TestOutput, Requirements}
		for _, topic := range rapid.Permutation(topics).Draw(t, "order") {
			text := "[" + ToCheck + " [REJECTED " + strings.Repeat("ação ", rapid.IntRange(0, 400).Draw(t, "size"))
			m.Sections = append(m.Sections, Section{topic, fmt.Sprint("topic ", topic), text})
		}
		model := Model{Budget: rapid.IntRange(5000, 25000).Draw(t, "budget"), SeesFiles: rapid.Bool().Draw(t, "tools"), AsJSON: rapid.Bool().Draw(t, "json")}
		l := m.Fit(model)

		sent := 0
		for part := range l.Parts {
			prompt := l.Prompt(reviewer, part)
			sent += strings.Count(prompt, "+a line of the change\n")
			if len(prompt) > model.Budget {
				t.Fatalf("part %d has %d bytes", part, len(prompt))
			}
			if strings.Contains(prompt, onSpec) != strings.Contains(prompt, fmt.Sprint("(topic ", Spec, ")")) {
				t.Fatalf("the spec and the word on it do not go together:\n%s", prompt)
			}
			if strings.Contains(prompt, "survives") == m.Challenged {
				t.Fatalf("with a challenge: %v, the prompt is:\n%s", m.Challenged, prompt)
			}
			hasRelated := strings.Contains(prompt, "(related)")
			if hasRelated && model.SeesFiles || has(l.sections, Requirements, "") && (model.SeesFiles || len(l.Parts) > 1) {
				t.Fatalf("related code or requirements were sent in %d parts, with tools: %v", len(l.Parts), model.SeesFiles)
			}
			if strings.Contains(l.WithoutRelated(prompt, part), "(related)") {
				t.Fatalf("the related code of part %d cannot give way", part)
			}
		}
		if sent != lines {
			t.Fatalf("%d of %d lines were sent", sent, lines)
		}
		for _, s := range l.sections {
			for _, better := range m.Sections {
				if better.Topic < s.Topic && !slices.Contains(l.sections, better) {
					t.Fatalf("%s was sent, and not all of %s", s.Name, better.Name)
				}
			}
		}
	})
}
