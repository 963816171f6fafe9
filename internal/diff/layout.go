package diff

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// SameWords reports whether two versions of a file differ only as a formatter makes them: in spacing,
// letter case, quotes, brackets and separators. Every word and operator keeps its place, except in what formatters sort.
// It proves nothing about meaning, so it is only for a rewrite that a formatter is known to have made.
func SameWords(file, before, after string) bool {
	word := codeWord()
	if slices.Contains([]string{".md", ".mdx", ".markdown"}, strings.ToLower(path.Ext(file))) {
		word = proseWord()
	}
	placedBefore, sortedBefore := wordsOf(before, word)
	placedAfter, sortedAfter := wordsOf(after, word)
	return slices.Equal(placedBefore, placedAfter) && slices.Equal(sortedBefore, sortedAfter)
}

// In Markdown "-", "*", "#" and "|" are layout. In code only a single "|" is, which may lead a type's first case.
var (
	proseWord = lazily(`[\pL\pN]+|[!%&+<=>?^~]`)
	codeWord  = lazily(`[\pL\pN]+|[!%&+<=>?^~*/#-]|\|\|`)

	decimal = lazily(`\d*\.\d+`)

	// sortable finds imports, and the lists of classes in markup.
	sortable = lazily(`(?m)^[ \t]*(?:import\b|from \S+ import\b|use \w+::|using [\w.]+;|#include\b)[^\n({]*(?:\([^)]*\)|\{[^}]*\})?.*` +
		`|\bclass(?:Name)?=(?:"[^"]*"|'[^']*')`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// oneSpelling makes the same word of ".5", "0.5" and "0.50", and of "1.0" and "1".
func oneSpelling(number string) string {
	whole, fraction, _ := strings.Cut(number, ".")
	whole, fraction = cmp.Or(whole, "0"), strings.TrimRight(fraction, "0")
	if fraction == "" {
		return whole
	}
	return whole + "point" + fraction
}

// wordsOf gives a text's words and operators in order, and apart from them those whose order is free.
func wordsOf(text string, word *regexp.Regexp) (placed, sorted []string) {
	text = strings.ReplaceAll(text, "/>", ">") // HTML's <br> becomes <br />
	text = decimal().ReplaceAllStringFunc(text, oneSpelling)
	rest := sortable().ReplaceAllStringFunc(text, func(part string) string {
		sorted = append(sorted, word.FindAllString(strings.ToLower(part), -1)...)
		return " "
	})
	slices.Sort(sorted)
	return word.FindAllString(strings.ToLower(rest), -1), sorted
}
