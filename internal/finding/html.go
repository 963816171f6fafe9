package finding

import "strings"

// withoutHTML writes the rows and items of a reply in HTML as Markdown has them.
// Only a line that starts with such a tag is markup: anywhere else, a tag is the reviewer's subject.
func withoutHTML(lines []string) []string {
	var plain []string
	fenced := false
	for _, text := range lines {
		trimmed := strings.TrimSpace(text)
		if patterns().fence.MatchString(trimmed) {
			fenced = !fenced
		}
		if fenced || !startsWithHTML(trimmed) {
			plain = append(plain, text)
			continue
		}
		plain = append(plain, strings.Split(patterns().html.ReplaceAllStringFunc(trimmed, markdownFor), "\n")...)
	}
	return plain
}

func startsWithHTML(text string) bool {
	at := patterns().html.FindStringIndex(text)
	return at != nil && at[0] == 0
}

func markdownFor(tag string) string {
	switch patterns().html.FindStringSubmatch(tag)[1] {
	case "td", "th":
		return "| "
	case "/tr":
		return "|\n"
	case "li", "summary":
		return "\n- "
	}
	return " "
}
