package spec

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"
)

// wording digests what a spec says, apart from how a formatter such as Prettier lays it out:
// spacing and line breaks, the kind of bullet, emphasis, heading or quote, escapes, and table rules.
// Rounds store it, so it uses no parser that a later release could change.
func wording(header, body string, criteria int) string {
	var said strings.Builder
	// Indenting a criterion under another changes only spacing, and takes it off the list.
	said.WriteString(strconv.Itoa(criteria) + ":" + withSpacesFor(header, `"'`))
	inCode := false
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			inCode = !inCode
			said.WriteString("```" + strings.TrimLeft(line, "`~"))
		case inCode:
			said.WriteString(withSpacesFor(line, `"';,`)) // a formatter rewrites the code that it knows, too
		default:
			said.WriteString(plainMarkup(line))
		}
		said.WriteString(" ")
	}
	sum := sha256.Sum256([]byte(withoutLayoutSpaces(said.String())))
	return hex.EncodeToString(sum[:])
}

// plainMarkup is a line of Markdown with one spelling for each piece of markup.
func plainMarkup(line string) string {
	if strings.Trim(line, "-=*_:| \t") == "" {
		return "" // a rule, a heading's underline, or the line under a table's head
	}
	line = strings.TrimLeft(line, "> \t")
	// A row's outer bars are optional. The inner ones say which column a mark is in.
	line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|")
	marker, rest, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
	number := strings.TrimRight(marker, ".)")
	switch {
	case marker == "*", marker == "+", marker == "-":
		line = "- " + rest
	case number != marker && number != "" && strings.Trim(number, "0123456789") == "":
		line = "1. " + rest
	case marker != "" && strings.Trim(marker, "#") == "":
		line = strings.TrimRight(rest, " #")
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\\':
			return -1
		case '_':
			return '*'
		case '\'':
			return '"'
		}
		return r
	}, line)
}

func withSpacesFor(text, characters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(characters, r) {
			return ' '
		}
		return r
	}, text)
}

// withoutLayoutSpaces keeps a space only where it parts two words.
func withoutLayoutSpaces(text string) string {
	var out strings.Builder
	afterWord, spaced := false, false
	for _, r := range text {
		if unicode.IsSpace(r) {
			spaced = true
			continue
		}
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if spaced && afterWord && inWord {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		afterWord, spaced = inWord, false
	}
	return out.String()
}
