package safe_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"parecer/internal/text/safe"
)

func TestEachKindOfOutput(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{safe.Line("a\r\n\x1b[2K b\u202e"), "a [2K b"},
		{safe.Name("ação\n::error::x\x1b"), `ação\n::error::x\x1b`},
		{safe.Name(`C:\work\it's  here`), `C:\work\it's  here`},
		{safe.Terminal("seen\rtoo\r\n\tend\a"), "seen\ntoo\n\tend"},
		{safe.Annotation("5%\r::stop\x1b"), "5%25%0A::stop"},
		{safe.AnnotationProperty("a,b:c\n"), `a%2Cb%3Ac\n`},
		{safe.Markdown("<b> `<b>` @ana"), "&lt;b&gt; `<b>` @&#8203;ana"},
		{safe.Cell("`a|b`"), "\\`a\\|b\\`"},
		{safe.Code("a`b\n"), "`a'b`"},
		{safe.Spreadsheet("=1; @x;y"), "'=1;' @x;y"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestNoControlGetsThroughAndNoWordIsLost(t *testing.T) {
	controls := []string{"\n", "\r", "\x00", "\x1b", "\a", "\x7f", "\u009b", "\u2028", "\u202e"}
	outputs := []func(string) string{
		safe.Line, safe.Name, safe.Annotation, safe.AnnotationProperty, safe.Markdown, safe.Cell, safe.Code, safe.Spreadsheet,
	}
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom(append([]string{"word", "`", "\xff"}, controls...))).Draw(t, "pieces")
		text := strings.Join(pieces, "")
		for i, output := range outputs {
			got := output(text)
			if strings.ContainsAny(got, strings.Join(controls, "")) || !utf8.ValidString(got) || strings.Count(got, "word") != strings.Count(text, "word") {
				t.Fatalf("output %d gives %q", i, got)
			}
		}
	})
}
