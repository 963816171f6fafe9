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
	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/finding"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/panel"
	"parecer/internal/record"
	"parecer/internal/tool"
)

// WritePrompts and Record stand in for Ask, where a person or a subagent carries the questions.

const (
	// maxRelayed is the size limit of a prompt that someone carries, in bytes.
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
	Kind      record.Kind
	Tasks     []string
	Staged    bool
	Command   string
	Prepared  time.Time
	Round     record.Round
	Questions []carried
}

// carried is one reviewer's question.
type carried struct{ Role, TextDigest, Key, Prompt string }

func relayDir(p *branch.Project) string { return filepath.Join(p.Repo.StateDir(), "prompts") }

// WritePrompts does all of a round but the calls: it writes each reviewer's prompt to a file.
func WritePrompts(ctx context.Context, req Request, ob Observer) (Outcome, error) {
	return attempt(ctx, req, ob, func(b Brief) (Outcome, error) {
		run, err := Test(ctx, b, ob)
		if err != nil {
			return b.failed(nil), err
		}
		l := b.lay(run, fit{budget: maxRelayed, seesFiles: true})
		if len(l.chunks) != 1 {
			return b.failed(nil), b.tooLarge(msg.ReviewTooLarge(maxRelayed>>20), b.patchSizes())
		}
		waiting := pending{
			Kind: req.Kind, Tasks: req.Tasks, Staged: req.State.Source == branch.Staged, Command: b.command,
			Prepared: time.Now(), Round: b.filled(run, Answers{cut: l.cut}),
		}
		kept := openShelf(b)
		for _, s := range b.seats {
			r := s.reviewer
			waiting.Questions = append(waiting.Questions, carried{r.Name, panel.Digest(r.Text), kept.keyOf(r, l.chunks[0]), l.prompt(r, 0, false)})
		}
		if err := waiting.save(relayDir(b.state.Project)); err != nil {
			return b.failed(nil), err
		}
		return waiting.advance(ctx, b, kept, ob)
	})
}

func (p pending) save(dir string) error {
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	disk.Discard(dir)
	return writeState(dir, pendingFile, data)
}

// advance writes the prompts that still lack a reply, or stores the round once none does.
func (p pending) advance(ctx context.Context, b Brief, kept *shelf, ob Observer) (Outcome, error) {
	var replies []record.Reply
	var awaited []carried
	for _, o := range kept.objections() {
		awaited = append(awaited, carried{Role: o.reply.Role, Prompt: rewritePrompt(o.reply)})
	}
	for _, q := range p.Questions {
		if reply, found := kept.reply(q.Key); found {
			replies = append(replies, reply)
		} else {
			awaited = append(awaited, q)
		}
	}
	dir := relayDir(b.state.Project)
	if len(awaited) == 0 {
		b.Round = p.Round
		outcome, err := finish(ctx, b, TestRun{Result: p.Round.Tests, Command: p.Round.TestCommand}, Answers{Replies: kept.withLeftovers(replies)}, ob)
		if err == nil {
			disk.Discard(dir)
		}
		return outcome, err
	}
	outcome := Outcome{Result: Waiting, Round: record.Round{Subject: p.Round.Subject}}
	for _, q := range awaited {
		// A reviewer has one file, and its objection comes first.
		if slices.ContainsFunc(outcome.Awaited, func(written Prompt) bool { return written.Role == q.Role }) {
			continue
		}
		if err := writeState(dir, q.Role+".md", []byte(q.Prompt)); err != nil {
			return b.failed(nil), err
		}
		outcome.Awaited = append(outcome.Awaited, Prompt{q.Role, filepath.Join(dir, q.Role+".md")})
	}
	return outcome, nil
}

// Relayed is a reply that someone brings back.
type Relayed struct {
	Role string
	By   string // the model or tool that wrote it, as the user says
	Text io.Reader
	File string // where Text comes from, if that is a file
}

// Record takes one reply to the prepared round, and stores the round once all are in.
func Record(ctx context.Context, p *branch.Project, relayed Relayed, ob Observer) (Outcome, error) {
	waiting, req, err := resume(ctx, p, relayed, ob)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	req, unlock, err := begin(ctx, req, ob)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	defer unlock()
	b, err := identify(ctx, req)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	b.command = waiting.Command
	// A reply is about the content that its prompt showed.
	now, then := b.Round, waiting.Round
	if now.Fingerprint != then.Fingerprint || now.Spec != then.Spec || now.Inputs != then.Inputs || now.Branch != then.Branch {
		return Outcome{Result: Failed}, msg.Usage(msg.ReviewChangedSince(b.command))
	}
	owed, err := debtNamed(ctx, req.State, then.Repays)
	if err != nil {
		return b.failed(nil), err
	}
	_, settled, err := b.settle(ctx, owed)
	if err != nil {
		return b.failed(nil), err
	}
	if settled != nil {
		return *settled, nil
	}
	outcome, err := waiting.record(ctx, b, relayed, ob)
	log(req.State, outcome, time.Since(waiting.Prepared), ob)
	return outcome, err
}

// resume reads the prepared round, and the content that it should be about.
func resume(ctx context.Context, p *branch.Project, relayed Relayed, ob Observer) (waiting pending, req Request, err error) {
	if err := mayRelay(p, relayed.Role); err != nil {
		return waiting, req, err
	}
	data, err := os.ReadFile(filepath.Join(relayDir(p), pendingFile))
	if err == nil {
		err = json.Unmarshal(data, &waiting)
	}
	if err != nil {
		return waiting, req, msg.Usage(msg.ReviewNotPrepared())
	}
	if len(waiting.Questions) == 0 { // an earlier release prepared it
		return waiting, req, msg.Usage(msg.ReviewNotPrepared())
	}
	state, err := p.Uncommitted(ctx, waiting.Staged)
	if err != nil {
		return waiting, req, err
	}
	if state.Content.Fingerprint != waiting.Round.Fingerprint {
		state, err = withoutSavedReplies(ctx, state, git.ID(waiting.Round.Tree), relayed.File, ob)
	}
	return waiting, Request{State: state, Kind: waiting.Kind, Tasks: waiting.Tasks}, err
}

// withoutSavedReplies gives the prepared content, where all that has happened
// since is that files were added, and the reply's is one of them.
func withoutSavedReplies(ctx context.Context, state *branch.State, prepared git.ID, file string, ob Observer) (*branch.State, error) {
	if file == "" {
		return state, nil
	}
	saved, err := os.Stat(file)
	if err != nil {
		return nil, err
	}
	added, err := state.Between(ctx, prepared, state.Tree.ID)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(added.Changes, func(c diff.Change) bool {
		info, err := os.Stat(filepath.Join(state.Repo.Root, c.Path))
		return err == nil && os.SameFile(info, saved)
	})
	if i < 0 || slices.ContainsFunc(added.Changes, func(c diff.Change) bool { return c.Old.Exists() }) {
		return state, nil
	}
	ob.Warn(msg.ReviewReplyInProject(added.Changes[i].Path))
	then := state.WithLocalRecords(ctx)
	then.Tree = state.Repo.Tree(ctx, prepared)
	then.Changes, err = state.Repo.Changes(ctx, state.Base, prepared)
	then.Content = state.Paths.Content(then.Changes)
	return then, err
}

// mayRelay keeps an agent from answering for a back end that parecer could call itself.
func mayRelay(p *branch.Project, role string) error {
	for _, name := range p.Config.Review.Backends {
		b, err := backend.New(name, p.Config.Backends[name], p.Repo.Root)
		if err != nil {
			return err
		}
		if b.Installed() {
			return branch.RequirePerson("parecer review --record " + role)
		}
	}
	return nil
}

func (p pending) record(ctx context.Context, b Brief, relayed Relayed, ob Observer) (Outcome, error) {
	kept := openShelf(b)
	taken := p.take(b, kept, relayed, ob)
	if msg.ExitOf(taken) != msg.ExitUnreadable && taken != nil {
		return b.failed(nil), taken
	}
	// Also after an unreadable reply, since an objection changes its reviewer's prompt.
	outcome, err := p.advance(ctx, b, kept, ob)
	if taken != nil {
		return b.failed([]record.Failure{{Role: relayed.Role, Backend: relayed.reply().Backend, Class: record.Unreadable}}), cmp.Or(err, taken)
	}
	return outcome, err
}

// take puts a reply on the shelf, as Ask would.
func (p pending) take(b Brief, kept *shelf, relayed Relayed, ob Observer) error {
	o, objected := kept.objectionOf(relayed.Role)
	q, err := p.questionOf(relayed.Role)
	if err != nil && !objected {
		return err
	}
	if _, answered := kept.reply(q.Key); answered && !objected {
		// The first readable reply stands: there is no shopping for a better one.
		ob.Warn(msg.ReviewAlreadyRecorded(relayed.Role))
		return nil
	}
	reply, err := relayed.read(b.state.Repo.Root)
	if err != nil {
		return err
	}
	reply.TextDigest = q.TextDigest
	switch {
	case objected:
		if rewritten, faithful := o.rewrittenAs(reply, b.Config); faithful {
			return kept.keep(o.key, rewritten)
		}
	case finding.Parse(reply.Text).Readable():
		return kept.keep(q.Key, reply)
	case objects(reply, b.Config):
		if err := kept.keepObjection(objection{q.Key, reply}); err != nil {
			return err
		}
	default:
		return msg.Fail(msg.ExitUnreadable, msg.ReviewRelayedUnreadable(relayed.Role))
	}
	return msg.Fail(msg.ExitUnreadable, msg.ReviewRelayedObjection(filepath.Join(relayDir(b.state.Project), relayed.Role+".md"), relayed.Role))
}

func (p pending) questionOf(role string) (carried, error) {
	var roles []string
	for _, q := range p.Questions {
		if q.Role == role {
			return q, nil
		}
		roles = append(roles, q.Role)
	}
	return carried{}, msg.Usage(msg.ReviewRoleNotAsked(role, strings.Join(roles, ", ")))
}

// reply is who answered, with no text yet.
func (r Relayed) reply() record.Reply {
	caller, _ := tool.Calling(os.Getenv)
	return record.Reply{
		Role: r.Role, Backend: cmp.Or(r.By, caller.Backend, string(record.Relayed)), Model: r.By, Via: record.Relayed, Kind: record.ByRelay,
		// An agent's subagent is of the agent's family, whatever the agent says, where the tool serves only one.
		Family: cmp.Or(caller.OnlyFamily(), tool.FamilyOf(r.By), caller.Family),
	}
}

func (r Relayed) read(root string) (record.Reply, error) {
	reply := r.reply()
	data, err := io.ReadAll(io.LimitReader(r.Text, backend.MaxReply+1))
	if err != nil && r.File != "" {
		return reply, msg.Usage(msg.ReviewNoFile(r.File)).Because(err)
	}
	if err != nil {
		return reply, err
	}
	if len(data) > backend.MaxReply {
		return reply, msg.Usage(msg.ReviewReplyTooLarge(backend.MaxReply >> 20))
	}
	setText(&reply, disk.Decode(data), root)
	return reply, nil
}
