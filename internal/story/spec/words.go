package spec

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Words is a text's words, in lower case and with no accents on Latin letters, joined by spaces.
func Words(text string) string {
	return strings.Join(strings.FieldsFunc(fold(text), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}), " ")
}

// maxSlug, in characters, keeps a round's path inside Windows' limit.
const maxSlug = 48

// Slug turns a title in any script into a name for a branch and a folder. It is never empty.
func Slug(title string) string {
	slug := []rune(strings.ReplaceAll(Words(title), " ", "-"))
	if len(slug) <= maxSlug {
		return cmp.Or(string(slug), "untitled")
	}
	if whole := strings.LastIndexByte(string(slug[:maxSlug+1]), '-'); whole > 0 {
		return string(slug)[:whole]
	}
	return string(slug[:maxSlug])
}

// fold lowers the case and takes the accents off Latin letters. Other scripts
// keep their marks, which spell vowels and whole other letters there.
func fold(text string) string {
	var folded strings.Builder
	keepMarks := false
	for _, r := range strings.ToLower(norm.NFKD.String(text)) {
		if !unicode.IsMark(r) {
			keepMarks = unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r)
		} else if !keepMarks {
			continue
		}
		folded.WriteString(plainLetter(r))
	}
	return norm.NFC.String(folded.String())
}

// plainLetter spells the Latin letters that have no accent to take off.
func plainLetter(r rune) string {
	switch r {
	case '\'', '’':
		return ""
	case 'ß':
		return "ss"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ø':
		return "o"
	case 'ł':
		return "l"
	case 'đ':
		return "d"
	case 'ı':
		return "i"
	}
	return string(r)
}
