package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/review/panel"
)

func TestTheLeastWorthIsCutFirstAndNoPromptPassesItsBudget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		reviewer := panel.Reviewer{Name: "logic", Text: "Read " + architectureFile}
		b := Brief{Config: config.Default(config.Portuguese), seats: []seat{{reviewer: reviewer}}}
		b.Round.Subject = record.Subject(rapid.SampledFrom([]record.Kind{record.Change, record.Task, record.Final, record.Plan, record.Tests}).Draw(t, "kind"))
		lines := rapid.IntRange(1, 300).Draw(t, "lines")
		patch := fmt.Sprintf("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,%d @@\n%s", lines, strings.Repeat("+a line of the change\n", lines))
		if err := b.setPatch([]byte(patch)); err != nil {
			t.Fatal(err)
		}
		topics := []topic{theTask, theEarlierFindings, theSpec, theUntested, theGuidance, theArchitecture, theMessages, aWholeFile, theRequirements}
		for _, about := range rapid.Permutation(topics).Draw(t, "order") {
			text := "[" + toCheck + " [REJECTED " + strings.Repeat("ação ", rapid.IntRange(0, 400).Draw(t, "size"))
			b.context = append(b.context, section{about, fmt.Sprint("topic ", about), text})
		}
		f := fit{budget: rapid.IntRange(5000, 25000).Draw(t, "budget"), seesFiles: rapid.Bool().Draw(t, "tools")}
		l := b.lay(TestRun{}, f)

		sent := 0
		for part := range l.chunks {
			prompt := l.prompt(reviewer, part)
			sent += strings.Count(prompt, "+a line of the change\n")
			if len(prompt) > f.budget {
				t.Fatalf("part %d has %d bytes", part, len(prompt))
			}
			if strings.Contains(prompt, onSpec) != strings.Contains(prompt, fmt.Sprint("(topic ", theSpec, ")")) {
				t.Fatalf("the spec and the word on it do not go together:\n%s", prompt)
			}
		}
		if sent != lines {
			t.Fatalf("%d of %d lines were sent", sent, lines)
		}
		for _, s := range l.sections {
			if s.topic.isExtra() && (f.seesFiles || len(l.chunks) > 1) {
				t.Fatalf("%s was sent in %d parts, with tools: %v", s.name, len(l.chunks), f.seesFiles)
			}
			for _, better := range b.context {
				if better.topic < s.topic && !slices.Contains(l.sections, better) {
					t.Fatalf("%s was sent, and not all of %s", s.name, better.name)
				}
			}
		}
	})
}
