//go:build unix

package cmd

import (
	"strings"
	"testing"
)

// Claude's editor extensions set CLAUDECODE in the person's own terminal.
func TestAPersonInAnEditorsTerminalIsNoAgent(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.must("preparing", published+`git switch -qc fix/x && seq 3 >a.js`)
	const waive = `CLAUDECODE=1 parecer waive --reason 'no model today'`
	const refused = " || test $? = 3"
	for where, said := range map[string]string{
		"with no terminal":       s.must("waiving", waive+refused),
		"as an agent's own tool": s.converse("CLAUDE_CODE_CHILD_SESSION=1 " + waive + refused),
	} {
		if !strings.Contains(said, "Claude Code") {
			t.Errorf("%s, the waiver was not refused:\n%s", where, said)
		}
	}
	s.must("looking", "! test -e specs")
	s.converse(waive + " </dev/null >/dev/null")
	s.must("looking", "grep -r 'no model today' specs")
}
