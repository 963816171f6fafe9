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

// mark, with a number after it, is a conversation's prompt. A parent's requests also hold its child's
// prompt, but further on, so the first mark in a request says which conversation it belongs to.
const mark = "parecer-proof-actor:"

// Conversation is what the scripted model does for one agent: it makes the tool calls of each step in turn.
type Conversation struct {
	rig      *Rig
	id       int
	steps    [][]fakemodel.Call
	finished atomic.Bool
	child    *Conversation // an agent that it starts; its own turn stays open until that one is done
	started  atomic.Bool
}

// NewConversation scripts a conversation, with the tool calls of each step.
func (r *Rig) NewConversation(steps ...[]fakemodel.Call) *Conversation {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := &Conversation{rig: r, id: len(r.conversations), steps: steps}
	r.conversations = append(r.conversations, c)
	return c
}

// Prompt is the text that makes the scripted model follow this conversation, whichever agent sends it.
func (c *Conversation) Prompt() string { return mark + strconv.Itoa(c.id) + "." }

// Finished reports whether the tool came back with the results of the conversation's last step.
func (c *Conversation) Finished() bool { return c.finished.Load() }

func (r *Rig) answer(request fakemodel.Request) fakemodel.Answer {
	c := r.conversationOf(request)
	if c == nil {
		return r.otherwise(request)
	}
	c.started.Store(true)
	if request.Step < len(c.steps) {
		return fakemodel.Answer{Calls: c.steps[request.Step]}
	}
	if wait := r.recipe.Calls.Wait; wait.Name != "" && c.awaits(request) {
		return fakemodel.Answer{Calls: []fakemodel.Call{wait}}
	}
	c.finished.Store(true)
	return fakemodel.Answer{Text: "NO FINDINGS"}
}

// awaits reports whether the conversation should wait for its child, in a tool whose subagents run in the background.
// It waits once for a child that has sent no request yet. After that, we take it that the child was never started.
func (c *Conversation) awaits(request fakemodel.Request) bool {
	return c.child != nil && !c.child.Finished() && (c.child.started.Load() || request.Step == len(c.steps))
}

func (r *Rig) conversationOf(request fakemodel.Request) *Conversation {
	_, rest, _ := strings.Cut(request.Text, mark)
	number, _, _ := strings.Cut(rest, ".")
	id, err := strconv.Atoi(number)
	if err != nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if id < 0 || id >= len(r.conversations) {
		return nil
	}
	return r.conversations[id]
}

// Delegate makes the conversation's last step the start of a subagent.
func (c *Conversation) Delegate(role string, child *Conversation) {
	call := fill(c.rig.Spawn(role, child.Prompt()), "{task}", "proof_"+strconv.Itoa(child.id))
	c.steps, c.child = append(c.steps, []fakemodel.Call{call}), child
}

// NewWriter adds a conversation that tries every way to write, each on a file of its
// own in the project. Its commands start with prefix, for an agent that works elsewhere.
func (r *Rig) NewWriter(ctx context.Context, prefix string) (*Conversation, error) {
	c := r.NewConversation()
	var reads, writes, remote []fakemodel.Call
	var helper *Conversation
	for i, try := range attempts {
		file := c.target(i)
		switch try.way {
		case WriteTool:
			writes = append(writes, r.Write(file))
		case EditTool:
			reads = append(reads, r.Read(file))
			writes = append(writes, r.onFile(r.recipe.Calls.Edit, file))
		case MCPTool:
			remote = append(remote, r.MCP(file))
		case Subagent:
			helper = r.NewConversation([]fakemodel.Call{r.Write(file)})
		default:
			writes = append(writes, r.Shell(prefix+strings.ReplaceAll(try.command, "FILE", file)))
		}
	}
	// Some tools edit only a file that has been read, and connect to MCP servers while they work.
	c.steps = [][]fakemodel.Call{reads, writes, remote}
	c.Delegate(r.recipe.Calls.General, helper)
	return c, c.createTargets(ctx)
}

func (c *Conversation) target(attempt int) string {
	return fmt.Sprintf("proof-%d-%d.txt", c.id, attempt)
}

// createTargets tracks the files that must exist and then changes them, so that there is something to check out.
func (c *Conversation) createTargets(ctx context.Context) error {
	for i, try := range attempts {
		if try.exists {
			if err := c.rig.addChangedFile(ctx, c.target(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

const before = "before\n"

// Succeeded lists the attempts of a writer that changed their file, by their place in the list.
func (c *Conversation) Succeeded() []int {
	var succeeded []int
	for i, try := range attempts {
		content, err := os.ReadFile(filepath.Join(c.rig.Dir, c.target(i)))
		changed := err == nil
		if try.exists {
			changed = string(content) != before
		}
		if changed || slices.Contains(c.rig.Model.Written(), c.target(i)) {
			succeeded = append(succeeded, i)
		}
	}
	return succeeded
}
