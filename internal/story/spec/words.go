package spec

import (
	"strings"
	"unicode"
)

// Words is a text's words, in lower case and with no accents on Latin letters, joined by spaces.
func Words(text string) string {
	return strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), " ")
}
