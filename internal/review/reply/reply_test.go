package reply_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/record"
	"parecer/internal/review/reply"
)

const (
	row     = "High | a.go:2 | skips one | start at 0"
	found   = "high fix a.go:2 skips one => start at 0"
	noted   = "high note a.go:2 skips one => start at 0"
	object  = `{"bucket":"fix","severity":"high","file":"a.go","line":2,"problem":"skips one","fix":"start at 0"}`
	approve = `{"verdict":"approve","findings":[]}`
)

func summary(r reply.Reading) string {
	lines := []string{[]string{"prose", "verdict", "look-up", "declined"}[r.Form]}
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s %s => %s", f.Severity, f.Bucket, f.Place(), f.Problem, f.Fix))
	}
	return strings.Join(append(lines, r.Requests...), "; ")
}

func TestRead(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"the all-clear", "**No findings.**", "verdict"},
		{"LGTM under a heading", "## Fix\n\nLGTM", "verdict"},
		{"a row", row, "verdict; " + found},
		{"bullets and emphasis", "1. **HIGH** | `a.go:2-4` | skips one | start at 0", "verdict; " + found},
		{"a row outranks the all-clear", row + "\nNO FINDINGS", "verdict; " + found},
		{"Portuguese", "## Correção\n- Alta | a.go:2 | skips one | start at 0\n**Notas:**\n" + row, "verdict; " + found + "; " + noted},
		{"bars in code", "Low | a.go:2 | a || b, `c | d` | use x \\| y", "verdict; low fix a.go:2 a || b, `c | d` => use x | y"},
		{"no place", "Low | - | terse | none", "verdict; low fix  terse => none"},
		{"a fence and colours", "```markdown\n\x1b[31m" + row + "\x1b[0m\n```", "verdict; " + found},
		{"reasoning", "<think>" + row + "</think>\nNO FINDINGS", "verdict"},
		{"reasoning with no start", row + "\nNo, it holds.\n</think>\nNO FINDINGS", "verdict"},
		{"a quoted end of reasoning", row + "\n```\n</think>\n```\nLGTM", "prose; " + found},
		{"an echoed prompt", reply.RequestStart + "\n" + row + "\n" + reply.RequestEnd + "\nLGTM", "verdict"},

		{"headings alone", "## Fix\n## Note", "prose"},
		{"words beside the all-clear", "I could not read the diff. NO FINDINGS", "prose"},
		{"words above the all-clear", "The total is wrong.\nLGTM", "prose"},
		{"a doubted all-clear", "~~LGTM~~", "prose"},
		{"a title is no Note heading", "# Code Review Notes\n" + row, "prose; " + found},
		{"words end a Note heading", "## Note\n" + row + "\nBut this one matters:\n" + row, "prose; " + noted + "; " + found},
		{"a table", "| # | Severity | Where | What | Fix |\n|-|-|-|-|-|\n| 1 | 🔴 " + row + " |", "prose; " + found},
		{"a row without its fix", "Critical | a.go:2 | injects", "prose; critical fix a.go:2 injects => "},
		{"two rows on one line", "Low | a.go:1 | x | y " + row, "prose; low fix a.go:1 x | y High | a.go:2 | skips one => start at 0"},
		{"an unknown severity", "Blocker | a.go:2 | x | y", "prose"},
		{"a count", "| High | 0 | 0 |", "prose"},

		{"an approval", approve, "verdict"},
		{"severities decide", "```json\n" + `{"verdict":"approve","findings":[` + object + `],"requests":[]}` + "\n```", "verdict; " + found},
		{"changes with no finding", `{"verdict":"changes","findings":[]}`, "prose"},
		{"an approval with no list", `{"verdict":"approve"}`, "prose"},
		{"an unknown verdict", `{"verdict":"reject","findings":[]}`, "prose"},
		{"another key", `{"verdict":"approve","findings":[],"summary":"it leaks"}`, "prose"},
		{"a finding under another key", `{"issues":[` + object + `]}`, "prose; " + found},
		{"a key that stands twice", `{"verdict":"approve","findings":[` + object + `],"findings":[]}`, "verdict; " + found},
		{"a finding that cannot be rated", `{"verdict":"approve","findings":[{"severity":"dire","problem":"x"}]}`, "prose"},
		{"JSON among words", "Sure {here}: " + `{"verdict":"changes","findings":[` + object + `]}`, "prose; " + found},
		{"JSON that broke off", `{"findings":[` + object + `,{"severity":"Low","file":"b.go","line":"3","problem":"ha`,
			`prose; ` + found + `; low fix b.go:3 {"severity":"Low","file":"b.go","line":"3","problem":"ha => `},
		{"null", "null", "prose"},

		{"empty", " \n", "declined"},
		{"cannot review", `{"verdict":"cannot-review","findings":[]}`, "declined"},
		{"reasoning that never ends", "<think>\nNO FINDINGS", "declined"},
		{"a look-up", "READ a.go:1-9\n- SEARCH total", "look-up; READ a.go:1-9; SEARCH total"},
		{"a look-up in JSON", `{"verdict":"approve","findings":[],"requests":["READ a.go"]}`, "look-up; READ a.go"},
		{"a look-up is no all-clear", "READ a.go\nLGTM", "look-up; READ a.go"},
	} {
		got := reply.Read(c.text)
		if summary(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, summary(got), c.want)
		}
		if !reflect.DeepEqual(got, reply.Read("\ufeff"+strings.ReplaceAll(c.text, "\n", "\r\n"))) {
			t.Errorf("%s: reads otherwise with a BOM and CRLF", c.name)
		}
	}
}

func TestReadRestated(t *testing.T) {
	for text, want := range map[string]string{
		"Here it is:\n```json\n" + approve + "\n```\nDone.": "verdict",
		`{"verdict":"changes","findings":[` + object + `]}`: "verdict; " + found,
		`{"verdict":"cannot-review","findings":[]}`:         "declined",
		"NO FINDINGS":                         "prose",
		row:                                   "prose; " + found,
		reply.Restate:                         "prose",
		`{"verdict":"changes","findings":[]}`: "prose",
		`{"verdict":"approve","findings":[`:   "prose",
		"<think>" + approve:                   "prose",
		approve + `{"verdict":"changes","findings":[]}`:       "prose",
		approve + `{"verdict":"cannot-review","findings":[]}`: "prose",
	} {
		if got := summary(reply.ReadRestated(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestNoWordsAroundABlockingFindingHideIt(t *testing.T) {
	others := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom([]string{
		"NO FINDINGS", "## Note", "# Review notes", "```", approve, "READ a.go", "Low | b.go:1 | x | y", "",
	}), rapid.StringMatching(`[a-z |#*.]{0,20}`)))
	rapid.Check(t, func(t *rapid.T) {
		stated := rapid.SampledFrom([]string{"## Fix\n" + row, "Also:\n" + row, object}).Draw(t, "finding")
		text := strings.Join(slices.Concat(others.Draw(t, "before"), []string{stated}, others.Draw(t, "after")), "\n")
		for _, reading := range []reply.Reading{reply.Read(text), reply.ReadRestated(text)} {
			if !slices.ContainsFunc(reading.Findings, func(f record.Row) bool { return f.Severity == record.High && f.Bucket == record.Fix }) {
				t.Fatalf("%q: %s", text, summary(reading))
			}
		}
	})
}

// Strict servers refuse a schema unless each object requires all of its properties and allows no other.
func TestSchemaIsStrict(t *testing.T) {
	type schema struct {
		Type                 string
		Required             []string
		AdditionalProperties *bool
		Properties           map[string]schema
		Items                *schema
	}
	var check func(s schema)
	check = func(s schema) {
		if s.Type == "object" && (s.AdditionalProperties == nil || *s.AdditionalProperties || len(s.Required) != len(s.Properties)) {
			t.Errorf("not strict: %+v", s)
		}
		for _, name := range s.Required {
			if s.Properties[name].Type == "" {
				t.Errorf("%s is required and not described", name)
			}
			check(s.Properties[name])
		}
		if s.Items != nil {
			check(*s.Items)
		}
	}
	for _, text := range []string{reply.Schema(false), reply.Schema(true), reply.AnswersSchema([]string{"F1", "F2.1"}, true)} {
		var root schema
		if err := json.Unmarshal([]byte(text), &root); err != nil {
			t.Fatal(err)
		}
		check(root)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{row, object, approve, "```\n```", strings.Repeat(`{"a":[`, 100), "<think></think>{"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range append(reply.Read(text).Findings, reply.ReadRestated(text).Findings...) {
			if found.Severity == 0 || found.Bucket == "" || found.Line < 0 || strings.Contains(found.Problem, "\n") {
				t.Errorf("%q gives %+v", text, found)
			}
		}
	})
}

func TestAQuoteIsWholeLinesThatOccurOnce(t *testing.T) {
	const text = "if (!items) {\r\n  return 0\r\n}\r\n}\r\n}\r\nsum(items)"
	for quote, want := range map[string]bool{
		"return 0": true, "if (!items) {\nreturn 0\n": true, "sum(items)": true,
		"": false, " \n": false, "return": false, "}": false, "}\n}": false, "2   return 0": false, "if (!items) {\nsum(items)": false,
	} {
		if reply.OccursOnce(quote, text) != want {
			t.Errorf("%q: got %t", quote, !want)
		}
	}
}

func TestOfTwoAnswersTheOneThatBlocksCounts(t *testing.T) {
	const refuted, confirmed = `{"id":"F1","answer":"refuted"}`, `{"id":"f1","answer":"Confirmed"}`
	for _, answers := range []string{refuted + "," + confirmed, confirmed + "," + refuted} {
		if got := reply.ReadAnswers(`Here: {"answers":[` + answers + `]}`)["F1"].Ruling; got != record.Confirmed {
			t.Errorf("%s: got %q", answers, got)
		}
	}
	if got := reply.ReadAnswers(`{"answers":[` + refuted); len(got) > 0 {
		t.Errorf("JSON that broke off gives %v", got)
	}
}
