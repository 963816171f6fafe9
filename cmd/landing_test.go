//go:build unix

package cmd

import (
	"fmt"
	"slices"
	"strings"

	"parecer/internal/class/report"
)

// These moves take a branch of their own all the way into the trunk. There, report has to agree with what verify said.

func init() {
	teamMoves["land a branch"] = func(m *team) {
		m.onBranch(m.trunk, func(b *strand) {
			for range 1 + m.random.IntN(3) {
				detours[m.random.IntN(len(detours))](m, b)
			}
			m.work(b)
			m.land(b)
		})
	}
	teamMoves["land a story"] = func(m *team) {
		m.count++
		b := m.strand(fmt.Sprint(m.count, "-story"))
		m.do(`git switch -q %s && parecer spec new %d Story && folder=specs/%s
			printf -- '---\nstatus: draft\n---\n# Story\n## Acceptance criteria\n- [ ] It works\n' >$folder/spec.md && parecer spec approve
			printf '## Tasks\n- [x] Task 1: one\n- [x] Task 2: two\n' >$folder/plan.md && save Plan`, m.trunk, m.count, b.name)
		m.finishStory(b)
		m.land(b)
		m.do(`git switch -q %s`, m.here.name)
	}
}

// detours are what a branch may do on its way, none of which leaves a trace in its net change that needs a reviewer.
var detours = []func(*team, *strand){
	(*team).work,
	func(m *team, b *strand) { // build output is committed by mistake, and removed again
		m.write(b)
		m.do(`mkdir build && for i in $(seq 30); do echo $i >build/$i.js; done && save Stray && git rm -rq build && save Tidy`)
	},
	func(m *team, _ *strand) {
		m.do(`printf '\211PNG\0\1\2%%s' %d >%s.png && save Picture`, m.random.IntN(9), m.token())
	},
}

// finishStory has a story's two tasks reviewed or waived, and perhaps repays the waivers. An audit must run unless a waiver stands for it.
func (m *team) finishStory(b *strand) {
	waived := false
	for range 2 {
		if waived = m.waives && m.random.IntN(2) == 0; waived {
			m.write(b)
			m.do(`parecer waive --reason outage && save`)
			clear(b.unseen)
		} else {
			m.work(b)
		}
	}
	m.do(`rm -f "$FAKE/last.final-auditor"`)
	if m.random.IntN(2) == 0 {
		m.do(`parecer review --waived && save`)
		waived = false
	}
	audited := m.do(`parecer review --final >/dev/null 2>&1 && save && ls "$FAKE"`)
	if strings.Contains(audited, "last.final-auditor") == waived {
		m.t.Fatalf("%sa waiver stands for the audit: %v, and the reviewers that ran were\n%s", m.story(), waived, audited)
	}
}

// land checks the checked-out branch, and brings it into the trunk in one of the ways that a forge offers.
func (m *team) land(b *strand) {
	m.check(b)
	ways := []string{
		`git merge -q --no-ff --no-verify --no-edit %[1]s`,
		`git merge -q --squash %[1]s && save Squashed`,
		`git merge -q --ff-only %[1]s`,
		`git commit -q --allow-empty --no-verify -m Meanwhile && git cherry-pick HEAD~..%[1]s`,
	}
	m.do(`git switch -q %[2]s && `+ways[m.random.IntN(len(ways))], b.name, m.trunk)
	landed := m.do(`git rev-list origin/%s..HEAD && git push -q --no-verify`, m.trunk)
	m.clone(m.trunk)
	if counted, flagged := m.doubts(landed); len(counted)+len(flagged) > 0 {
		m.t.Fatalf("%sverify passed the branch, and after its landing report has %v and %v", m.story(), counted, flagged)
	}
}

// doubts gives what report, in the clone, holds against some commits that verify could also have held against them.
func (m *team) doubts(commits string) (counted []report.Commit, flagged []report.Flag) {
	found := m.report(`../ci 2>/dev/null`).Repos[0]
	// With the records apart, a branch that is merged in and squashed before any push never sends its own.
	if found.Lines.Unread > 0 && (!m.apart || !slices.Contains(m.log, "# squash")) {
		m.t.Fatalf("%sall code here is sent to a reviewer, and report has %d unread lines", m.story(), found.Lines.Unread)
	}
	// Until the first records are pushed, report cannot tell that none exist elsewhere.
	counted = slices.DeleteFunc(append(found.Uncovered, found.Unavailable...), func(c report.Commit) bool { return !strings.Contains(commits, c.ID) })
	flagged = slices.DeleteFunc(found.Flags, func(f report.Flag) bool {
		return !slices.Contains([]report.FlagKind{report.UnreviewedWork, report.MissingAudit, report.AlteredRecord}, f.Kind) || !strings.Contains(commits, f.Commit)
	})
	return counted, flagged
}
