//go:build unix

package cmd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"parecer/internal/class/report"
)

// storyMoves are what may happen to a story whose tasks are all ticked. Each leaves its content reviewed.
var storyMoves = map[string]func(*team){
	"work":  func(m *team) { m.work(m.here) },
	"audit": func(m *team) { m.do(`parecer review --final && { save || true; }`) },
	"rename": func(m *team) {
		m.here.name = "1-" + m.token()
		m.do(`git branch -m %s`, m.here.name)
	},
	"edit the spec": func(m *team) { m.do(`echo '- %s' >>specs/1-story/spec.md && save`, m.token()) },
	"edit a rule": func(m *team) {
		m.do(`echo %s >>.agents/rules/ours.md && parecer sync && parecer review && save`, m.token())
	},
	"rebase": teamMoves["rebase"],
	"squash": teamMoves["squash"],
}

func TestVerifyAndReportAgreeOnAudits(t *testing.T) {
	t.Parallel()
	seeds, steps := 2, 4
	switch {
	case thorough():
		seeds, steps = 12, 6
	case testing.Short():
		seeds, steps = 1, 1
	}
	names := slices.Sorted(maps.Keys(storyMoves))
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newTeam(t, seed, false)
			m.here.name = "1-story"
			m.do(`git switch -qc 1-story && mkdir -p specs/1-story
				printf -- '---\nstatus: approved\n---\n# Story\n\n## Acceptance criteria\n\n- It works\n' >specs/1-story/spec.md
				printf '## Tasks\n\n- [x] Task 1: build it\n' >specs/1-story/plan.md && save Plan`)
			m.work(m.here)
			for step := range steps {
				// Every other move meets a standing audit.
				if step%2 == 0 {
					storyMoves["audit"](m)
				}
				storyMoves[names[m.random.IntN(len(names))]](m)
				m.checkAudit()
			}
		})
	}
}

func (m *team) checkAudit() {
	said, err := m.command(`parecer verify`).CombinedOutput()
	if err != nil && !strings.Contains(string(said), "audit") {
		m.t.Fatalf("%sverify said\n%s", m.story(), said)
	}
	flags := m.report(`2>/dev/null`).Repos[0].Flags
	flagged := slices.ContainsFunc(flags, func(f report.Flag) bool { return f.Kind == report.MissingAudit })
	if flagged != (err != nil) {
		m.t.Fatalf("%sverify said\n%s\nand report's flags are %v", m.story(), said, flags)
	}
}
