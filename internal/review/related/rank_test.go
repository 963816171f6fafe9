package related

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/review/lookup"
	"parecer/internal/text/diff"
)

// searchRecorder is content that remembers which words were looked for.
type searchRecorder struct {
	Content
	words []string
}

func (r *searchRecorder) Grep(ctx context.Context, words []string, found func(file string, line int, text string)) error {
	r.words = words
	return r.Content.Grep(ctx, words, found)
}

// findFor finds the code for a change to m.js, which is given whole, with "+" or "-" before each edited line.
// Its one hunk has no unchanged lines around it.
func findFor(t *testing.T, marked string, others map[string]string) (code Code, searchedWords []string) {
	t.Helper()
	var after, hunk string
	var start, removed, added int
	for line := range strings.Lines(marked) {
		if start == 0 && strings.ContainsAny(line[:1], "+-") {
			start = strings.Count(after, "\n") + 1
		}
		switch line[0] {
		case '-':
			hunk, removed = hunk+line, removed+1
		case '+':
			hunk, after, added = hunk+line, after+line[1:], added+1
		default:
			after += line
		}
	}
	change, err := diff.Parse(fmt.Appendf(nil, "diff --git a/m.js b/m.js\n--- a/m.js\n+++ b/m.js\n@@ -%d,%d +%[1]d,%[3]d @@\n%s", start, removed, added, hunk))
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"m.js": {Data: []byte(after)}}
	for file, text := range others {
		files[file] = &fstest.MapFile{Data: []byte(text)}
	}
	content := &searchRecorder{Content: lookup.Open(files, func(string) bool { return false })}
	if code, err = Find(t.Context(), content, change); err != nil {
		t.Fatal(err)
	}
	return code, content.words
}

// scoreOf is the score of the best excerpt that has a text, or 0 if none has.
func scoreOf(code Code, text string) float64 {
	for _, e := range code.excerpts {
		if strings.Contains(strings.Join(code.sources[e.file][e.from-1:e.to], "\n"), text) {
			return e.score
		}
	}
	return 0
}

func TestWhichLineComesFirst(t *testing.T) {
	apart := strings.Repeat("\n", 20)
	for rule, c := range map[string]struct {
		change        string
		others        map[string]string
		first, second string
	}{
		"a copy of a removed line, before the same name in another use": {
			change: "-  sum = netPrice * 3 + 1\n+  sum = netPrice * 4\n",
			others: map[string]string{"a.js": "  say(netPrice)\n", "b.js": "  if (a) sum = netPrice * 3 + 1\n"},
			first:  "if (a) sum", second: "say(netPrice)",
		},
		"what is called, before what is only read": {
			change: "+  x = roundCents(baseRate)\n",
			others: map[string]string{"a.js": "function baseRate() {\n}\n", "b.js": "function roundCents() {\n}\n"},
			first:  "function roundCents", second: "function baseRate",
		},
		"the first use of one name, before the last use of another": {
			change: "+  x = firstName + secondName\n",
			others: map[string]string{
				"a.js": "  a(firstName)\n" + apart + "  b(firstName)\n" + apart + "  c(firstName)\n",
				"b.js": "  d(secondName)\n" + apart + "  e(secondName)\n" + apart + "  f(secondName)\n",
			},
			first: "d(secondName)", second: "c(firstName)",
		},
		"a user of the value that holds the edit, before one of a name beside it": {
			change: "  isTracking =\n-    a &&\n+    b &&\n    isVisible\n",
			others: map[string]string{"a.js": "  a(isVisible)\n", "b.js": "  b(isTracking)\n"},
			first:  "b(isTracking)", second: "a(isVisible)",
		},
		"a list that has the neighbour of a new item": {
			change: "  open(typingStatus)\n+  open(presence)\n",
			others: map[string]string{"a.js": "  close(typingStatus)\n"},
			first:  "close(typingStatus)", second: "no such line",
		},
		"a user of a quoted key": {
			change: "-  emit('saved')\n+  emit('stored')\n",
			others: map[string]string{"a.js": "  on('saved', f)\n"},
			first:  "on('saved', f)", second: "no such line",
		},
		"a user of a CSS class": {
			change: "-  x = 'is-busy'\n+  x = ''\n",
			others: map[string]string{"a.css": ".is-busy {\n}\n"},
			first:  ".is-busy {", second: "no such line",
		},
		"the callers of a new function, before those of the function above it": {
			change: "function oldTotal() {\n}\n+\n+function newTotal() {\n+}\n",
			others: map[string]string{"a.js": "  a(oldTotal)\n", "b.js": "  b(newTotal)\n"},
			first:  "b(newTotal)", second: "a(oldTotal)",
		},
		"the far end of a short changed file, before a hit in another folder": {
			change: "+  x = stepSize\n" + strings.Repeat("\n", 50) + "// the end\n",
			others: map[string]string{"far/a.js": strings.Repeat("  a(stepSize)\n", 15)},
			first:  "// the end", second: "a(stepSize)",
		},
	} {
		code, _ := findFor(t, c.change, c.others)
		if scoreOf(code, c.first) <= scoreOf(code, c.second) {
			t.Errorf("%s: want %q before %q in:\n%s", rule, c.first, c.second, code.Text(5000))
		}
	}
}

func TestCommonWordsAreNotSearchedFor(t *testing.T) {
	_, words := findFor(t, "  Result near = otherName.size\n+  @Override Price cost = item.amount + round(tax)\n", nil)
	slices.Sort(words)
	if want := []string{"Price", "amount", "otherName", "round"}; !slices.Equal(words, want) {
		t.Errorf("searched for %q, want %q", words, want)
	}
}

func TestAByteOrderMarkDoesNotMakeAnImportCode(t *testing.T) {
	if _, words := findFor(t, "-\uFEFFusing System;\n+using System;\n", nil); len(words) > 0 {
		t.Errorf("searched for %q, want nothing", words)
	}
}
