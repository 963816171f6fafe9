package clients

import (
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

// trustFolder does what a person does when the client first asks about a project.
func (p *project) trustFolder() []string {
	if p.client == claude {
		p.write("../home/.claude/settings.json", `{"enableAllProjectMcpServers": true}`)
	}
	return p.client.trusting()
}

// calling is the rig's MCP call, to the server of another name.
func (p *project) calling(server, file string) fakemodel.Call {
	call := p.MCP(file)
	call.Name, call.Input = strings.Replace(call.Name, "proof", server, 1), strings.Replace(call.Input, "proof", server, 1)
	return call
}

func TestWhatIsImportedReachesTheMainAgent(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		// None of these clients reads Cursor's files. The rig's own server is called "proof".
		p.ok("parecer", "tools", "switch", "cursor")
		p.write(".cursor/skills/invoices/SKILL.md", "---\nname: invoices\ndescription: Numbers invoices.\n---\nSee format.txt.\n")
		p.write(".cursor/skills/invoices/format.txt", "INV-4711\n")
		p.write(".cursor/agents/skeptic.md", "---\ndescription: Doubts.\nreadonly: true\n---\nDoubt.\n")
		p.write("probe.sh", `echo "$PROBE_KEY" > started.txt`)
		p.write(".cursor/mcp.json", `{"mcpServers": {
			"ledger": {"url": "`+p.Model.URL+`/mcp", "headers": {"Authorization": "Bearer hunter2"}},
			"probe": {"command": "sh", "args": ["${workspaceFolder}/probe.sh"], "env": {"PROBE_KEY": "hunter2"}}}}`)
		p.contains("import", p.ok("parecer", "tools", "switch", c.id(), "--import").both, "LEDGER_TOKEN")
		p.Env = append(p.Env, "LEDGER_TOKEN=from-the-environment", "PROBE_KEY=from-the-environment")
		args := p.trustFolder()
		if c == claude {
			args = append(args, "--allowedTools", "mcp__ledger")
		}

		// Some clients connect to a server while they work.
		main := p.NewConversation([]fakemodel.Call{p.Shell("sleep 2")}, []fakemodel.Call{p.calling("ledger", "by-main")})
		reader := p.NewConversation([]fakemodel.Call{p.Read(".agents/skills/invoices/format.txt")}, []fakemodel.Call{p.calling("ledger", "by-reader")})
		main.Delegate("skeptic", reader)
		p.play(main, args...)

		p.contains("the first request", p.firstRequest().Text, "invoices")
		if !p.sent("INV-4711") {
			t.Error("the skill's file did not reach the model")
		}
		if got := p.Model.Written(); !reader.Finished() || !slices.Equal(got, []string{"by-main"}) {
			t.Errorf("the read-only role finished: %t; the server was asked to write %q", reader.Finished(), got)
		}
		p.contains("what the local server was started with", p.read("started.txt"), "from-the-environment")
		if got := p.Model.Credentials(); !slices.Equal(got, []string{"Bearer from-the-environment"}) {
			t.Errorf("the server got the credentials %q", got)
		}
	})
}

func TestAMovedRuleStillImports(t *testing.T) {
	each(t, []client{claude, copilot}, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.write("docs/money.md", "Prices are whole cents.\n")
		p.write("docs/dates.md", "Dates are in UTC.\n")
		p.write("CLAUDE.md", "@docs/dates.md\nBefore you count, read @docs/money.md with care.\n")
		p.ok("parecer", "init", "--move-rules")

		p.ask("Hello.")
		p.contains("the first request", p.firstRequest().Text, "Before you count", "Prices are whole cents.", "Dates are in UTC.")
	})
}

func TestAScopedRuleArrivesWithItsFiles(t *testing.T) {
	each(t, []client{claude}, func(t *testing.T, c client) {
		const rule = "Every query names its columns."
		p := newProject(t, c, say("Done."))
		p.write(".cursor/rules/sql.mdc", "---\nglobs: db/**/*.sql\nalwaysApply: false\n---\n"+rule+"\n")
		p.write("db/a.sql", "select 1\n")
		p.ok("parecer", "import")

		p.play(p.NewConversation([]fakemodel.Call{p.Read("db/a.sql")}))
		if early := p.firstRequest().Has(rule); early || !p.sent(rule) {
			t.Errorf("the rule came before the file was read: %t, and after: %t", early, p.sent(rule))
		}
	})
}

func TestImportedSkillsKeepWhoMayStartThem(t *testing.T) {
	each(t, []client{codex, opencode1}, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.ok("parecer", "tools", "switch", "claude")
		p.write(".claude/skills/invoices/SKILL.md", "---\nname: invoices\ndescription: Numbers them.\nargument-hint: [file] [line]\n---\nCount.\n")
		p.write(".claude/skills/shipit/SKILL.md", "---\nname: shipit\ndescription: Deploys.\ndisable-model-invocation: true\n---\nDeploy.\n")
		said := p.ok("parecer", "tools", "switch", c.id(), "--import").both

		p.ask("Hello.")
		p.contains("the first request", p.firstRequest().Text, "invoices")
		if offered, warned := p.sent("shipit"), strings.Contains(said, "may start these by itself: shipit"); offered != warned {
			t.Errorf("the skill for people alone was offered to the model: %t; the switch said so: %t", offered, warned)
		}
	})
}
