package format1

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
	text = patterns().link.ReplaceAllStringFunc(text, linkedPlace)
	text = strings.Trim(strings.NewReplacer("`", "", "**", "", `\_`, "_").Replace(text), ` "'`)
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
	if file = strings.TrimLeft(path.Clean(file), "/"); file == "." {
		return ""
	}
	return file
}

// atoi reads digits that a pattern has already checked.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
