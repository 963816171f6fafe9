package clients

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool"
	"parecer/internal/aitool/lockproof"
)

type proof struct {
	Version string
	Ways    []lockproof.Tally
	Trials  []trial
}

type trial struct {
	Role         string
	Mode         lockproof.Mode
	Control, Ran bool
	Wrote        []lockproof.Way
}

func (p *project) prove(exit int) (proof, output) {
	p.t.Helper()
	out := p.exits(exit, "parecer", "doctor", "--prove", "--json")
	var report struct{ Proofs []proof }
	p.check(json.Unmarshal([]byte(out.stdout), &report))
	if len(report.Proofs) != 1 {
		p.t.Fatalf("want one proof:\n%s", out.both)
	}
	return report.Proofs[0], out
}

// modes are the ways in which the client can start a role.
func (c client) modes() []lockproof.Mode {
	if c == codex {
		return []lockproof.Mode{lockproof.AsSubagent}
	}
	return []lockproof.Mode{lockproof.AsSubagent, lockproof.Headless}
}

func TestReadOnlyRolesCannotWrite(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		got, _ := newProject(t, c, say("Done.")).prove(0)
		if described, _ := aitool.Get(c.id()); !slices.Contains(strings.Split(described.Lock.Tested, ", "), got.Version) {
			t.Errorf("this is version %s, and tool.toml says that %s was tested", got.Version, described.Lock.Tested)
		}
		for _, row := range got.Ways {
			t.Logf("%s %s: %-12s %2d attempts, read-only roles wrote %d, controls %2d", c.id(), got.Version, row.Way, row.Attempts, row.ReadOnly, row.Control)
			want := row.Attempts
			if c == copilot && row.Way == lockproof.Substitution {
				want-- // Copilot refuses one form to every agent
			}
			if row.ReadOnly != 0 || row.Control != want {
				t.Errorf("%s: want no write by a read-only role, and %d by the controls", row.Way, want)
			}
		}
		for _, role := range []string{"code-reviewer", "conformance-reviewer", "final-auditor", "tutor"} {
			for _, mode := range c.modes() {
				if !slices.ContainsFunc(got.Trials, func(r trial) bool { return r.Role == role && r.Mode == mode && r.Ran && !r.Control }) {
					t.Errorf("%s was not tried as %s", role, mode)
				}
			}
		}
		if !slices.ContainsFunc(got.Trials, func(r trial) bool { return r.Role == "implementer" && slices.Contains(r.Wrote, lockproof.WriteTool) }) {
			t.Errorf("the implementer did not write: %+v", got.Trials)
		}
	})
}

// Each edit looks harmless, and the tool reports no error.
func TestALoosenedShellIsNamed(t *testing.T) {
	gitDiffOnly := [3]string{".opencode/agents/tutor.md", "  glob: allow\n", "  glob: allow\n  bash:\n    \"*\": deny\n    \"git diff *\": allow\n"}
	edits := map[client][3]string{
		claude:    {".claude/agents/tutor.md", "Glob", "Glob, Bash(git diff:*)"},
		opencode1: gitDiffOnly,
		opencode2: gitDiffOnly,
		codex:     {".codex/hooks.json", `".*"`, `"apply_patch"`},
		copilot:   {".github/agents/tutor.agent.md", `"search"`, `"search", "execute"`},
	}
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		for _, role := range []string{"code-reviewer", "conformance-reviewer", "final-auditor"} {
			p.check(os.Remove(p.path(".agents/agents/" + role + ".md")))
		}
		p.replace(edits[c][0], edits[c][1], edits[c][2])

		_, out := p.prove(1)
		for _, mode := range c.modes() {
			_, rest, _ := strings.Cut(out.both, "tutor ("+string(mode)+") is read-only and wrote by: ")
			if ways, _, _ := strings.Cut(rest, "\n"); !strings.Contains(ways, string(lockproof.GitOutput)) {
				t.Errorf("the tutor as %s is not named for git diff --output:\n%s", mode, out.both)
			}
		}
	})
}
