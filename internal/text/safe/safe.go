// Package safe escapes text that came from a user or a model, so that a terminal, a page, a CI log or a spreadsheet
// shows it and does not act on it. There is one function for each kind of output.
package safe

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a character moves a cursor, breaks a line or reverses what follows.
func isControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) // a class's report has millions of characters, and the tables below are slow
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// UTF8 makes bytes fit for a stored file. File names, git's user name and a terminal's input can be in any
// encoding. A byte that is not UTF-8 is read as Latin-1, as git does with a commit's author and message.
func UTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var valid strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if size == 1 {
			r = rune(text[0])
		}
		valid.WriteRune(r)
		text = text[size:]
	}
	return valid.String()
}

// Line puts a text on one line, without control characters. It suits a row of
// a terminal, a log, and a value that html/template will escape.
func Line(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || isControl(r)
	}), " ")
}

// Name escapes the control characters of a path or another name, as in
// "a\nb", so that it stays on its line and the reader can still find the file.
func Name(name string) string {
	var escaped strings.Builder
	for _, r := range name {
		if isControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// Names is Name for each of a list.
func Names(names []string) []string {
	escaped := make([]string, len(names))
	for i, name := range names {
		escaped[i] = Name(name)
	}
	return escaped
}

// Terminal keeps a text's lines and tabs, and drops every other control
// character. A lone CR, which would overwrite its line, starts a new one.
func Terminal(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r != '\n' && r != '\t' && isControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// Log breaks up the marks by which a GitHub runner knows a command in a job's output.
func Log(text string) string {
	return strings.NewReplacer("::", ":\u200b:", "##[", "##\u200b[").Replace(text)
}

// Annotation encodes the message of a GitHub workflow command.
func Annotation(text string) string {
	return strings.NewReplacer("%", "%25", "\n", "%0A").Replace(Terminal(text))
}

// AnnotationProperty encodes a value such as the file of a GitHub workflow command.
func AnnotationProperty(name string) string {
	return strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(Name(name))
}

var (
	markup = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
			"<", "&lt;", ">", "&gt;", "&", "&amp;", "|", `\|`, "~", `\~`, "$", `\$`)
	})
	// On a forge, "@name" notifies someone and "fixes #7" closes an issue.
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\B@|#|/issues/)(\w)`) })
)

// Markdown makes a text inert in a sentence. Plain code spans stay, since they show their content as it is.
func Markdown(text string) string {
	spans := strings.Split(Line(text), "`")
	if len(spans)%2 == 0 || strings.Contains(text, "``") {
		spans = []string{Line(text)}
	}
	for i := 0; i < len(spans); i += 2 {
		spans[i] = reference().ReplaceAllString(markup().Replace(spans[i]), "$1&#8203;$2")
	}
	return strings.Join(spans, "`")
}

// Cell makes a text inert in a Markdown table, where a bar ends even a code span.
func Cell(text string) string { return markup().Replace(Line(text)) }

// Code shows a path or a name as a Markdown code span.
func Code(text string) string { return "`" + strings.ReplaceAll(Line(text), "`", "'") + "`" }

// Spreadsheet keeps a cell from running as a formula. A spreadsheet set to
// Portuguese starts a new cell at a semicolon, so what follows one is guarded too.
func Spreadsheet(text string) string {
	parts := strings.Split(Line(text), ";")
	for i, part := range parts {
		start := strings.TrimLeft(part, ` "`)
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
