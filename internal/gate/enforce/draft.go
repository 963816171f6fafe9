package enforce

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// A draft goes through the hooks, so that the project's own jobs and git-lfs still run.
// The gate knows it by a ticket: a file that lists its commit and refs, and that counts
// only under the git that "parecer push --draft" started, where draftVariable is set.
// The file stays, so that a plain push knows of a draft that git has no reason to send again.
const (
	draftTicket   = "draft"
	draftVariable = "PARECER_DRAFT"
)

func ticketLine(commit git.ID, ref string) string { return string(commit) + " " + ref }

func (e Enforcer) ticket() []string {
	data, _ := os.ReadFile(filepath.Join(e.Repo.StateDir(), draftTicket)) // none, where no draft was pushed
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (e Enforcer) writeTicket(lines []string) error {
	private, err := disk.Create(e.Repo.StateDir())
	if err != nil {
		return err
	}
	defer private.Close()
	return private.Write(draftTicket, []byte(strings.Join(lines, "\n")), 0o666)
}

// isDraft reports whether "parecer push --draft" has judged this update already.
func (e Enforcer) isDraft(u update) bool {
	return os.Getenv(draftVariable) != "" && slices.Contains(e.ticket(), ticketLine(u.object, u.ref))
}

// finishDraft serves a plain push that has nothing to send. If that is because the
// checked-out commit went as a draft, the person now means it, and it is judged.
func (s *push) finishDraft(ctx context.Context) error {
	ticket := s.ticket()
	if len(ticket) == 0 || os.Getenv(draftVariable) != "" {
		return nil
	}
	if err := s.begin(ctx); err != nil {
		return err
	}
	u := update{local: "HEAD", object: s.at.Head, ref: "refs/heads/" + s.at.Branch}
	if !slices.Contains(ticket, ticketLine(u.object, u.ref)) {
		return nil
	}
	s.updates = []update{u}
	if err := s.judgeAll(ctx); err != nil {
		return err
	}
	if len(s.records) == 0 {
		return nil
	}
	if err := s.commitRecords(ctx); err != nil {
		return err
	}
	// No ref will move, and a push from here would also happen under --dry-run.
	return pushAgain(msg.PushWasDraft())
}

// judgeDraft asks only what cannot be put right after a push.
func (s *push) judgeDraft(ctx context.Context) error {
	for _, u := range s.updates {
		commit, err := s.commitOf(ctx, u)
		if err != nil {
			return err
		}
		if !s.isCheckedOut(u, commit) {
			return msg.Usage(msg.PushDraftOther(u.ref))
		}
		// Work on the trunk becomes every later branch's base, and would never be judged.
		if s.here.IsShared(u.branch()) {
			return msg.Blocked(msg.PushDraftShared(u.branch()))
		}
		state, err := s.here.At(ctx, u.branch(), commit)
		if err != nil {
			return err
		}
		if err := checkDraft(ctx, state); err != nil {
			return err
		}
		// The rounds that the work has had go along, so that another clone does not pay for them again.
		pending, err := pendingRecords(state)
		if err != nil {
			return err
		}
		if !s.dryRun {
			s.records = append(s.records, pending...)
		}
	}
	return nil
}

func allowsDrafts(ctx context.Context, state *branch.State) error {
	// The base has a say too, or a branch could allow its own draft.
	base, err := branch.Settings(ctx, state.Repo, gate.Verify, state.Base)
	if err != nil {
		return err
	}
	if !state.Config.Gate.DraftPush || !base.Gate.DraftPush {
		return msg.Blocked(msg.PushDraftForbidden())
	}
	return nil
}

func checkDraft(ctx context.Context, state *branch.State) error {
	if err := allowsDrafts(ctx, state); err != nil {
		return err
	}
	damage, err := state.Damage(ctx)
	if err != nil {
		return err
	}
	if err := damage.Refusal(); err != nil {
		return err
	}
	return state.CheckRecords(state.Changes)
}

func (s *push) pushDraft(ctx context.Context, req PushRequest) (pushed bool, err error) {
	var lines []string
	for _, u := range s.updates {
		lines = append(lines, ticketLine(s.at.Head, u.ref))
	}
	if err := s.writeTicket(lines); err != nil {
		return false, err
	}
	pushed, err = s.Repo.Push(ctx, req.Args, req.In, req.Out, req.Err, draftVariable+"=1")
	if !pushed || req.DryRun {
		_ = s.writeTicket(nil) // left behind, it would only have a later push judge this commit
	}
	return pushed, err
}
