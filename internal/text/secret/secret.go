// Package secret finds and masks credentials in text. It knows them by their shape, from
// gitleaks' rules and a few of its own, and by their value, once it has learned a
// project's .env files and keys.
//
// It does not use gitleaks' detector, which compiles every rule before reading
// a byte and so costs more than a whole pre-commit may. One pass finds the
// rules' keywords, and a rule is compiled and run only around its own.
package secret

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Masked stands in for a secret in the text that Mask returns.
const Masked = "[masked]"

// The names under which values that no pattern found are reported.
const (
	dotenvRule = "dotenv-secret"
	knownRule  = "known-secret"
)

// Hit is a secret's place. It never holds the secret.
type Hit struct {
	Line int // from 1
	Rule string
}

// Find lists the lines of text that hold a secret, in order, one hit a line.
// The slash-separated path selects rules and exemptions. A line marked
// parecer:allow or gitleaks:allow holds none.
func Find(path, text string) []Hit {
	var hits []Hit
	found, _ := Scan(path, strings.NewReader(text)) // reading a string cannot fail
	for _, f := range found {
		if !f.Marked && (len(hits) == 0 || hits[len(hits)-1].Line != f.Line) {
			hits = append(hits, f.Hit)
		}
	}
	return hits
}

// Found is a secret with its value, which must never be shown.
type Found struct {
	Hit
	Value  string
	Marked bool // its line says that it is no secret
}

// Scan finds the secrets of a whole file, of any size and any kind, in order.
func Scan(path string, file io.Reader) ([]Found, error) {
	var found []Found
	line := 1
	err := Blocks(file, func(text string, from, to int) bool {
		reach := 0
		for _, m := range scan(path, text) {
			// A second rule that finds the same value, or a part of it, has nothing to add.
			if m.start >= from && m.start < to && m.end > reach {
				line += strings.Count(text[from:m.start], "\n")
				from = m.start
				found = append(found, Found{Hit{line, m.rule}, strings.Clone(text[m.start:m.end]), m.marked})
			}
			reach = max(reach, m.end)
		}
		line += strings.Count(text[from:to], "\n")
		return true
	})
	return found, err
}

// Blocks decodes a file and hands it to read in blocks, for as long as read asks for more. Each block
// is text[from:to]. The text around it is from its neighbours, so that no secret is cut in two.
func Blocks(file io.Reader, read func(text string, from, to int) (more bool)) error {
	const block, margin = 4 << 20, 2 * blockAhead
	file = transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	var text bytes.Buffer
	for from := 0; ; from = margin {
		_, err := io.CopyN(&text, file, block)
		if errors.Is(err, io.EOF) {
			read(text.String(), from, text.Len())
			return nil
		}
		if err != nil || !read(text.String(), from, text.Len()-margin) {
			return err
		}
		text.Next(text.Len() - 2*margin)
	}
}

// decoded turns UTF-16, as PowerShell writes it, into UTF-8. Any other bytes stay as they are.
func decoded(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// Mask replaces each secret in text. Line ends stay, so line numbers hold.
func Mask(text string) (masked string, changed bool) { return mask("", text) }

// MaskFile is Mask for a whole file. Call it before the file is searched, cut or copied, since a
// part of a secret cannot be recognised. A file that holds a secret comes back in UTF-8.
func MaskFile(path string, data []byte) []byte {
	if masked, changed := mask(path, string(decoded(data))); changed {
		return []byte(masked)
	}
	return data
}

func mask(path, text string) (masked string, changed bool) {
	matches := slices.DeleteFunc(scan(path, text), func(m match) bool { return m.marked })
	if len(matches) == 0 {
		return text, false
	}
	var b strings.Builder
	b.Grow(len(text))
	done := 0
	for _, m := range matches {
		if m.start >= done {
			b.WriteString(text[done:m.start])
			b.WriteString(Masked)
			done = m.start
		}
		if m.end > done {
			b.WriteString(strings.Repeat("\n", strings.Count(text[done:m.end], "\n")))
			done = m.end
		}
	}
	b.WriteString(text[done:])
	return b.String(), true
}

// span is a range of bytes in the text.
type span struct{ start, end int }

// match is where one rule found a secret.
type match struct {
	span
	rule   string
	marked bool
}

// scan returns the secrets in text by position, and at one position the rule that says most first.
func scan(path, text string) []match {
	if text == "" {
		return nil
	}
	set := loadRules()
	src := &source{path: path, text: text}
	var matches []match
	windows := set.windows(text)
	for _, i := range slices.Sorted(maps.Keys(windows)) {
		for _, w := range windows[i] {
			matches = append(matches, set.Rules[i].search(src, w, set.Allowlist)...)
		}
	}
	if IsEnvFile(path) {
		for _, s := range envSecrets(text) {
			if text[s.start:s.end] != Masked {
				matches = append(matches, src.match(s, dotenvRule))
			}
		}
	}
	// People copy the example to .env and leave its wordy values, which makes them no secret.
	inExample := hasEnvName(path) && isExample(path)
	for _, s := range knownIn(text) {
		if !inExample || looksRandom(text[s.start:s.end]) {
			matches = append(matches, src.match(s, knownRule))
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(vagueness(a), vagueness(b)))
	})
	return matches
}

func vagueness(m match) int {
	return slices.Index([]string{dotenvRule, knownRule, genericRule}, m.rule)
}

// source is the text under scan.
type source struct {
	path, text string
	line       span // the last one asked for, since a minified file is one long line
	marked     bool
}

func (s *source) match(place span, rule string) match {
	_, marked := s.lineAt(place.start)
	return match{place, rule, marked}
}

// lineAt returns the line around a position, and whether its author marked it as holding no secret.
func (s *source) lineAt(pos int) (line span, marked bool) {
	if pos < s.line.start || pos >= s.line.end {
		s.line = span{strings.LastIndexByte(s.text[:pos], '\n') + 1, len(s.text)}
		if i := strings.IndexByte(s.text[pos:], '\n'); i >= 0 {
			s.line.end = pos + i
		}
		text := s.text[s.line.start:s.line.end]
		s.marked = strings.Contains(text, "parecer:allow") || strings.Contains(text, "gitleaks:allow")
	}
	return s.line, s.marked
}
