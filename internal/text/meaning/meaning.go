// Package meaning tells whether two versions of a file differ only in their layout.
//
// Each version is read by a real parser of its language, and written again in one canonical form. So
// "f( 'a' )" is the same script as `f("a");`, while "(a + b) * c" is not "a + b * c". For a language
// that has no parser here, and for a text that its parser refuses, any difference counts.
package meaning

import (
	"go/format"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"parecer/internal/text/nesting"
)

// MaxSize is the size of the largest file that is parsed.
const MaxSize = 1 << 20

// A reader writes a text of one language in its canonical form. ok is false for a text that it cannot parse.
type reader func(text string) (canonical string, ok bool)

// Same reports whether two versions of a file are known to mean the same.
func Same(file string, before, after []byte) bool {
	read := readerOf(strings.ToLower(path.Ext(file)))
	if read == nil {
		return false
	}
	var forms []string
	for _, data := range [][]byte{before, after} {
		if len(data) > MaxSize || !utf8.Valid(data) {
			return false
		}
		// Every language here reads CRLF as LF, even inside a string.
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		if nesting.TooDeep(file, text) > 0 {
			return false
		}
		form, ok := read(text)
		if !ok {
			return false
		}
		forms = append(forms, form)
	}
	return forms[0] == forms[1]
}

func readerOf(extension string) reader {
	switch extension {
	case ".js", ".mjs", ".cjs", ".jsx":
		return withWords(readJavaScript)
	case ".ts", ".mts", ".cts":
		return withWords(readTypeScript)
	case ".tsx":
		return withWords(readTSX)
	case ".css":
		return withWords(readCSS)
	case ".json", ".jsonc":
		return withWords(readJSON)
	case ".yml", ".yaml":
		return withWords(readYAML)
	case ".md", ".markdown":
		return withWords(readMarkdown)
	case ".html", ".htm", ".vue":
		return withWords(readHTML)
	case ".go":
		return readGo
	}
	return nil
}

// wordOrNumber captures words. It also matches, so as to skip them, the things whose letters a formatter changes:
// colours, numbers and "DOCTYPE".
var wordOrNumber = lazily(`(?i)#[0-9a-f]{3,8}\b|\d\w*|doctype|(\pL+)`)

// withWords adds a text's words to its canonical form. Parsers drop comments, so without the words a new comment would pass unreviewed.
func withWords(read reader) reader {
	return func(text string) (string, bool) {
		form, ok := read(text)
		var words []string
		for _, match := range wordOrNumber().FindAllStringSubmatch(text, -1) {
			if word := match[1]; word != "" {
				words = append(words, word)
			}
		}
		return form + "\x00" + strings.Join(words, " "), ok
	}
}

// embedded reads a part of a file that is in another language. A part that cannot be parsed has to stay as it is.
func embedded(read reader, text string) string {
	if form, ok := read(text); ok {
		return "parsed " + form
	}
	return "as written " + text
}

func readGo(text string) (string, bool) {
	form, err := format.Source([]byte(text))
	return string(form), err == nil
}

// lazily compiles a pattern when it is first used, since every hook pays for start-up.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
