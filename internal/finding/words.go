package finding

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A vocabulary is a string of words in English, Portuguese and Spanish, in the form that words gives.

// words gives a text's words in lower case, without accents or punctuation.
func words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isIn(word, vocabulary string) bool { return indexWhole(vocabulary, word, " ") >= 0 }

// indexWhole finds a part that has a separator or an end of the text on each side.
func indexWhole(text, part, separator string) int {
	for from := 0; part != ""; from++ {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		from += at
		before, after := text[:from], text[from+len(part):]
		if (before == "" || strings.HasSuffix(before, separator)) && (after == "" || strings.HasPrefix(after, separator)) {
			return from
		}
	}
	return -1
}

func anyIn(said []string, vocabulary string) bool {
	return slices.ContainsFunc(said, func(w string) bool { return isIn(w, vocabulary) })
}

func allIn(said []string, vocabulary string) bool {
	return !slices.ContainsFunc(said, func(w string) bool { return !isIn(w, vocabulary) })
}

// isPhrase reports whether said is exactly one of the phrases, which commas part.
func isPhrase(said []string, phrases string) bool {
	return indexWhole(phrases, strings.Join(said, " "), ", ") >= 0
}

// beforePhrase gives the words that precede one of the phrases.
func beforePhrase(said []string, phrases string) (before []string, found bool) {
	sentence := strings.Join(said, " ")
	for phrase := range strings.SplitSeq(phrases, ", ") {
		if at := indexWhole(sentence, phrase, " "); at >= 0 {
			return strings.Fields(sentence[:at]), true
		}
	}
	return nil, false
}

func hasPhrase(said []string, phrases string) bool {
	_, found := beforePhrase(said, phrases)
	return found
}
