package finding_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/finding"
)

const (
	blocker = "High | src/cart.ts:42 | skips the last item | start at zero"
	remark  = "Medium | src/cart.ts:80 | two saves may both succeed | needs a lock"

	instructions = "Write one finding a line. If you find nothing, reply with NO FINDINGS and nothing else.\n" +
		"## Fix\n<severity> | <file>:<line> | <problem> | <smallest fix>\n## Note\n<severity> | <file>:<line> | <problem> | <smallest fix>\n"
	quotations = "+" + finding.RequestEnd + "\n " + finding.RequestEnd + "\nLGTM\nCritical | old.go:1 | an earlier finding | fix it\n"
	prompt     = finding.RequestStart + "\n" + quotations + instructions + finding.RequestEnd + "\n"
)

var blocking = finding.Finding{
	Severity: finding.High, Bucket: finding.Fix, File: "src/cart.ts", Line: 42, Problem: "skips the last item", Fix: "start at zero",
}

func TestOneFindingInEveryForm(t *testing.T) {
	const rest = " | skips the last item | start at zero"
	for _, reply := range []string{
		blocker,
		"## Fix\n" + blocker + "\n## Note\nNone.",
		"\ufeff## FIX\r\n\r\n" + blocker + "\r\n",
		"- " + blocker, "1. " + blocker, "* [ ] " + blocker, "> " + blocker, "### " + blocker,
		"`" + blocker + "`", "**" + blocker + "**", "Fix: " + blocker, "**Fix:** " + blocker,
		"```markdown\n## Fix\n" + blocker + "\n```",
		"<review>\n## Fix\n" + blocker + "\n</review>",
		"I read the change.\n\n**Fix**\n" + blocker + "\n\n---\n## Summary\nOne real problem.",
		"## 🔴 Fix (blocking)\n🔴 **HIGH** | `src/cart.ts:42`" + rest,
		"## Fix\n| Severity | File:line | Problem | Smallest fix |\n|---|:-:|---|---|\n| " + blocker + " |",
		"| # | Severidade | Arquivo | Linha | Problema | Correção |\n|-|-|-|-|-|-|\n| 1 | Alta | src/cart.ts | 42" + rest + " |",
		"F1 | " + blocker, "Fix | " + blocker, "Severity: " + blocker,
		"src/cart.ts:42 | High" + rest,
		"Medium/High | src/cart.ts:42" + rest,
		"High|src/cart.ts:42|skips the last item|start at zero",
		"## Corrigir\nAlta | src/cart.ts, linha 42" + rest + "\n## Observações\n*(nenhum)*",
		"## Corregir\nAlto | src/cart.ts línea 42" + rest,
		"High | src/cart.ts:42-48" + rest, "High | src/cart.ts:42–48, :135" + rest, "High | src/cart.ts:42:7" + rest,
		"High | src/cart.ts#L42-L48" + rest, "High | src/cart.ts (line 42)" + rest, "High | src/cart.ts:L42" + rest,
		`High | .\src\cart.ts:42` + rest, "High | /src/cart.ts:42" + rest,
		"High | [cart.ts:42](file:///src/cart.ts)" + rest, "High | [cart.ts](src/cart.ts#L42)" + rest,
		"- **High** `src/cart.ts:42` — skips the last item — start at zero",
		"[High] src/cart.ts:42: skips the last item. Fix: start at zero",
		"src/cart.ts:42: High: skips the last item - start at zero",
		"- [P1] skips the last item - start at zero — src/cart.ts:42-44",
		"\x1b[31mHigh\x1b[0m | src/cart.ts:42" + rest,
		"<think>\nLGTM? No. Low | a.go:1 | a draft | none\n</think>\n" + blocker,
		prompt + blocker,
		"## Fix\n" + blocker + "\n\nOtherwise the change is good.",
		"## Fix\n" + blocker + "\nNo other issues found beyond these.",
		"## Fix\n" + blocker + "\n\nLGTM",
		"Note: I could not run the tests.\n" + blocker,
		"```python\n# Note\n```\n" + blocker,
		"## Note\nNone\n## Security\n" + blocker,
	} {
		got := finding.Parse(reply)
		if len(got.Findings) == 1 {
			got.Findings[0].Problem = strings.TrimSuffix(got.Findings[0].Problem, ".")
		}
		if diff := cmp.Diff([]finding.Finding{blocking}, got.Findings); diff != "" || !got.Readable() {
			t.Errorf("%q: unread %q\n%s", reply, got.Unread, diff)
		}
	}
}

func TestPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"app/(shop)/[id]/page.tsx:7":        "app/(shop)/[id]/page.tsx:7",
		"[page.tsx:7](app/(shop)/page.tsx)": "app/(shop)/page.tsx:7",
		"pkg/__init__.py:3":                 "pkg/__init__.py:3",
		"docs/validação de preço.md:3":      "docs/validação de preço.md:3",
		`C:\work\a.go:9`:                    "C:/work/a.go:9",
		"Dockerfile:2":                      "Dockerfile:2",
		"Makefile":                          "Makefile",
		"src/a.go (function total)":         "src/a.go",
		"src/a.go:total":                    "src/a.go",
		"src/a.go:99999999999999999999":     "src/a.go",
		"N/A":                               "",
		"-":                                 "",
		"the whole change":                  "",
		"[a.go:4](https://example.com/blob/main/x)": "a.go:4",
	} {
		var f finding.Finding
		if f.File, f.Line = finding.ParsePlace(text); f.Place() != want {
			t.Errorf("ParsePlace(%q) = %q, want %q", text, f.Place(), want)
		}
	}
}

func TestBarsInsideTextAreText(t *testing.T) {
	got := finding.Parse("Low | a.sh:1 | `ls | wc` miscounts when a || b, or x \\| y | use find").Findings
	if len(got) != 1 || got[0].Problem != "`ls | wc` miscounts when a || b, or x | y" || got[0].Fix != "use find" {
		t.Errorf("got %+v", got)
	}
}

func TestNotesKeepTheirBucket(t *testing.T) {
	for _, reply := range []string{
		"## Fix\nNone.\n## Note\n" + remark,
		"## Fix\n\n## Notes\n" + remark + "\nThis is unlikely in practice.",
		"**Sugestões (não bloqueiam)**\n- " + remark,
		"## Note\n### Concurrency\n" + remark,
		"Note: " + remark,
	} {
		got := finding.Parse(reply)
		if !got.Readable() || len(got.Findings) != 1 || got.Findings[0].Bucket != finding.Note {
			t.Errorf("%q: got %+v", reply, got)
		}
	}
}

func TestCleanReplies(t *testing.T) {
	traces := strings.Repeat("\x1b[94m\x1b[1m| \x1b[0m\x1b[90m Read \x1b[0m src/cart.ts\n", 200)
	for _, reply := range []string{
		"NO FINDINGS", "LGTM", "lgtm!", "**NO FINDINGS**", "`LGTM` 👍", "```\nNO FINDINGS\n```", "## LGTM",
		"I read every hunk and the high-level design holds.\n\nNO FINDINGS",
		"I checked src/cart.ts:42 against the spec. No findings.",
		"Verdict: LGTM", "LGTM, nice tests", "LGTM — the change is small", "No issues found.",
		"**Veredito:** APROVADO", "**Veredito: APROVADO**", "Sem apontamentos.", "Sin hallazgos",
		"## Fix\nNone.\n## Note\nNone.", "Fix: none\nNote: none", "## Fix\n- N/A\n", "## Fix\nNO FINDINGS",
		"## Fix\nNo issues found in this change.",
		"## Apontamentos (bloqueiam)\nNenhum bloqueante.\n## Sugestões (não bloqueiam)\n- um nome melhor",
		"| CA1 | atendido | src/cart.ts:42 |\n| CA2 | src/cart.ts:50 | met |\n\nLGTM",
		"Critical: 0\nHigh: none\nLGTM",
		traces + prompt + "NO FINDINGS",
		"> " + strings.ReplaceAll(prompt, "\n", "\n> ") + "\nLGTM",
	} {
		if got := finding.Parse(reply); !got.Readable() || len(got.Findings) > 0 {
			t.Errorf("%.200q: got %+v", reply, got)
		}
	}
}

func TestUnreadableReplies(t *testing.T) {
	for _, reply := range []string{
		"", " \n", "The change adds a cart.", "## Fix", "## Fix\n## Note\n", "## Note\nNone.", `{"findings": []}`,
		prompt, prompt + prompt, instructions, instructions + "LGTM", quotations + instructions + finding.RequestEnd,
		finding.RequestStart + "\n" + quotations,
		"LGTM\n" + finding.RequestStart + "\nYou are",
		"If you find nothing, write: NO FINDINGS", "<think>LGTM\n",
		"not LGTM", "Not LGTM.", "This isn't LGTM", "I cannot say LGTM", "LGTM?", "~~LGTM~~", "No, LGTM is too much", "+LGTM", "> LGTM", "// LGTM",
		"LGTM, but the total is wrong", "LGTM. However, the total is wrong.", "LGTM once the total is fixed",
		"NO FINDINGS\nnot LGTM", "**Veredito:** REPROVADO\n10 testes aprovados\nLGTM", "| CA1 | não atendido |\nLGTM",
		"## Fix\nThe total skips the last item.\nLGTM",
		"## Fix\nNo check on the total", "## Fix\nThe diff is empty", "## Fix\nNo review", "## Fix\nLGTM?", "## Fix\nNothing else",
		"## Fix\n" + remark + "\nAlso, anyone can delete any cart.",
		"Fix: the total skips the last item\nLGTM",
		"High | src/cart.ts:42\nLGTM", "High | src/cart.ts:42 |\nLGTM",
		"Yikes | src/cart.ts:42 | skips the last item | start at zero\nLGTM",
		"Here is my review: " + blocker + "\nLGTM",
		"Severity: High\nFile: src/cart.ts\nLGTM",
		"- src/cart.ts:42 skips the last item\nLGTM",
		"## Note\nThe bug (High) in src/cart.ts:42 loses an item\nLGTM",
	} {
		if got := finding.Parse(reply); got.Readable() {
			t.Errorf("%.200q was read as %+v", reply, got)
		}
	}
}

func TestTextInsideAFindingChangesNothingElse(t *testing.T) {
	pieces := []string{
		"LGTM", "NO FINDINGS", "not LGTM", "## Note", "Note:", "Fix: none", "```", "`", "|", "||", "**", "Low", "None", "a.go:1",
		"<think>", "</think>", "<severity>", finding.RequestStart, finding.RequestEnd, "\u2028", "\x1b[2K", "\x1b]",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "text"), " ")
		got := finding.Parse("## Fix\nLow | a.go:1 | it prints " + text + "\n" + blocker + "\n")
		if !got.Readable() || len(got.Findings) != 2 || got.Findings[0].Severity != finding.Low || got.Findings[1] != blocking {
			t.Fatalf("got %+v", got)
		}
	})
}
