package finding_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"parecer/internal/finding"
)

func replies(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/replies.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func reading(r finding.Reply) []string {
	switch {
	case r.Objects():
		return []string{"objects"}
	case !r.Readable():
		return []string{"noise"}
	case len(r.Findings) == 0:
		return []string{"clear"}
	}
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s ~ %s => %s", f.Severity, f.Bucket, cmp.Or(f.Place(), "-"), f.Problem, f.Fix))
	}
	return lines
}

func TestRepliesInReviewersOwnForms(t *testing.T) {
	for _, file := range replies(t) {
		text, expected, _ := strings.Cut(strings.TrimSpace(string(file.Data)), "\n=> ")
		reply := finding.Parse(text)
		agree := slices.EqualFunc(reading(reply), strings.Split(expected, "\n=> "), func(got, want string) bool {
			wanted := strings.Split(want, " ~ ")
			head, _, _ := strings.Cut(got, " ~ ")
			return head == wanted[0] && !slices.ContainsFunc(wanted[1:], func(text string) bool { return !strings.Contains(got, text) })
		})
		if !agree {
			t.Errorf("%s: got %q, unread %q, findings %+v", file.Name, reading(reply), reply.Unread, reply.Findings)
		}
		if !reflect.DeepEqual(reply, finding.Parse("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))) {
			t.Errorf("%s: reads otherwise with a BOM and CRLF", file.Name)
		}
	}
}

func TestRejectionsInAnyWording(t *testing.T) {
	for _, rejection := range []string{
		"REJECTED", "**BLOQUEADO**", "Status: ❌ Changes Requested", "Verdict: needs-attention", "Final verdict: NO-GO", "Verdict: nope",
		"VERDICT: REQUEST_CHANGES", "STATUS: FAILED", "👎", "NACK", "Veredito: refazer", "## Veredito: NÃO PRONTO", "Approved: no",
		"I cannot approve this change.", "Please do not merge.", "This is not ready to merge yet.", "It needs more work.",
		"The total must be fixed first.", "This shouldn't be merged as it stands.", "Rejected: the total is short.",
		"This change should be rejected.", "I don't think this is ready.", "<verdict>REJECT</verdict>", "Overall: needs improvement",
		"## Suggestions\n1. `a.go:9` - a name\n\n**Recommendation:** request changes", "Não recomendo a aprovação.",
		"Não posso aprovar.", "A soma precisa ser corrigida.", "Reprovado, a soma está curta.", "Requiere cambios.",
		"Decision: Hold", "**Parecer:** devolvido ao autor", "- **Decisão:** devolver", "**Status:** Mudanças necessárias", "## Resultado\n\nRefazer.",
		"## Verdict\n\n- Back to the author", "Verdict: this should go back to the author since the total comes out short",
		"| Verdict | REJECTED |\n|-|-|\n| Files | 2 |", "| **Veredito** | ❌ Reprovado |\n|-|-|", "| Verdict | Files |\n|-|-|\n| Needs work | 2 |",
		"| Item | Value |\n|-|-|\n| Verdict | Back to the author |", "| | |\n|-|-|\n| Status | Changes requested |",
		"| Check | Answer |\n|-|-|\n| Ready to merge | No |",
	} {
		for _, reply := range []string{rejection, rejection + "\n\nNO FINDINGS", "## Fix\nNone.\n\n" + rejection, rejection + "\n## Note\n" + remark} {
			if got := finding.Parse(reply); !got.Blocks(finding.Critical) {
				t.Errorf("%q: got %+v", reply, got)
			}
		}
	}
	for _, reply := range []string{"The total is wrong.", "A soma está errada.", "LGTM once the total adds up", "Look at cart.js:4, it is short by one."} {
		if got := finding.Parse(reply); !got.Objects() {
			t.Errorf("%q: got %+v", reply, got)
		}
	}
}

func TestDescriptionsAreNoRejections(t *testing.T) {
	for _, prose := range []string{
		"A wrong password is rejected.", "No changes requested.", "Nothing needs to be fixed before merging.", "O usuário fica bloqueado.",
		"The order is not approved until it is paid.", "The bug at cart.js:4 is fixed.", "Verdict: the change is small, correct and tested.",
		"Tests: 12 passed, 0 failed.", "Verdict: looks good", "Ready to merge: yes", "Risk: low", "Não há nada a corrigir.",
		"- Tests pass\n- Names are clear", "✅ CA1 holds at cart.js:4", "- CA1: met (cart.js:4)", "## 1. Overview\nIt adds a cart.",
		"Status: reviewed", "# Parecer: Login", "Result: 12 tests ran", "## Verdict\n- Tests were added\n- Names are clear",
		"| Verdict | APPROVED |\n|-|-|\n| Files | 2 |", "| Verdict | Files |\n|-|-|\n| Approved | 2 |", "| Passed | Failed |\n|-|-|\n| 12 | 0 |",
		"| Item | Value |\n|-|-|\n| Verdict | Approved |\n| Result | 12 tests ran |", "| Approved | Rejected |\n|-|-|\n| 3 | 1 |",
		"| Password | Outcome |\n|-|-|\n| empty | Rejected |",
	} {
		if got := finding.Parse(prose + "\n\nNO FINDINGS"); !got.Readable() || len(got.Findings) > 0 {
			t.Errorf("%q: got %+v", prose, got)
		}
	}
}

// However a row or item is dressed, a verdict has its place, or else the reply is to be restated.
func TestAnItemThatNamesAPlaceIsNeverLost(t *testing.T) {
	pick := func(t *rapid.T, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
	rapid.Check(t, func(t *rapid.T) {
		item := strings.NewReplacer(
			"RATE", pick(t, "High", "low", "❌", "🟣", "Yikes", "S1", "", "🟢"),
			"PLACE", pick(t, "app.py:2", "`app.py:2-4`", "[app.py](app.py#L2)", "`app.py`, line 2", "app.py:L2"),
			"TEXT", pick(t, "the total skips an item", "o total fica curto", "no check", "Summary", "none of it is saved"),
		).Replace(pick(t,
			"- RATE PLACE TEXT", "- [RATE] TEXT (PLACE)", "1. **TEXT** — PLACE", "* RATE: TEXT\n  at PLACE", "RATE | PLACE | TEXT",
			"| Severity | Where | Problem |\n|-|-|-|\n| RATE | PLACE | TEXT |", "| A | B | C |\n|-|-|-|\n| TEXT | RATE | PLACE |",
			"| Where | Problem |\n|-|-|\n| PLACE | TEXT |", "### RATE TEXT — PLACE", "- TEXT\n  - File: PLACE",
		))
		reply := strings.Join([]string{
			pick(t, "", "LGTM", "Verdict: APPROVED", "Veredito: REPROVADO", "I read it."),
			pick(t, "", "## Fix", "## Fix\nNone.", "## Note", "## Findings", "## Summary", "## Security", "### Minor", "Low | b.py:1 | vague | rename"),
			item,
			pick(t, "", "LGTM", "NO FINDINGS", "## Sugestões\nSem apontamentos."),
		}, pick(t, "\n", "\n\n"))
		got := finding.Parse(reply)
		kept := slices.ContainsFunc(got.Findings, func(f finding.Finding) bool { return f.Place() == "app.py:2" })
		if !got.Objects() && !kept {
			t.Fatalf("%s\ngave %+v", reply, got)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{prompt + "LGTM", "## Note\n| 1 | Alta | [a](b#L1) | 4 | x |", "- **High** `a.go:1` — x", "<think></think>```\n# Note"} {
		f.Add(seed)
	}
	for _, file := range replies(f) {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyReply(t, text) })
}

// Whole lines of real forms, in any order, reach states that changed bytes seldom do.
func TestShuffledReplies(t *testing.T) {
	var lines []string
	for _, file := range replies(t) {
		text, _, _ := strings.Cut(string(file.Data), "\n=> ")
		lines = append(lines, strings.Split(text, "\n")...)
	}
	rapid.Check(t, func(t *rapid.T) {
		checkAnyReply(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(lines), 1, 12).Draw(t, "lines"), "\n"))
	})
}

func checkAnyReply(t rapid.TB, text string) {
	reply := finding.Parse(text)
	for _, found := range reply.Findings {
		if found.Severity == 0 || found.Bucket == "" || found.Problem == "" || strings.ContainsAny(found.File+found.Problem+found.Fix, "\n\r\x1b") {
			t.Fatalf("malformed finding %+v", found)
		}
	}
	if reply.Rejects && !reply.Objects() && len(reply.Findings) == 0 {
		t.Fatalf("a rejection was lost: %+v", reply)
	}
	if got := finding.Parse(text + "\n## Fix\n" + blocker); got.Readable() && !slices.Contains(got.Findings, blocking) {
		t.Fatalf("the text before it hid a blocking finding: %+v", got)
	}
}
