package spec

import (
	"slices"
	"strings"
	"testing"
)

func TestSetDoneChangesOneBox(t *testing.T) {
	for name, plan := range map[string]string{
		"plain":           "## Tasks\n\n- [ ] Task 1: a\n- [?] Task 2: b\n  - [ ] a step\n",
		"CRLF and a BOM":  "\ufeff## Tasks\r\n\r\n- [ ] Task 1: a\r\n- [?] Task 2: b\r\n",
		"bold, numbered":  "1. [ ] **Tarefa 1 — a**\n2. [?] **Tarefa 2 — b**\n",
		"squeezed":        "- [ ] Task 1: a\n-[?] Task 2: b\n",
		"a sample before": "```\n- [ ] Task 2: b\n```\n\n- [ ] Task 1: a\n- [?] Task 2: b\n",
	} {
		open, done := strings.Replace(plan, "[?]", "[ ]", 1), strings.Replace(plan, "[?]", "[x]", 1)
		if got, ok := SetDone(open, 1, true); !ok || got != done {
			t.Errorf("%s: ticked, it is %q", name, got)
		}
		if got, ok := SetDone(done, 1, false); !ok || got != open {
			t.Errorf("%s: unticked, it is %q", name, got)
		}
	}
	if _, ok := SetDone("## Tasks\n\n- [ ] Task 1: a\n- Task 2: b\n", 1, true); ok {
		t.Error("a task with no box was ticked")
	}
}

func TestAlignTicksKeepsWhatEachSideDid(t *testing.T) {
	plan := func(marks, second string) string {
		return "- [" + marks[:1] + "] Task 1: a\n- [" + marks[1:2] + "] Task 2: " + second + "\n- [" + marks[2:] + "] Task 3: c\n"
	}
	// Ours ticks task 1. Theirs unticks task 3, and rewords and ticks task 2, which is left to git.
	base, ours, theirs := AlignTicks(plan("  x", "b"), plan("x x", "b"), plan(" x ", "other"))
	if base != plan("x  ", "b") || ours != base || theirs != plan("xx ", "other") {
		t.Errorf("got\n%s\n%s\n%s", base, ours, theirs)
	}
}

func TestOpenQuestions(t *testing.T) {
	for text, want := range map[string][]string{
		"## Open questions\n\n- Who pays\n- [x] When?\nAnd how?\n## Notes\n- Why?": {"Who pays", "And how?"},
		"## 8. ❓ Dúvidas em Aberto\r\n\r\n1. Quem paga?\r\n":                       {"Quem paga?"},
		"## Open questions\n\n<!-- Any? -->\n- None.\n-\n_Nothing is open._\n":     nil,
	} {
		if got := OpenQuestions(text); !slices.Equal(got, want) {
			t.Errorf("%q has the questions %q", text, got)
		}
	}
}
