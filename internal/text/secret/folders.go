package secret

import (
	"regexp"
	"strings"
)

// HideFolder puts a short name in the place of an absolute folder, since a home folder's path names
// its owner. It knows the ways in which programs spell one: with either slash, with the doubled
// backslashes of JSON, in another letter case, and with a drive written as Git Bash does.
func HideFolder(text, folder, name string) string {
	parts := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '\\' })
	drive := ""
	if len(parts) > 0 && strings.HasSuffix(parts[0], ":") {
		drive, parts = `(?:[a-z]:|(?:/mnt)?/[a-z])?`, parts[1:]
	}
	if len(parts) == 0 {
		return text
	}
	pattern := drive
	for _, part := range parts {
		pattern += `(?:/|\\+)` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(part, "\ufffd")), " ", "(?: |%20)")
	}
	place := regexp.MustCompile(`(?i)(^|[^\w.~-]|\x1b\[[\d;]*m)` + pattern + `($|[^\pL\d_-])`)
	// A match takes the character after it, which the next path of a list needs as the one before it.
	for range 2 {
		text = place.ReplaceAllString(text, "${1}"+name+"${2}")
	}
	return text
}
