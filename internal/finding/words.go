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
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isIn(word, vocabulary string) bool {
	for known := range strings.FieldsSeq(vocabulary) {
		if known == word {
			return true
		}
	}
	return false
}

func anyIn(said []string, vocabulary string) bool {
	return slices.ContainsFunc(said, func(w string) bool { return isIn(w, vocabulary) })
}

func allIn(said []string, vocabulary string) bool {
	return !slices.ContainsFunc(said, func(w string) bool { return !isIn(w, vocabulary) })
}

// isPhrase reports whether said is exactly one of the phrases, which commas part.
func isPhrase(said []string, phrases string) bool {
	return len(said) > 0 && strings.Contains(", "+phrases+",", ", "+strings.Join(said, " ")+",")
}

// beforePhrase gives the words that precede one of the phrases.
func beforePhrase(said []string, phrases string) (before []string, found bool) {
	sentence := " " + strings.Join(said, " ") + " "
	for phrase := range strings.SplitSeq(phrases, ", ") {
		if start, _, has := strings.Cut(sentence, " "+phrase+" "); has {
			return strings.Fields(start), true
		}
	}
	return nil, false
}

func hasPhrase(said []string, phrases string) bool {
	_, found := beforePhrase(said, phrases)
	return found
}
