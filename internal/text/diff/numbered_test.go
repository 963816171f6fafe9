package diff_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"parecer/internal/text/diff"
)

func TestEachNewLineCarriesItsNumberInAnyPart(t *testing.T) {
	patch := "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -95,2 +95,201 @@\n line 95\n-gone\n"
	for n := 96; n <= 295; n++ {
		patch += fmt.Sprintf("+line %d\n", n)
	}
	files, err := diff.Parse([]byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	file := files[0].Numbered()
	if text := file.String(); file.Size() != len(text) || !strings.Contains(text, "\n 95  line 95\n    -gone\n 96 +line 96\n") {
		t.Errorf("Size is %d, of %d bytes:\n%s", file.Size(), len(text), text)
	}
	const budget = 400
	lines := 0
	for _, split := range diff.Split([]diff.File{file}, budget) {
		part := split.Text
		if len(part) > budget {
			t.Errorf("a part has %d bytes", len(part))
		}
		for _, match := range regexp.MustCompile(`(\d+) [ +]line (\d+)`).FindAllStringSubmatch(part, -1) {
			lines++
			if match[1] != match[2] {
				t.Errorf("line %s is numbered %s", match[2], match[1])
			}
		}
	}
	if lines != 201 {
		t.Errorf("%d lines", lines)
	}
}
