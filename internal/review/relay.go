package review

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"parecer/internal/backend"
	"parecer/internal/branch"
	"parecer/internal/disk"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/tool"
)

const (
	// maxRelayed is the size limit of a prompt that a person or a subagent carries, in bytes.
	maxRelayed  = 1 << 20
	pendingFile = "round.json"
)

// Prompt is a question written to a file, for someone else to put to a model.
type Prompt struct {
	Role string `json:"role"`
	File string `json:"file"`
}

// pending is a prepared round that waits for its replies.
type pending struct {
	Kind     record.Kind
	Tasks    []string
	Staged   bool
	Prepared time.Time
	Round    record.Round
	Prompts  []Prompt
}

func relayDir(p *branch.Project) string { return filepath.Join(p.Repo.StateDir(), "prompts") }

// Prepare does all of a round but the calls: it writes each reviewer's prompt to a file.
func Prepare(ctx context.Context, req Request, ob Observer) (Outcome, error) {
	return attempt(ctx, req, ob, func(j *job) (Outcome, error) {
		roles, err := j.roles()
		if err != nil {
			return Outcome{}, err
		}
		if j.round.Author, err = j.author(ctx); err != nil {
			return Outcome{}, err
		}
		if err := j.runTests(ctx); err != nil {
			return Outcome{}, err
		}
		sections, err := j.sections(ctx)
		if err != nil {
			return Outcome{}, err
		}
		l := j.lay(sections, roles, maxRelayed)
		if len(l.chunks) != 1 {
			return Outcome{}, j.tooLarge(ctx, msg.Usage(msg.ReviewTooLarge(maxRelayed>>20)), j.scope)
		}
		j.noteCut(l.cut)
		return j.writePrompts(roles, l)
	})
}

func (j *job) writePrompts(roles []role, l *layout) (Outcome, error) {
	dir := relayDir(j.State.Project)
	disk.Discard(dir)
	waiting := pending{Kind: j.Kind, Tasks: j.Tasks, Staged: j.State.Source == branch.Staged, Prepared: time.Now(), Round: j.round}
	for _, r := range roles {
		if err := writeState(dir, r.name+".md", []byte(l.prompt(r, 0, false))); err != nil {
			return Outcome{}, err
		}
		waiting.Prompts = append(waiting.Prompts, Prompt{r.name, filepath.Join(dir, r.name+".md")})
	}
	data, err := json.Marshal(waiting)
	if err != nil {
		return Outcome{}, err
	}
	if err := writeState(dir, pendingFile, data); err != nil {
		return Outcome{}, err
	}
	return Outcome{Result: Waiting, Round: record.Round{Subject: j.round.Subject}, Awaited: waiting.Prompts}, nil
}

// Relayed is a reply that someone brings back.
type Relayed struct {
	Role string
	By   string // the model or tool that wrote it, as the user says
	Text io.Reader
}

// Record takes one reply to the prepared round, and stores the round once all are in.
func Record(ctx context.Context, p *branch.Project, relayed Relayed, ob Observer) (Outcome, error) {
	j, waiting, err := resume(ctx, p, relayed.Role, ob)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	return j.conclude(ctx, waiting.Prepared, func() (Outcome, error) { return j.record(ctx, waiting, relayed) })
}

// resume picks the prepared round up, if the content is still what its prompts show.
func resume(ctx context.Context, p *branch.Project, roleName string, ob Observer) (*job, pending, error) {
	var waiting pending
	if err := mayRelay(p, roleName); err != nil {
		return nil, waiting, err
	}
	data, err := os.ReadFile(filepath.Join(relayDir(p), pendingFile))
	if err != nil || json.Unmarshal(data, &waiting) != nil {
		return nil, waiting, msg.Usage(msg.ReviewNotPrepared())
	}
	var roles []string
	for _, prompt := range waiting.Prompts {
		roles = append(roles, prompt.Role)
	}
	if !slices.Contains(roles, roleName) {
		return nil, waiting, msg.Usage(msg.ReviewRoleNotAsked(roleName, strings.Join(roles, ", ")))
	}
	view, err := p.Uncommitted(ctx, waiting.Staged)
	if err != nil {
		return nil, waiting, err
	}
	j, err := begin(ctx, Request{State: view, Kind: waiting.Kind, Tasks: waiting.Tasks}, ob)
	if err != nil {
		return nil, waiting, err
	}
	now, then := j.round, waiting.Round
	if now.Fingerprint != then.Fingerprint || now.Spec != then.Spec || now.Inputs != then.Inputs || now.Branch != then.Branch {
		j.unlock()
		return nil, waiting, msg.Usage(msg.ReviewChangedSince(j.Command()))
	}
	j.round = then
	return j, waiting, nil
}

// mayRelay keeps an agent from answering for a back end that parecer could call itself.
func mayRelay(p *branch.Project, roleName string) error {
	for _, name := range p.Config.Review.Backends {
		b, err := backend.New(name, p.Config.Backends[name], p.Repo.Root)
		if err != nil {
			return err
		}
		if b.Installed() {
			return branch.RequirePerson("parecer review --record " + roleName)
		}
	}
	return nil
}

func (j *job) record(ctx context.Context, waiting pending, relayed Relayed) (Outcome, error) {
	// The first readable reply stands: there is no shopping for a better one.
	key := func(name string) string { return j.replyKey(role{name: name}, string(record.Relayed)) }
	if _, kept := j.keptReply(key(relayed.Role)); kept {
		j.ob.Warn(msg.ReviewAlreadyRecorded(relayed.Role))
	} else if reply, err := j.readRelayed(relayed); err != nil {
		return Outcome{}, err
	} else if err := j.saveReply(key(relayed.Role), reply); err != nil {
		return Outcome{}, err
	}

	awaited := slices.DeleteFunc(waiting.Prompts, func(prompt Prompt) bool {
		reply, kept := j.keptReply(key(prompt.Role))
		if kept {
			j.round.Replies = append(j.round.Replies, reply)
		}
		return kept
	})
	if len(awaited) > 0 {
		return Outcome{Result: Waiting, Round: record.Round{Subject: j.round.Subject}, Awaited: awaited}, nil
	}
	outcome, err := j.finish(ctx)
	if err == nil {
		disk.Discard(relayDir(j.State.Project))
	}
	return outcome, err
}

func (j *job) readRelayed(relayed Relayed) (record.Reply, error) {
	caller, _ := tool.Calling(os.Getenv)
	reply := record.Reply{Role: relayed.Role, Backend: cmp.Or(relayed.By, caller.Backend, string(record.Relayed)), Model: relayed.By, Via: record.Relayed}
	// An agent's subagent is of the agent's family, whatever the agent says.
	reply.Family = cmp.Or(caller.Family, tool.FamilyOf(relayed.By))

	data, err := io.ReadAll(io.LimitReader(relayed.Text, backend.MaxReply+1))
	if err != nil {
		return reply, err
	}
	if len(data) > backend.MaxReply {
		return reply, msg.Usage(msg.ReviewReplyTooLarge(backend.MaxReply >> 20))
	}
	if !accept(&reply, disk.Decode(data), j.State.Repo.Root) {
		j.round.Failures = []record.Failure{{Role: reply.Role, Backend: reply.Backend, Class: record.Unreadable}}
		return reply, msg.Fail(msg.ExitUnreadable, msg.ReviewRelayedUnreadable(relayed.Role))
	}
	return reply, nil
}
