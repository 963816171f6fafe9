package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/review/prompt"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// A relay is a back end that answers later: WritePrompts writes each prompt to a file, a person or a
// subagent carries it to a model, and Record brings the reply back. The same acceptor takes it as any other.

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
	Questions []question
}

func relayDir(p *branch.Project) string { return filepath.Join(p.Repo.StateDir(), "prompts") }

// WritePrompts does all of a round but the calls: it writes each reviewer's prompt to a file.
func WritePrompts(ctx context.Context, req Request, ob Observer) (Outcome, error) {
	return attempt(ctx, req, ob, func(b Brief) (Outcome, error) {
		run, err := Test(ctx, b, ob)
		if err != nil {
			return b.failed(nil), err
		}
		b.challenged = false // nobody could ask the model that will raise the findings
		l := b.material(run).Fit(prompt.Model{Budget: maxRelayed, SeesFiles: true})
		if len(l.Parts) != 1 {
			return b.failed(nil), b.tooLarge(msg.ReviewTooLarge(maxRelayed>>20), b.patchSizes())
		}
		waiting := pending{
			Kind: req.Kind, Tasks: req.Tasks, Staged: req.State.Source == branch.Staged, Command: b.command,
			Prepared: time.Now(), Round: b.filled(run, Answers{cut: l.Cut}),
		}
		kept := b.keptReplies()
		for _, m := range b.panel {
			waiting.Questions = append(waiting.Questions, kept.question(m.reviewer, l, 0))
		}
		if err := waiting.save(relayDir(b.state.Project)); err != nil {
			return b.failed(nil), err
		}
		return waiting.advance(ctx, b, ob)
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

// errLater is a relay's answer to a prompt that nobody has brought a reply to yet.
var errLater = errors.New("the reply is still to be relayed")

// relay has one reviewer's question answered as far as it can be, with ask as its only model.
func (p pending) relay(ctx context.Context, replies *acceptor, row int, ask func(prompt string) (record.Reply, error)) (record.Reply, error) {
	models := []model{{string(record.Relayed), func(_ context.Context, q question) (record.Reply, error) { return ask(q.Prompt) }}}
	if err := replies.restateWaiting(ctx, restatedByRow(p.roles(), row), models); err != nil {
		return record.Reply{}, err
	}
	return replies.accept(ctx, p.Questions[row], models)
}

func (p pending) roles() []string {
	roles := make([]string, len(p.Questions))
	for i, q := range p.Questions {
		roles[i] = q.Role
	}
	return roles
}

// advance writes the prompts that still lack a reply, or stores the round once none does.
func (p pending) advance(ctx context.Context, b Brief, ob Observer) (Outcome, error) {
	accepted := b.acceptor(ctx)
	dir := relayDir(b.state.Project)
	waiting := Outcome{Result: Waiting, Round: record.Round{Subject: p.Round.Subject}}
	var replies []record.Reply
	for row, q := range p.Questions {
		said, err := p.relay(ctx, accepted, row, func(prompt string) (record.Reply, error) {
			waiting.Awaited = append(waiting.Awaited, Prompt{q.Role, filepath.Join(dir, q.Role+".md")})
			return record.Reply{}, cmp.Or(writeState(dir, q.Role+".md", []byte(prompt)), errLater)
		})
		if err != nil && !errors.Is(err, errLater) {
			return b.failed(nil), err
		}
		replies = append(replies, said)
	}
	if len(waiting.Awaited) > 0 {
		return waiting, nil
	}
	b.Round = p.Round
	outcome, err := finish(ctx, b, TestRun{Result: p.Round.Tests, Command: p.Round.TestCommand}, Answers{Replies: accepted.kept.withLeftovers(replies)}, ob)
	if err == nil {
		disk.Discard(dir)
	}
	return outcome, err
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
	b, err := newBrief(ctx, req)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	b.command = waiting.Command
	// A reply is about the content that its prompt showed.
	now, then := b.Round, waiting.Round
	if now.Fingerprint != then.Fingerprint || now.Spec != then.Spec || now.Inputs != then.Inputs || now.Branch != then.Branch {
		return Outcome{Result: Failed}, msg.Usage(msg.ReviewChangedSince(b.command))
	}
	repays, err := repaymentOf(ctx, req.State, then.Repays)
	if err != nil {
		return b.failed(nil), err
	}
	_, settled, err := b.findWhatIsDue(ctx, repays)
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
	if err := mayRelay(ctx, p, relayed.Role); err != nil {
		return waiting, req, err
	}
	data, err := os.ReadFile(filepath.Join(relayDir(p), pendingFile))
	if err == nil {
		err = json.Unmarshal(data, &waiting)
	}
	if err != nil {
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
func withoutSavedReplies(ctx context.Context, state branch.State, prepared git.ID, file string, ob Observer) (branch.State, error) {
	if file == "" {
		return state, nil
	}
	saved, err := os.Stat(file)
	if err != nil {
		return branch.State{}, err
	}
	added, err := state.Between(ctx, prepared, state.Tree.ID)
	if err != nil {
		return branch.State{}, err
	}
	i := slices.IndexFunc(added.Changes, func(c diff.Change) bool {
		info, err := os.Stat(filepath.Join(state.Repo.Root, c.Path))
		return err == nil && os.SameFile(info, saved)
	})
	if i < 0 || slices.ContainsFunc(added.Changes, func(c diff.Change) bool { return c.Old.Exists() }) {
		return state, nil
	}
	ob.Warn(msg.ReviewReplyInProject(added.Changes[i].Path))
	return state.WithContent(ctx, prepared)
}

// mayRelay keeps an agent from answering for a back end that parecer could call itself.
func mayRelay(ctx context.Context, p *branch.Project, role string) error {
	for _, name := range p.Config.Review.Backends {
		b, err := backend.New(name, p.Config.Backends[name], p.Repo.Root)
		if err != nil {
			return err
		}
		if b.Installed() {
			return aitool.CallerOf(ctx).RequirePerson("parecer review --record " + role)
		}
	}
	return nil
}

// record gives the relayed reply as the answer to its reviewer's open prompt, and goes on with the round.
func (p pending) record(ctx context.Context, b Brief, relayed Relayed, ob Observer) (Outcome, error) {
	row := slices.Index(p.roles(), relayed.Role)
	if row < 0 {
		return b.failed(nil), msg.Usage(msg.ReviewRoleNotAsked(relayed.Role, strings.Join(p.roles(), ", ")))
	}
	accepted := b.acceptor(ctx)
	used := false
	_, taken := p.relay(ctx, accepted, row, func(string) (record.Reply, error) {
		if used {
			return record.Reply{}, errLater
		}
		used = true
		return relayed.read(ctx, b.state.Repo.Root)
	})
	_, stuck := errors.AsType[*notRestated](taken)
	switch {
	case !used:
		// The first verdict counts, so that nobody can keep asking until a model approves.
		ob.Warn(msg.ReviewAlreadyRecorded(relayed.Role))
	case taken != nil && !stuck && !isUnreadable(taken) && !errors.Is(taken, errLater):
		return b.failed(nil), taken
	}
	outcome, err := p.advance(ctx, b, ob)
	if err != nil || taken == nil {
		return outcome, err
	}
	// The reviewer's file now holds either the request to restate, or its question again.
	file := filepath.Join(relayDir(b.state.Project), relayed.Role+".md")
	why := msg.ReviewRelayedUnreadable(file, relayed.Role)
	if len(accepted.waiting(restatedByRow(p.roles(), row))) > 0 {
		why = msg.ReviewRelayedUnread(file, relayed.Role)
	}
	return b.failed([]record.Failure{{Role: relayed.Role, Backend: relayed.reply(ctx).Backend, Class: record.Unreadable}}), msg.Fail(msg.ExitUnreadable, why)
}

// reply is who answered, with no text yet.
func (r Relayed) reply(ctx context.Context) record.Reply {
	caller, _ := aitool.CallerOf(ctx)()
	return record.Reply{
		Role: r.Role, Backend: cmp.Or(r.By, caller.Backend, string(record.Relayed)), Model: r.By, Via: record.Relayed, Kind: record.ByRelay,
		// An agent's subagent is of the agent's family, whatever the agent says, where the tool serves only one.
		Family: cmp.Or(caller.OnlyFamily(), aitool.FamilyOf(r.By), caller.Family),
	}
}

func (r Relayed) read(ctx context.Context, root string) (record.Reply, error) {
	reply := r.reply(ctx)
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
