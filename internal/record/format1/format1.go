// Package format1 reads the replies of a format 1 round. Such a round stores no
// findings, so its result depends on this parser and this merge. Both are
// frozen, faults included: a fix here would change what old rounds decided.
package format1

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/record"
)

// Upgrade fills in what a round of format 1 does not store, so that it can be used like any other. Its files stay as they are.
func Upgrade(round *record.Round) {
	findings, readable := read(round.Replies)
	round.Findings, round.Unreadable, round.TextsUnknown = findings, !readable, true
	if round.Waiver != nil {
		round.Waiver.FilesUnknown = true
	}
}

// read gives the merged findings of the replies, and whether every reply is a verdict.
func read(replies []record.Reply) (findings []record.Finding, readable bool) {
	readable = true
	groups := map[spot][]remark{}
	for _, reply := range replies {
		parsed := parse(reply.Text)
		readable = readable && parsed.isVerdict()
		for _, f := range parsed.findings {
			groups[spotOf(f)] = append(groups[spotOf(f)], remark{f, reply.Role, reply.Backend, reply.Family})
		}
	}
	var entries []entry
	for _, group := range groups {
		entries = append(entries, mergeSpot(group))
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(b.families, a.families),
			cmp.Compare(len(b.Reviewers), len(a.Reviewers)),
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Problem, b.Problem),
		)
	})
	for _, e := range entries {
		findings = append(findings, e.Finding)
	}
	return findings, readable
}

type remark struct {
	record.Row
	role, backend, family string
}

type entry struct {
	record.Finding
	families int
}

// spot is what remarks share when they merge: a line, or, where they name none, a file and a problem.
type spot struct {
	file    string
	line    int
	problem string
}

func spotOf(f record.Row) spot {
	if f.Line > 0 {
		return spot{file: f.File, line: f.Line}
	}
	return spot{file: f.File, problem: Gist(f.Problem)}
}

// Gist is a text without the differences that do not change what it says.
func Gist(text string) string {
	text = strings.ToLower(strings.ReplaceAll(text, "`", ""))
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".")
}

func mergeSpot(group []remark) entry {
	slices.SortFunc(group, func(a, b remark) int {
		return cmp.Or(
			cmp.Compare(a.rank(), b.rank()),
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(a.Problem, b.Problem),
			cmp.Compare(a.Fix, b.Fix),
		)
	})
	m := record.Finding{File: group[0].File, Line: group[0].Line, Bucket: group[0].Bucket, Undivided: true}
	var problems, fixes, families []string
	for _, r := range group {
		m.Severity = max(m.Severity, r.Severity)
		if r.Bucket == record.Fix {
			m.Bucket = record.Fix
		}
		problems, fixes = append(problems, r.Problem), append(fixes, r.Fix)
		m.Reviewers, m.Backends = append(m.Reviewers, r.role), append(m.Backends, r.backend)
		families = append(families, r.family)
	}
	problems = distinct(problems)
	m.Problem, m.Fix = strings.Join(problems, "; "), strings.Join(distinct(fixes), "; ")
	for _, problem := range problems {
		// Format 1 decides an entry as a whole, so each problem weighs what the entry does.
		m.Problems = append(m.Problems, record.Problem{Severity: m.Severity, Bucket: m.Bucket, Problem: problem})
	}
	m.Reviewers = sortedSet(m.Reviewers)
	slices.Sort(m.Backends)
	return entry{m, len(sortedSet(families))}
}

func (r remark) rank() int {
	if r.role == "security" {
		return 0
	}
	return 1
}

// distinct keeps the first of the texts that say the same.
func distinct(texts []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(texts, func(text string) bool {
		key := Gist(text)
		repeated := seen[key]
		seen[key] = true
		return repeated || text == ""
	})
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
