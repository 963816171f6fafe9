package verdict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/finding"
	"parecer/internal/record"
)

// SecurityRole is the reviewer whose words lead when findings are merged.
const SecurityRole = "security"

// Merged is what all reviewers said about one place, and what a person decided.
type Merged struct {
	finding.Finding
	ID        string
	Reviewers []string // role names, sorted; empty for a person's own finding
	Backends  []string // one for each time that it was raised, sorted
	Grounded  bool
	Blocking  bool             // false once rejected
	Decision  *record.Decision // the latest that counts

	problems []string // the distinct problems that Problem joins
	families int
	blocks   bool // whether it blocks unless rejected
}

// Rejected reports whether a person refused the finding.
func (m Merged) Rejected() bool { return m.Decision != nil && m.Decision.Action == record.Reject }

// remark is one reviewer's finding.
type remark struct {
	finding.Finding
	role, backend, family string
}

// spot is what remarks share when they merge: a line, or, where they name none, a file and a problem.
type spot struct {
	file    string
	line    int
	problem string
}

func spotOf(f finding.Finding) spot {
	if f.Line > 0 {
		return spot{file: f.File, line: f.Line}
	}
	return spot{file: f.File, problem: gist(f.Problem)}
}

// gist is a text without the differences that do not change what it says.
func gist(text string) string {
	text = strings.ToLower(strings.ReplaceAll(text, "`", ""))
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".")
}

// merge gives the same findings in the same order however the remarks arrive.
func merge(remarks []remark) []Merged {
	groups := map[spot][]remark{}
	for _, r := range remarks {
		at := spotOf(r.Finding)
		groups[at] = append(groups[at], r)
	}
	merged := make([]Merged, 0, len(groups))
	for _, group := range groups {
		merged = append(merged, mergeSpot(group))
	}
	slices.SortFunc(merged, func(a, b Merged) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(b.families, a.families),
			cmp.Compare(len(b.Reviewers), len(a.Reviewers)),
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Problem, b.Problem),
		)
	})
	for i := range merged {
		merged[i].ID = idAt(i)
	}
	return merged
}

func idAt(index int) string { return "F" + strconv.Itoa(index+1) }

func mergeSpot(group []remark) Merged {
	slices.SortFunc(group, func(a, b remark) int {
		return cmp.Or(
			cmp.Compare(a.rank(), b.rank()),
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(a.Problem, b.Problem),
			cmp.Compare(a.Fix, b.Fix),
		)
	})
	m := Merged{Finding: group[0].Finding}
	var problems, fixes, families []string
	for _, r := range group {
		m.Severity = max(m.Severity, r.Severity)
		if r.Bucket == finding.Fix {
			m.Bucket = finding.Fix
		}
		problems, fixes = append(problems, r.Problem), append(fixes, r.Fix)
		m.Reviewers, m.Backends = append(m.Reviewers, r.role), append(m.Backends, r.backend)
		families = append(families, r.family)
	}
	m.problems = distinct(problems)
	m.Problem, m.Fix = strings.Join(m.problems, "; "), strings.Join(distinct(fixes), "; ")
	m.Reviewers, m.families = sortedSet(m.Reviewers), len(sortedSet(families))
	slices.Sort(m.Backends)
	return m
}

func (r remark) rank() int {
	if r.role == SecurityRole {
		return 0
	}
	return 1
}

// distinct keeps the first of the texts that say the same.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		key := gist(text)
		repeated := seen[key]
		seen[key] = true
		return repeated || text == ""
	})
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
