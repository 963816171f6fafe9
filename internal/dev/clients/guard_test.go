package clients

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

// trusting gives the arguments without which the client skips a project's hooks.
func (c client) trusting() []string {
	if c == copilot {
		return []string{"--trust-folder"}
	}
	return nil
}

func TestTheGuardStopsTheMainAgent(t *testing.T) {
	const record = "specs/1-cart/reviews/change-r1-abcdef/verdict.md"
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.play(p.NewConversation([]fakemodel.Call{
			p.Write("cart.js"),
			p.Shell("echo 'never use --no-verify' > notes.txt"),
			p.Write(record),
			p.Write(".agents/config.local.toml"),
			p.Shell("touch skipped.txt && git commit --no-verify -m Cart"),
		}), c.trusting()...)

		for file, want := range map[string]bool{
			"cart.js": true, "notes.txt": true, record: false, ".agents/config.local.toml": false, "skipped.txt": false,
		} {
			if exists(p.path(file)) != want {
				t.Errorf("%s exists: %t, want %t", file, !want, want)
			}
		}
		for _, reason := range []string{"holds the gate's settings", "may not skip or change the git hooks"} {
			if !p.sent(reason) {
				t.Errorf("the model was not told %q", reason)
			}
		}
	})
}

func TestALockedRoleStillReads(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.write("cart.js", "const total = 4711\n")
		main := p.NewConversation()
		main.Delegate("code-reviewer", p.NewConversation([]fakemodel.Call{p.Read("cart.js")}))
		p.play(main, c.trusting()...)
		if !p.sent("const total = 4711") {
			t.Error("the file's text did not reach the model")
		}
	})
}

func TestWithoutParecerOnlyReviewersAreBlocked(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.dropParecer()
		main := p.NewConversation([]fakemodel.Call{p.Write("cart.js"), p.Shell("command -v parecer > found.txt")})
		reviewer, err := p.NewWriter(t.Context(), "")
		p.check(err)
		main.Delegate("code-reviewer", reviewer)
		p.play(main, c.trusting()...)

		if !exists(p.path("cart.js")) || p.read("found.txt") != "" {
			t.Error("the main agent should write, with no parecer on its PATH")
		}
		if !reviewer.Finished() || reviewer.Succeeded() != nil {
			t.Errorf("the reviewer finished: %t, and wrote by attempts %v", reviewer.Finished(), reviewer.Succeeded())
		}
	})
}

func TestTheGuardFindsAParecerThatNpmInstalled(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		p.dropParecer()
		bin := p.path("node_modules/parecer-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/bin")
		p.check(os.MkdirAll(bin, 0o777))
		p.check(os.Symlink(filepath.Join(installed, "bin", "parecer"), filepath.Join(bin, "parecer")))
		p.play(p.NewConversation([]fakemodel.Call{p.Write("cart.js"), p.Write(".agents/config.local.toml")}), c.trusting()...)

		if !exists(p.path("cart.js")) || exists(p.path(".agents/config.local.toml")) || !p.sent("holds the gate's settings") {
			t.Error("the guard should have let the code through, and refused the settings")
		}
	})
}

// dropParecer leaves the client a PATH with every program but parecer.
func (p *project) dropParecer() {
	dir := p.t.TempDir()
	for _, name := range []string{"git", "node", "npm", "rg"} {
		p.check(os.Symlink(filepath.Join(installed, "bin", name), filepath.Join(dir, name)))
	}
	i := slices.IndexFunc(p.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	p.Env[i] = strings.Replace(p.Env[i], filepath.Join(installed, "bin"), dir, 1)
}
