package diff

import (
	"maps"
	"strings"
	"unicode"
)

// SameWords reports whether two texts differ only as a formatter makes them: in spacing,
// letter case, quotes, brackets, separators and order, with every word and operator kept.
// It proves nothing about meaning, so it is only for a rewrite that a formatter is known to have made.
func SameWords(before, after string) bool { return maps.Equal(wordsOf(before), wordsOf(after)) }

// operators are counted one by one. Formatters add, drop or swap the
// rest: "-", "*" and "|" in Markdown and in types, "/" in HTML, "." in numbers.
const operators = "!%&+<=>?^~"

func wordsOf(text string) map[string]int {
	counts := map[string]int{}
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isBreak) {
		counts[word]++
	}
	for _, operator := range strings.Split(operators, "") {
		counts[operator] = strings.Count(text, operator)
	}
	return counts
}
