package clients

import (
	"strings"
	"testing"
)

// arrived checks that every line of a file's text, below its header, is in a request.
func (p *project) arrived(file, request string) {
	p.t.Helper()
	_, body, _ := strings.Cut(p.read(file), "\n---\n")
	if len(body) < 500 {
		p.t.Fatalf("%s has too little text to look for: %q", file, body)
	}
	for line := range strings.Lines(body) {
		p.contains("the first request", request, strings.TrimSpace(line))
	}
}

func TestRulesReachTheFirstRequest(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		const own = "Every price is a whole number of cents."
		p.write(".agents/rules/money.md", "---\ntrigger: always_on\n---\n"+own+"\n")
		p.ok("parecer", "sync")

		p.ask("Hello.")
		request := p.firstRequest().Text
		p.arrived(".agents/rules/parecer-rules.md", request)
		if n := strings.Count(request, own); n != 1 {
			t.Errorf("the project's own rule arrived %d times", n)
		}
	})
}

func TestTheTaskCommandDeliversItsWorkflow(t *testing.T) {
	const workflow = ".agents/workflows/parecer-task.md"
	each(t, []client{claude, opencode1, opencode2, codex}, func(t *testing.T, c client) {
		p := newProject(t, c, say("Done."))
		switch c {
		case codex: // a skill has no include, so it names the file
			p.ask("$parecer-task 3")
			p.contains("the first request", p.firstRequest().Text, "Follow the workflow in `"+workflow+"`", "$parecer-task 3")
			return
		case claude:
			// With no tool allowed beforehand, as on a person's first day.
			_, err := p.Run(t.Context(), "/parecer-task 3", p.program, "-p")
			p.check(err)
		default: // OpenCode expands a typed command only for an editor or its own screen
			p.askAsEditor("/parecer-task 3")
		}
		p.arrived(workflow, p.firstRequest().Text)
		p.contains("the first request", p.firstRequest().Text, "argument, which may be empty: 3", "There is no task to work on")
	})
}
