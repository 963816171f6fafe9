package clients

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"

	"parecer/internal/aitool/fakemodel"
	"parecer/internal/setup/builtin"
)

// costOfATask scripts one task with a fix round and both lessons, and counts every request that it takes.
//
// The scripted model wastes nothing, and knows nothing that it was not sent: an agent whose prompt lacks its role or
// the task's criterion spends a request on reading each.
type costOfATask struct {
	*project
	mu          sync.Mutex
	coordinator []turn // its answers that are still to come
	builds      int    // the implementers started so far
	counts      map[string]int
	send        func(prompt string, done func() bool)
}

// turn is one answer of the coordinator.
type turn func(fakemodel.Request) fakemodel.Answer

func calls(all ...fakemodel.Call) fakemodel.Answer { return fakemodel.Answer{Calls: all} }

func (c *costOfATask) answer(r fakemodel.Request) fakemodel.Answer {
	c.mu.Lock()
	defer c.mu.Unlock()
	who, answer := "coordinator", fakemodel.Answer{Text: "Done."}
	switch {
	case r.Model == "free" && r.Has("# This lesson"):
		who, answer.Text = "lessons", "A total is a sum."
	case r.Model == "free":
		who, answer = "reviews", findsTheSlice(r)
	case !offersTools(r):
		who = "title"
	case r.Has("`.agents/agents/implementer.md`"):
		who, answer = "implementer", c.implement(r)
	case r.Has("`.agents/agents/tutor.md`"):
		who, answer = "lessons", c.teach(r)
	case len(c.coordinator) > 0:
		answer, c.coordinator = c.coordinator[0](r), c.coordinator[1:]
	}
	c.counts[who]++
	return answer
}

// unread gives the reading that an agent still has to do, and how many requests it has spent on such reading.
func (c *costOfATask) unread(r fakemodel.Request, role, roleSays string, needsSpec bool) (next []fakemodel.Call, spent int) {
	prompt, _, _ := strings.Cut(r.Text, "call_step0_0")
	var reads [][]fakemodel.Call
	if !strings.Contains(prompt, roleSays) {
		reads = append(reads, []fakemodel.Call{c.Read(".agents/agents/" + role + ".md")})
	}
	if needsSpec && !strings.Contains(prompt, "The total covers every item") {
		reads = append(reads, []fakemodel.Call{c.Read("specs/7-cart/spec.md"), c.Read("specs/7-cart/plan.md")})
	}
	if r.Step < len(reads) {
		return reads[r.Step], 0
	}
	return nil, len(reads)
}

// implement spends five requests of its own: the test, its run, the code, its run, and the report.
func (c *costOfATask) implement(r fakemodel.Request) fakemodel.Answer {
	next, spent := c.unread(r, "implementer", "You build exactly one task", true)
	if next != nil {
		return calls(next...)
	}
	code := cart
	if c.builds > 1 {
		code = fixedCart
	}
	own := []string{"echo '// AC1' >>cart.test.js", "test -f cart.test.js", "printf '%s' '" + code + "' >cart.js", "test -f cart.js"}
	if step := r.Step - spent; step < len(own) {
		return calls(c.Shell(own[step]))
	}
	return fakemodel.Answer{Text: "Built."}
}

func (c *costOfATask) teach(r fakemodel.Request) fakemodel.Answer {
	if next, _ := c.unread(r, "tutor", "You help the person understand", r.Has("the lesson before")); next != nil {
		return calls(next...)
	}
	return fakemodel.Answer{Text: "A total is a sum."}
}

// run is a turn that runs a command. The coordinator must have been told to, by the words of told.
func (c *costOfATask) run(command, told string) turn {
	return func(r fakemodel.Request) fakemodel.Answer {
		if !r.Has(told) {
			c.t.Errorf("nothing told the coordinator %q", told)
		}
		return calls(c.Shell(command))
	}
}

// show is the turn that ends an answer, by showing the person something that the coordinator must have been given.
func (c *costOfATask) show(what string) turn {
	return func(r fakemodel.Request) fakemodel.Answer {
		if !r.Has(what) {
			c.t.Errorf("the coordinator was not given %q:\n%s", what, r.Text[max(0, len(r.Text)-3000):])
		}
		return fakemodel.Answer{Text: "Here it is."}
	}
}

// build starts an implementer with the latest brief that the coordinator was given, or else with paths to read.
func (c *costOfATask) build(r fakemodel.Request) fakemodel.Answer {
	prompt := "Do task 1 of specs/7-cart/plan.md."
	if start := strings.LastIndex(r.Text, "<brief>\n"); start >= 0 {
		prompt, _, _ = strings.Cut(r.Text[start+len("<brief>\n"):], "</brief>")
		if c.builds > 0 && !strings.Contains(prompt, "the total skips the first item") {
			c.t.Errorf("the second brief lacks the finding:\n%s", prompt)
		}
	}
	c.builds++
	return calls(c.Spawn("implementer", prompt))
}

func (c *costOfATask) tutor(prompt string) turn {
	return func(fakemodel.Request) fakemodel.Answer { return calls(c.Spawn("tutor", prompt)) }
}

// types has the person type a prompt into the one session, and waits for the coordinator's turns.
func (c *costOfATask) types(prompt string, turns ...turn) {
	c.t.Helper()
	c.mu.Lock()
	c.coordinator = turns
	isFirst := c.counts["coordinator"] == 0
	c.mu.Unlock()
	done := func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return len(c.coordinator) == 0
	}
	switch {
	case c.client != claude:
		c.send(prompt, done)
	case isFirst:
		c.ask(prompt)
	default:
		c.ask(prompt, "--continue")
	}
	if !done() {
		c.t.Fatalf("after %q the coordinator stopped early", prompt)
	}
}

func newCostOfATask(t *testing.T, tool client, earlierWorkflow bool) *costOfATask {
	c := &costOfATask{counts: map[string]int{}}
	c.project = newProject(t, tool, c.answer)
	c.write(".agents/config.local.toml", fmt.Sprintf("[review]\nbackends = [\"free\"]\n[backends.free]\nbase_url = %q\nmodel = \"free\"\n", c.Model.URL+"/v1"))
	texts, err := builtin.EveryText("parecer")
	c.check(err)
	for _, text := range texts {
		if earlierWorkflow && strings.Contains(string(text.Content), "With no argument, N is `plan.next`") {
			c.write(text.Path, string(text.Content))
		}
	}
	c.ok("parecer", "sync")
	c.commit("Set up parecer")
	c.ok("parecer", "spec", "new", "7", "Cart")
	c.write("specs/7-cart/spec.md", spec)
	c.ok("parecer", "spec", "approve")
	c.write("specs/7-cart/plan.md", plan)
	c.commit("Plan the cart")
	if tool != claude {
		c.send = c.openEditor()
	}
	return c
}

// expect checks that the task is committed, and what it cost besides the request that names an OpenCode session.
func (c *costOfATask) expect(most int, want map[string]int) {
	c.t.Helper()
	c.contains("the commit", c.ok("git", "show", "HEAD:cart.js", "HEAD:specs/7-cart/plan.md").stdout, fixedCart, "[x] Task 1")
	c.mu.Lock()
	defer c.mu.Unlock()
	total := len(c.Model.Requests())
	c.t.Logf("%d requests: %v", total, c.counts)
	delete(c.counts, "title")
	if total > most || !maps.Equal(c.counts, want) {
		c.t.Errorf("want at most %d, with %v", most, want)
	}
}

const (
	reviewAndLesson = "parecer review --task 1 && parecer explain after --task 1"
	theFinding      = "the total skips the first item"
	theLesson       = "A total is a sum."
)

var withCommands = []client{claude, opencode1, opencode2}

// The person does what the page's buttons do, by the commands that share their code.
func TestRequestsOfATaskWithThePage(t *testing.T) {
	each(t, withCommands, func(t *testing.T, tool client) {
		c := newCostOfATask(t, tool, false)
		c.ok("parecer", "explain", "before")
		c.types("/parecer-task", c.build, c.run(reviewAndLesson, reviewAndLesson), c.show(theFinding))
		c.ok("parecer", "triage", "accept", "F1")
		c.types("/parecer-task", c.build, c.run(reviewAndLesson, reviewAndLesson), c.show(theLesson))
		c.ok("parecer", "task", "--commit")
		c.expect(22, map[string]int{"coordinator": 6, "implementer": 10, "reviews": 4, "lessons": 2})
	})
}

// The first lesson and the commit go through the chat too, for two more requests each.
func TestRequestsOfATaskInTheChatAlone(t *testing.T) {
	each(t, withCommands, func(t *testing.T, tool client) {
		c := newCostOfATask(t, tool, false)
		const lesson, commit = "parecer explain before --task 1", "parecer task 1 --commit"
		c.types("/parecer-task", c.run(lesson, lesson), c.show(theLesson))
		c.types("Go on.", c.build, c.run(reviewAndLesson, reviewAndLesson), c.show(theFinding))
		c.ok("parecer", "triage", "accept", "F1")
		c.types("/parecer-task", c.build, c.run(reviewAndLesson, reviewAndLesson), c.show(theLesson))
		c.types("Commit.", c.run(commit, commit), c.show("Task 1: the total"))
		c.expect(26, map[string]int{"coordinator": 10, "implementer": 10, "reviews": 4, "lessons": 2})
	})
}

// This is the control: the workflow that the second release wrote, in which the model runs each step.
func TestRequestsOfATaskWithTheEarlierWorkflow(t *testing.T) {
	each(t, withCommands, func(t *testing.T, tool client) {
		c := newCostOfATask(t, tool, true)
		status := c.run("parecer status --json; cat specs/7-cart/plan.md", "parecer status --json")
		review := c.run("parecer review --task 1 --json", "parecer review --task N --json")
		c.types("/parecer-task", status, c.tutor("Give the lesson before task 1."), c.show(theLesson))
		c.types("Go on.", c.build, review, c.show(theFinding))
		c.ok("parecer", "triage", "accept", "F1")
		tick := c.run(`sed -i 's/\[ \] Task 1/[x] Task 1/' specs/7-cart/plan.md; git add -A; git diff --cached`, "Tick task N")
		c.types("I decided.", status, c.build, review, tick, c.tutor("Give the lesson after this diff."), c.show(theLesson))
		c.types("Commit.", c.run("git commit -m 'Task 1: the total'; parecer status", "Make one commit"), c.show("Task 1: the total"))
		c.expect(38, map[string]int{"coordinator": 14, "implementer": 14, "reviews": 4, "lessons": 5})
	})
}
