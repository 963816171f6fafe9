package spec_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parecer/internal/story/spec"
)

const labelled = "## Critérios de aceite\n- [ ] **CA1 — Dado** um cupom\n- [x] **CA2:** dois\n- CA3 três\n- **CA3a** tardio\n- CA10. dez\n- P1: outro\n"

func linked(links []spec.Link, has func(spec.Link) bool) string {
	var ids []string
	for _, l := range slices.DeleteFunc(links, func(l spec.Link) bool { return !has(l) }) {
		ids = append(ids, l.ID)
	}
	return strings.Join(ids, " ")
}

func TestCriteriaKeepTheirIDsOrTakeTheirPosition(t *testing.T) {
	for text, want := range map[string]string{
		labelled: "[CA1: Dado um cupom CA2: dois CA3: três CA3a: tardio CA10: dez P1: outro]",
		"## Acceptance criteria\n1. HTTP 404 is shown\n2. two\n   lines\n3. AC-1 taken\n": "[AC2: HTTP 404 is shown AC3: two lines AC-1: taken]",
		"## Critérios de aceite\n1. um\n":                                                 "[CA1: um]",
	} {
		var got []string
		for _, l := range spec.Trace(spec.Parse(text), nil, nil) {
			got = append(got, l.ID+": "+l.Text)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestWaysToCoverACriterion(t *testing.T) {
	for covers, want := range map[string]string{
		"Cobre: CA1, CA2": "CA1 CA2", "**Cobre:** `CA3a` (em parte) e P1": "CA3a P1", "Cobre: CA10": "CA10", "Covers: AC-01": "CA1",
		"Cobre: CA1–CA3": "CA1 CA2 CA3", "Cobre: CA1 a CA3": "CA1 CA2 CA3", "Covers: 2, 10": "CA2 CA10", "Covers: 1-2": "CA1 CA2",
		"Cobre: CA1 - 3 casos": "CA1", "Cobre: a busca 1 e a placa2": "",
	} {
		plan := spec.ParsePlan("## Tarefas\n- [ ] Tarefa 4 — x\n  - " + covers + "\n## Critérios sem tarefa\n- CA2\n")
		links := spec.Trace(spec.Parse(labelled), &plan, nil)
		if got := linked(links, func(l spec.Link) bool { return slices.Equal(l.Tasks, []string{"4"}) }); got != want {
			t.Errorf("%q covers %q, want %q", covers, got, want)
		}
	}
}

func TestWaysForATestToNameACriterion(t *testing.T) {
	for line, want := range map[string]string{
		`it("CA1: dá desconto")`: "CA1", "def test_ca2_total():": "CA2", "func TestCA3aTardio(": "CA3a", "void testCa10Dez()": "CA10",
		"// CA1, CA1 and CA3": "CA1 CA3", "p1 = 9ca1; placa1; ca2f": "", "CA100": "",
	} {
		links := spec.Trace(spec.Parse(labelled), nil, []spec.TestLine{{File: "a_test.py", Number: 7, Text: line}})
		if got := linked(links, func(l spec.Link) bool { return slices.Equal(l.Tests, []string{"a_test.py:7"}) }); got != want {
			t.Errorf("%q names %q, want %q", line, got, want)
		}
	}
}
