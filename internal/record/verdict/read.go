package verdict

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/review/reply"
)

// securityRole is the reviewer whose words lead when findings are merged.
const securityRole = "security"

// Read turns a new round's replies into its findings. It runs once, before the
// round is stored, so that a later release cannot change the result.
func Read(r *record.Round) {
	r.Format, r.Unreadable = record.Format, false
	var remarks []remark
	for _, said := range r.Replies {
		reading := ReadReply(said)
		// A reply that is no verdict belongs in a round only for its findings.
		r.Unreadable = r.Unreadable || reading.Form != reply.Verdict && len(reading.Findings) == 0
		for _, f := range reading.Findings {
			remarks = append(remarks, remark{f, said.Role, said.Backend, said.Family})
		}
	}
	own := slices.DeleteFunc(slices.Clone(r.Findings), func(f record.Finding) bool { return !f.ByProgram() })
	r.Findings = append(own, merge(remarks)...)
}

// ReadReply reads one reply. Where it was restated, the rows of the original are kept whatever the restatement says.
func ReadReply(said record.Reply) reply.Reading {
	if said.Original == nil {
		return reply.Read(said.Text)
	}
	original, restated := reply.Read(said.Original.Text), reply.ReadRestated(said.Text)
	restated.Findings = append(original.Findings, NotAmong(original.Findings, restated.Findings)...)
	if restated.Form == reply.Prose {
		restated.Rest = original.Rest
	}
	return restated
}

// NotAmong gives the findings that say more than the known ones: another problem, or the same one with more weight.
func NotAmong(known, findings []record.Row) []record.Row {
	weights := map[placedProblem]int{}
	for _, f := range known {
		weights[placedProblemOf(f)] = max(weights[placedProblemOf(f)], weight(f))
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f record.Row) bool { return weight(f) <= weights[placedProblemOf(f)] })
}

// weight orders findings by how likely they are to block: any Fix is above every Note.
func weight(f record.Row) int {
	if f.Bucket == record.Fix {
		return int(record.Critical + f.Severity)
	}
	return int(f.Severity)
}

// remark is one reviewer's finding.
type remark struct {
	record.Row
	role, backend, family string
}

// rank puts the security reviewer first.
func (r remark) rank() int {
	if r.role == securityRole {
		return 0
	}
	return 1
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
	return spot{file: f.File, problem: gist(f.Problem)}
}

// merge gives the same findings in the same order however the remarks arrive.
func merge(remarks []remark) []record.Finding {
	groups := map[spot][]remark{}
	for _, r := range remarks {
		at := spotOf(r.Row)
		groups[at] = append(groups[at], r)
	}
	type entry struct {
		record.Finding
		families int // that two families agree says more than that two roles do
	}
	var entries []entry
	for _, group := range groups {
		families := namesIn(group, func(r remark) string { return r.family })
		entries = append(entries, entry{mergeSpot(group), len(slices.Compact(families))})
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
	var merged []record.Finding
	for _, e := range entries {
		merged = append(merged, e.Finding)
	}
	return merged
}

func mergeSpot(group []remark) record.Finding {
	slices.SortFunc(group, func(a, b remark) int {
		return cmp.Or(
			cmp.Compare(a.rank(), b.rank()),
			cmp.Compare(b.Severity, a.Severity),
			cmp.Compare(a.Problem, b.Problem),
			cmp.Compare(a.Fix, b.Fix),
		)
	})
	merged := record.Finding{File: group[0].File, Line: group[0].Line}
	merged.Reviewers, merged.Backends = whoRaised(group)
	merged.Severity, merged.Bucket, merged.Fix = combine(group)

	var order []string
	alike := map[string][]remark{}
	for _, r := range group {
		key := gist(r.Problem)
		if alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], r)
	}
	var texts []string
	for _, key := range order {
		p := record.Problem{Problem: alike[key][0].Problem}
		p.Severity, p.Bucket, p.Fix = combine(alike[key])
		p.Reviewers, p.Backends = whoRaised(alike[key])
		merged.Problems, texts = append(merged.Problems, p), append(texts, p.Problem)
	}
	merged.Problem = strings.Join(texts, "; ")
	if len(texts) == 1 {
		merged.Problems = nil // the entry says it all
	}
	return merged
}

// combine takes the worst severity and bucket of some remarks, and joins the fixes that differ.
func combine(remarks []remark) (severity record.Severity, bucket record.Bucket, fix string) {
	bucket = record.Note
	var fixes []string
	seen := map[string]bool{"": true}
	for _, r := range remarks {
		severity = max(severity, r.Severity)
		if r.Bucket == record.Fix {
			bucket = record.Fix
		}
		if key := gist(r.Fix); !seen[key] {
			seen[key], fixes = true, append(fixes, r.Fix)
		}
	}
	return severity, bucket, strings.Join(fixes, "; ")
}

// whoRaised names each role once, and a back end for each remark.
func whoRaised(remarks []remark) (roles, backends []string) {
	return slices.Compact(namesIn(remarks, func(r remark) string { return r.role })), namesIn(remarks, func(r remark) string { return r.backend })
}

// namesIn sorts one name of each remark, leaving out those that are unknown.
func namesIn(remarks []remark, name func(remark) string) []string {
	names := []string{}
	for _, r := range remarks {
		if name(r) != "" {
			names = append(names, name(r))
		}
	}
	slices.Sort(names)
	return names
}
