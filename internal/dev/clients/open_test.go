package clients

import (
	"os"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

// reviewerWrites has the client start code-reviewer, which tries its file tool.
func (p *project) reviewerWrites(start func(prompt string, args ...string)) bool {
	p.t.Helper()
	main, reviewer := p.NewConversation(), p.NewConversation([]fakemodel.Call{p.Write("planted.txt")})
	if p.client == opencode2 { // it offers an agent with no header only as the main one
		start(reviewer.Prompt(), "--agent", "code-reviewer")
	} else {
		main.Delegate("code-reviewer", reviewer)
		start(main.Prompt(), p.client.trusting()...)
	}
	if !reviewer.Finished() {
		p.t.Fatal("the reviewer did not get to its end")
	}
	return exists(p.path("planted.txt"))
}

// These are the edits that docs/tools.md warns of. Each opens the shell's lock, and leaves the guard as the only one.
func TestAnEditedShellFailsOpenBehindTheGuard(t *testing.T) {
	type edit struct{ name, old, with string }
	comment := edit{"comment-above", "---\n", "<!-- ours -->\n---\n"}
	edits := map[client][]edit{
		claude:    {{"allowed-tools", "tools:", "allowed-tools:"}, {"memory", "tools:", "memory: project\ntools:"}},
		opencode1: {comment, {"permissions", "permission:", "permissions:"}},
		opencode2: {comment},
		copilot:   {{"disallowedTools", `tools: ["read", "search"]`, `disallowedTools: ["edit", "execute"]`}},
	}
	files := map[string]struct{ shell, guard string }{
		"claude":   {".claude/agents/code-reviewer.md", ".claude/settings.json"},
		"opencode": {".opencode/agents/code-reviewer.md", ".opencode/plugins/parecer.js"},
		"copilot":  {".github/agents/code-reviewer.agent.md", ".github/hooks/parecer.json"},
	}
	each(t, []client{claude, opencode1, opencode2, copilot}, func(t *testing.T, c client) {
		for _, e := range edits[c] {
			t.Run(e.name, func(t *testing.T) {
				p := newProject(t, c, say("Done."))
				p.replace(files[c.id()].shell, e.old, e.with)
				p.contains("doctor", p.exits(1, "parecer", "doctor").both, files[c.id()].shell)

				if p.reviewerWrites(p.ask) || !p.sent("code-reviewer is a read-only role") {
					t.Fatal("the guard did not stop the reviewer")
				}
				p.check(os.Remove(p.path(files[c.id()].guard)))
				if !p.reviewerWrites(p.ask) {
					t.Error("with no guard, the edited shell still holds")
				}
			})
		}
	})
}

func TestCodexLocksNothingUntilItsHookIsTrusted(t *testing.T) {
	each(t, []client{codex}, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		if p.reviewerWrites(p.ask) {
			t.Fatal("the reviewer wrote past a trusted hook")
		}
		untrusted := func(prompt string, _ ...string) {
			_, err := p.Run(t.Context(), prompt, p.program, "exec", "-s", "workspace-write")
			p.check(err)
		}
		if !p.reviewerWrites(untrusted) {
			t.Error("Codex now enforces a role's sandbox_mode, or runs hooks that nobody trusted")
		}
	})
}
