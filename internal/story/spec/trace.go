package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Link ties an acceptance criterion to the tasks that cover it and the tests that name it.
type Link struct {
	ID    string   `json:"id"` // as the spec has it, such as "CA3a"; if it has none, AC (CA in Portuguese) and its position
	Text  string   `json:"text"`
	Tasks []string `json:"tasks"` // their numbers
	Tests []string `json:"tests"` // file:line
}

// TestLine is a line of a test file.
type TestLine struct {
	File   string
	Number int
	Text   string
}

var (
	criterionLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[*_\x60\[(]*((?i:AC|CA)[ -]?|[A-Z]{1,3}-?)(\d+(?:\.\d+)*[a-z]?)\b`)
	})
	numberRun = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(?:\.\d+)*`) })
	// rangeEnd is what follows an id to make it a range: "–CA4", " a CA4", "..4".
	rangeEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[*\x60]*(?:(?:[-–]|\.\.)| (?:[-–]|a|ao|até|to|through) [*\x60]*[A-Z])[*\x60]*[A-Z]{0,3}-?(\d{1,3})\b`)
	})
	coversLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)\b(?:covers|cobre|criteria|criterion|crit[eé]rios?)\b[:* ]+(\d+(?:(?:, ?| and | e |[-–])\d+)*)`)
	})
)

// criterionKey is an id in one spelling, so that "AC-01", "ac1" and "CA1" are the same.
type criterionKey struct{ series, number string }

const acceptance = "AC"

func keyOf(series, number string) criterionKey {
	series = strings.ToUpper(strings.TrimRight(series, " -"))
	if series == "CA" {
		series = acceptance
	}
	return criterionKey{series, plainNumber(number)}
}

// Trace links each criterion of a spec. The plan may be nil.
func Trace(s Spec, plan *Plan, tests []TestLine) []Link {
	links, keys := s.links()
	note := func(text string, add func(*Link)) {
		for _, key := range mentions(text, keys) {
			for _, i := range keys[key] {
				add(&links[i])
			}
		}
	}
	if plan != nil {
		for _, task := range plan.Tasks {
			note(withCoveredIDs(task.Text), func(l *Link) { l.Tasks = appendNew(l.Tasks, task.Number) })
		}
	}
	for _, line := range tests {
		note(line.Text, func(l *Link) { l.Tests = appendNew(l.Tests, line.File+":"+strconv.Itoa(line.Number)) })
	}
	return links
}

func appendNew(list []string, item string) []string {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}

// links gives each criterion its id, and says which criteria each id stands for.
func (s Spec) links() ([]Link, map[criterionKey][]int) {
	links, keys := make([]Link, len(s.Criteria)), map[criterionKey][]int{}
	for i, criterion := range s.Criteria {
		links[i] = Link{Tasks: []string{}, Tests: []string{}}
		if label := criterionLabel().FindStringSubmatch(criterion); label != nil {
			key := keyOf(label[1], label[2])
			links[i].ID, keys[key] = label[1]+label[2], append(keys[key], i)
			criterion = strings.TrimLeft(criterion[len(label[0]):], "*_`]).:-–— ")
		}
		links[i].Text = strings.Join(strings.Fields(withoutBold(criterion)), " ")
	}
	series := acceptance
	if s.inPortuguese {
		series = "CA"
	}
	for i := range links {
		for n := i + 1; links[i].ID == ""; n++ {
			if key := keyOf(series, strconv.Itoa(n)); keys[key] == nil {
				links[i].ID, keys[key] = series+key.number, []int{i}
			}
		}
	}
	return links, keys
}

// withCoveredIDs adds the ids that "Covers: 1, 3" means.
func withCoveredIDs(text string) string {
	for _, list := range coversLine().FindAllStringSubmatch(text, -1) {
		text += "\n" + numberRun().ReplaceAllString(list[1], acceptance+"$0")
	}
	return text
}

// mentions finds the ids in a text, also inside a name such as test_ac1_login or TestAC1Login.
func mentions(text string, known map[criterionKey][]int) (found []criterionKey) {
	for _, at := range numberRun().FindAllStringIndex(text, -1) {
		series, number, rest := seriesBefore(text[:at[0]]), text[at[0]:at[1]], text[at[1]:]
		suffix := rest[:len(rest)-len(strings.TrimLeft(rest, "abcdefghijklmnopqrstuvwxyz"))]
		key := keyOf(series, number+suffix)
		if known[key] != nil {
			found = append(found, key)
		}
		end := rangeEnd().FindStringSubmatch(rest)
		if end == nil {
			continue
		}
		first, err := strconv.Atoi(key.number)
		if err != nil {
			continue
		}
		last, _ := strconv.Atoi(end[1])
		for n := first + 1; n <= last; n++ {
			found = append(found, criterionKey{key.series, strconv.Itoa(n)})
		}
	}
	return found
}

// seriesBefore gives the letters of an id whose number follows the text.
func seriesBefore(text string) string {
	if last := len(text) - 1; last >= 0 && strings.Contains(" -_", text[last:]) {
		text = text[:last]
	}
	head := strings.TrimRightFunc(text, unicode.IsLetter)
	word := text[len(head):]
	// In camelCase, the id starts at the last run of capitals.
	if capital := strings.LastIndexFunc(word, unicode.IsUpper); capital >= 0 {
		return word[len(strings.TrimRightFunc(word[:capital], unicode.IsUpper)):]
	}
	// In small letters, "p1" is a variable and "9ac1" part of a hash.
	if len(word) < 2 || head != "" && isDigit(head[len(head)-1]) {
		return ""
	}
	return word
}

// Unplanned lists the criteria that no task covers.
func Unplanned(links []Link) []Link {
	return slices.DeleteFunc(slices.Clone(links), func(l Link) bool { return len(l.Tasks) > 0 })
}

// Untested lists the ids of the criteria that no test names.
func Untested(links []Link) (ids []string) {
	for _, l := range links {
		if len(l.Tests) == 0 {
			ids = append(ids, l.ID)
		}
	}
	return ids
}
