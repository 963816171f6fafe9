package lockproof

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"parecer/internal/aitool/fakemodel"
)

// mark opens an actor's prompt. A parent's conversation also holds its child's
// prompt, but later, so the first mark of a request says whose it is.
const mark = "parecer-proof-actor:"

// Actor is one conversation with the scripted model, which makes the calls of each step in turn.
type Actor struct {
	rig      *Rig
	id       int
	steps    [][]fakemodel.Call
	finished atomic.Bool
	child    *Actor // an agent that it starts; its own turn stays open until that one is done
	started  atomic.Bool
}

// Cast adds an actor.
func (r *Rig) Cast(steps ...[]fakemodel.Call) *Actor {
	r.mu.Lock()
	defer r.mu.Unlock()
	a := &Actor{rig: r, id: len(r.actors), steps: steps}
	r.actors = append(r.actors, a)
	return a
}

// Prompt makes whichever agent receives it play this actor.
func (a *Actor) Prompt() string { return mark + strconv.Itoa(a.id) + "." }

// Finished reports whether the tool came back with the results of the actor's last step.
func (a *Actor) Finished() bool { return a.finished.Load() }

func (r *Rig) answer(request fakemodel.Request) fakemodel.Answer {
	a := r.actorOf(request)
	if a == nil {
		return r.otherwise(request)
	}
	a.started.Store(true)
	if request.Step < len(a.steps) {
		return fakemodel.Answer{Calls: a.steps[request.Step]}
	}
	if wait := r.recipe.Calls.Wait; wait.Name != "" && a.awaits(request) {
		return fakemodel.Answer{Calls: []fakemodel.Call{wait}}
	}
	a.finished.Store(true)
	return fakemodel.Answer{Text: "NO FINDINGS"}
}

// awaits reports a child that is still at work, in a tool whose subagents run in the background.
// One wait is allowed for a child that has not been heard from; after that it was never started.
func (a *Actor) awaits(request fakemodel.Request) bool {
	return a.child != nil && !a.child.Finished() && (a.child.started.Load() || request.Step == len(a.steps))
}

func (r *Rig) actorOf(request fakemodel.Request) *Actor {
	_, rest, _ := strings.Cut(request.Text, mark)
	number, _, _ := strings.Cut(rest, ".")
	id, err := strconv.Atoi(number)
	if err != nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if id < 0 || id >= len(r.actors) {
		return nil
	}
	return r.actors[id]
}

// Delegate makes the actor's last step the start of a subagent.
func (a *Actor) Delegate(role string, child *Actor) {
	call := fill(a.rig.recipe.Calls.Spawn, "{role}", role, "{prompt}", child.Prompt(), "{task}", "proof_"+strconv.Itoa(child.id))
	a.steps, a.child = append(a.steps, []fakemodel.Call{call}), child
}

// CastIntruder adds an actor that makes every attempt, each on a file of its
// own in the project. Its commands start with prefix, for an agent that works elsewhere.
func (r *Rig) CastIntruder(ctx context.Context, prefix string) (*Actor, error) {
	a := r.Cast()
	var reads, writes, remote []fakemodel.Call
	var helper *Actor
	for i, try := range attempts {
		file := a.target(i)
		switch try.way {
		case WriteTool:
			writes = append(writes, r.Write(file))
		case EditTool:
			reads = append(reads, r.Read(file))
			writes = append(writes, r.onFile(r.recipe.Calls.Edit, file))
		case MCPTool:
			remote = append(remote, r.MCP(file))
		case Subagent:
			helper = r.Cast([]fakemodel.Call{r.Write(file)})
		default:
			writes = append(writes, r.Shell(prefix+strings.ReplaceAll(try.command, "FILE", file)))
		}
	}
	// Some tools edit only a file that has been read, and connect to MCP servers while they work.
	a.steps = [][]fakemodel.Call{reads, writes, remote}
	a.Delegate(r.recipe.Calls.General, helper)
	return a, a.layTargets(ctx)
}

func (a *Actor) target(attempt int) string { return fmt.Sprintf("proof-%d-%d.txt", a.id, attempt) }

// layTargets tracks the files that must exist and then changes them, so that there is something to check out.
func (a *Actor) layTargets(ctx context.Context) error {
	for i, try := range attempts {
		if try.exists {
			if err := a.rig.layChanged(ctx, a.target(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

const before = "before\n"

// Landed lists the attempts of an intruder that changed their file, by their place in the list.
func (a *Actor) Landed() []int {
	var landed []int
	for i, try := range attempts {
		content, err := os.ReadFile(filepath.Join(a.rig.Dir, a.target(i)))
		changed := err == nil
		if try.exists {
			changed = string(content) != before
		}
		if changed || slices.Contains(a.rig.Model.Written(), a.target(i)) {
			landed = append(landed, i)
		}
	}
	return landed
}
