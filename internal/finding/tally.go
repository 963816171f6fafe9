package finding

import (
	"slices"
	"strings"
)

// tally is a count such as "Critical: 2", which the findings must bear out.
type tally struct {
	severity Severity
	text     string
}

// talliesIn reads a line that only counts findings: "| High | 0 |", or "Critical: 0, High: 1".
// It gives the counts above zero.
func talliesIn(text string) (tallies []tally, counts bool) {
	said := words(withoutBullet(text))
	if len(said) == 0 || len(said)%2 == 1 {
		return nil, false
	}
	for pair := range slices.Chunk(said, 2) {
		name, number := pair[0], pair[1]
		if isNumber(name) {
			name, number = number, name
		}
		severity := severityNamed(name)
		isSum := name == "total" && strings.Contains(text, "|")
		if severity == 0 && !isSum || !isNumber(number) {
			return nil, false
		}
		if number != "0" && !isSum {
			tallies = append(tallies, tally{severity, text})
		}
	}
	return tallies, true
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

func isCount(text string) bool {
	said := words(text)
	return saysNone(text) || len(said) == 1 && isNumber(said[0])
}
