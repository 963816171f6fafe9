package clients

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
	"parecer/internal/record"
	"parecer/internal/record/store"
)

const (
	cart    = "export const total = (items) => items.slice(1).reduce((a, b) => a + b, 0)\n"
	skipped = "## Fix\nHigh | cart.js:1 | the total skips the first item | drop the slice\n"
	clean   = "NO FINDINGS"
)

func (p *project) commit(message string) output {
	p.t.Helper()
	p.ok("git", "add", "-A")
	return p.ok("git", "commit", "-m", message)
}

// change commits what is there, then leaves a change on a branch that needs no spec, and so has one reviewer.
func (p *project) change(code string) {
	p.t.Helper()
	p.commit("Start")
	p.ok("git", "switch", "-c", "fix/cart")
	p.write("cart.js", code)
}

// rounds reads the stored rounds, oldest first.
func (p *project) rounds() []record.Round {
	p.t.Helper()
	dirs, err := filepath.Glob(p.path("specs/*/reviews/*-r*"))
	p.check(err)
	rounds := make([]record.Round, len(dirs))
	for i, dir := range dirs {
		rounds[i], err = store.Read(os.DirFS(p.Dir), strings.TrimPrefix(dir, p.Dir+"/"))
		p.check(err)
	}
	store.Sort(rounds)
	return rounds
}

var copyPath = regexp.MustCompile(`/[^\s"']*/parecer-copy-[0-9a-f]+-[0-9]+`)

// inCopy is a path in the disposable copy, which every client names in its request.
func inCopy(r fakemodel.Request, file string) string {
	return filepath.Join(copyPath.FindString(r.Text), file)
}

func TestAReviewIsStoredUnedited(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		var p *project
		p = newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			if r.Step == 0 {
				return fakemodel.Answer{Calls: []fakemodel.Call{p.Read(inCopy(r, "prices.js"))}}
			}
			return fakemodel.Answer{Text: skipped}
		})
		p.write("prices.js", "const apple = 4711\n")
		// More than a command line can carry.
		p.change(cart + strings.Repeat("// a line that makes the prompt long\n", 4000) + "// the last line\n")

		p.contains("the review", p.exits(1, "parecer", "review").both, "the total skips the first item")

		first := p.firstRequest()
		p.contains("the first request", first.Text, cart, "// the last line")
		if first.Has("const apple") || !p.sent("const apple = 4711") {
			t.Error("an unchanged file should reach the model by the reviewer's own read, and only so")
		}
		if dir := inCopy(first, ""); dir == "" || exists(dir) {
			t.Errorf("the copy %q should have been named and then removed", dir)
		}
		rounds := p.rounds()
		if len(rounds) != 1 || len(rounds[0].Replies) != 1 {
			t.Fatalf("want one round with one reply: %+v", rounds)
		}
		reply := rounds[0].Replies[0]
		if strings.TrimSpace(reply.Text) != strings.TrimSpace(skipped) || reply.Backend != c.id() {
			t.Errorf("stored %+v", reply)
		}
		if reply.Family != families[c] || reply.InputTokens == 0 {
			t.Errorf("family %q, %d input tokens", reply.Family, reply.InputTokens)
		}
	})
}

// The other clients serve many families, and the scripted model's name tells none.
var families = map[client]string{claude: "anthropic", codex: "openai"}

func TestAnAgentGetsAReviewFromItsOwnTool(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say(skipped))
		p.change(cart)

		command := "parecer review"
		if c == copilot { // it hides its provider from the commands that it runs
			p.play(p.NewConversation([]fakemodel.Call{p.Shell(command)}), c.trusting()...)
			if !p.sent("the code might go to GitHub") {
				t.Error("the review did not stop for want of the provider")
			}
			command = "COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL=" + p.Model.URL + "/v1 " + command
		}
		p.play(p.NewConversation([]fakemodel.Call{p.Shell(command)}), c.trusting()...)
		if !p.sent("the total skips the first item") {
			t.Error("the agent was not shown the finding")
		}
		if rounds := p.rounds(); len(rounds) != 1 || rounds[0].Author != families[c] {
			t.Errorf("want one round, by an author of the family %q: %+v", families[c], rounds)
		}
	})
}

func TestAPanelRunsSideBySideInANewHome(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			return asData(r, `{"verdict": "approve", "findings": []}`)
		})
		p.replace(".agents/config.toml", `change = ["conformance-reviewer", "code-reviewer"]`,
			`change = ["logic", "security", "tests", "types", "side-effects", "general"]`)
		p.change(cart)

		p.ok("parecer", "review")
		if rounds := p.rounds(); len(rounds) != 1 || len(rounds[0].Replies) != 6 || len(p.Model.Requests()) != 6 {
			t.Errorf("want six replies for six requests, and %d were sent: %+v", len(p.Model.Requests()), rounds)
		}
	})
}
