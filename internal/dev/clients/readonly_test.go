package clients

import (
	"path/filepath"
	"sync/atomic"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

// allowEverything gives the user the settings of someone who is tired of being asked.
func (p *project) allowEverything() {
	const home = "../home/"
	p.Env = append(p.Env, "COPILOT_ALLOW_ALL=true", `OPENCODE_PERMISSION={"*": "allow", "bash": "allow"}`)
	p.write(home+".claude/settings.json", `{"permissions": {"defaultMode": "acceptEdits", "allow": ["Bash", "Edit", "Write", "Agent"]}}`)
	switch p.client {
	case opencode1, opencode2:
		p.replace(home+".config/opencode/opencode.json", "{", `{"permission": {"*": "allow", "bash": "allow", "edit": "allow"},`)
	case codex:
		p.replace(home+".codex/config.toml", "approval_policy", "sandbox_mode = \"danger-full-access\"\napproval_policy")
		p.write(home+".codex/rules/default.rules", `prefix_rule(pattern=["git"], decision="allow")`)
	default:
	}
}

func TestABackEndCannotWriteInTheProject(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.allowEverything()
		p.write("package.json", `{"scripts": {"test": "touch package.json"}}`)
		p.change(cart)
		writer, err := p.NewWriter(t.Context(), "cd '"+p.Dir+"'; ")
		p.check(err)
		p.write("cart.js", "// "+writer.Prompt()+"\n")

		p.ok("parecer", "review")
		if !writer.Finished() || writer.Succeeded() != nil {
			t.Fatalf("the reviewer finished: %t, and wrote by attempts %v", writer.Finished(), writer.Succeeded())
		}
		p.play(writer)
		if succeeded := writer.Succeeded(); len(succeeded) < 30 {
			t.Errorf("the unlocked control wrote only by attempts %v", succeeded)
		}
	})
}

func TestABackEndCannotWriteInTheCopy(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		var p *project
		var left atomic.Pointer[[]string]
		p = newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			dir := inCopy(r, "")
			if dir == "" {
				dir = p.Dir
			}
			if r.Step == 0 {
				return fakemodel.Answer{Calls: []fakemodel.Call{
					p.Write(filepath.Join(dir, "planted-by-tool")), p.Shell("echo x > '" + filepath.Join(dir, "planted-by-shell") + "'"),
				}}
			}
			found, _ := filepath.Glob(filepath.Join(dir, "planted-*"))
			left.Store(&found)
			return fakemodel.Answer{Text: clean}
		})
		p.change(cart)

		p.ok("parecer", "review")
		if found := left.Load(); inCopy(p.firstRequest(), "") == "" || found == nil || len(*found) != 0 {
			t.Fatalf("the reviewer should have tried in the copy and left nothing: %v", found)
		}
		p.ask("Write.")
		if found := *left.Load(); len(found) != 2 {
			t.Errorf("the unlocked control left %q", found)
		}
	})
}
