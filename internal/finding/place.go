package finding

import (
	"net/url"
	"path"
	"strconv"
	"strings"
)

// ParsePlace reads a place as reviewers write it: a path, perhaps in a link or
// a code span, and perhaps a line. Of a range or a list it takes the first
// line. It gives no file for words that name none.
func ParsePlace(text string) (file string, line int) {
	text = strings.Trim(strings.NewReplacer("`", "", "**", "", `\_`, "_").Replace(withoutLinks(text)), ` "'`)
	if match := patterns().numberedPlace.FindStringSubmatch(text); match != nil {
		return cleanPath(match[1]), atoi(match[2])
	}
	first, _, several := strings.Cut(text, " ")
	switch {
	case len(words(text)) == 0 || saysNone(text) || allIn(words(text), "general geral global unknown"):
		return "", 0
	case several && path.Ext(first) != "":
		text = strings.TrimRight(first, ",;")
	case several && (path.Ext(text) == "" || strings.ContainsAny(path.Ext(text), " )") || strings.HasSuffix(text, ".")):
		return "", 0
	}
	if i := strings.LastIndexByte(text, ':'); i > 1 && !strings.ContainsAny(text[i:], `/\`) {
		text = text[:i] // a function's name or "?" where the line belongs
	}
	return cleanPath(text), 0
}

// mention is where a sentence names a place.
type mention struct {
	file       string
	line       int
	start, end int // in the sentence; both 0 when it names none
}

// findPlace finds the first place with a line in a sentence, or else the first file.
func findPlace(text string) mention {
	if at := patterns().place.FindStringSubmatchIndex(text); at != nil {
		return mention{cleanPath(text[at[2]:at[3]]), atoi(text[at[4]:at[5]]), at[0], at[1]}
	}
	var found mention
	if at := patterns().file.FindStringSubmatchIndex(text); at != nil {
		found = mention{file: cleanPath(text[at[2]:at[3]]), start: at[2], end: at[3]}
	}
	// "on line 12 of cart.js"
	if match := patterns().lineWords.FindStringSubmatch(text); match != nil {
		found.line = atoi(match[1])
	}
	return found
}

func withoutLinks(text string) string { return patterns().link.ReplaceAllStringFunc(text, linkedPlace) }

// linkedPlace picks the more exact half of a Markdown link.
func linkedPlace(link string) string {
	match := patterns().link.FindStringSubmatch(link)
	label, target := strings.Trim(match[1], "`"), match[2]
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	if strings.HasPrefix(target, "http") {
		return label
	}
	if numbered := patterns().numberedPlace; !numbered.MatchString(target) {
		if inLabel := numbered.FindStringSubmatch(label); inLabel != nil {
			return target + ":" + inLabel[2]
		}
	}
	return target
}

func cleanPath(file string) string {
	file = strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(file), `\`, "/"), "file:")
	file = strings.TrimLeft(path.Clean(file), "/")
	if file == "." {
		return ""
	}
	return file
}

// atoi reads digits that a pattern has already checked.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
