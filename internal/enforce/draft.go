package enforce

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/store"
)

// A draft goes through the hooks, so that the project's own jobs and git-lfs still run.
// The gate knows it by a ticket: a file that lists its commit and refs, and that counts
// only under the git that "parecer push --draft" started, where draftVariable is set.
const (
	draftTicket   = "draft"
	draftVariable = "PARECER_DRAFT"
)

func ticketLine(commit git.ID, ref string) string { return string(commit) + " " + ref }

// isDraft reports whether "parecer push --draft" has judged this update already.
func (e Enforcer) isDraft(u update) bool {
	if os.Getenv(draftVariable) == "" {
		return false
	}
	ticket, _ := os.ReadFile(filepath.Join(e.Repo.StateDir(), draftTicket))
	return slices.Contains(strings.Split(string(ticket), "\n"), ticketLine(u.object, u.ref))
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
	return s.warnUncommitted(ctx)
}

func checkDraft(ctx context.Context, state *branch.State) error {
	// The base has a say too, or a branch could allow its own draft.
	base, err := branch.Settings(ctx, state.Repo, gate.Verify, state.Base)
	if err != nil {
		return err
	}
	if !state.Config.Gate.DraftPush || !base.Gate.DraftPush {
		return msg.Blocked(msg.PushDraftForbidden())
	}
	if err := state.CheckSecrets(ctx, state.Changes); err != nil {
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

// warnUncommitted speaks up before someone leaves a shared computer with their work still on it.
func (s *push) warnUncommitted(ctx context.Context) error {
	work, err := s.Repo.WorkTree(ctx)
	if err != nil {
		return nil //nolint:nilerr // a work tree that git cannot read does not stop its commits from being saved
	}
	changes, err := s.Repo.Changes(ctx, s.at.Head, work)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if _, isRecord := store.Owner(change.Path); !isRecord {
			s.Warn(msg.PushDraftUncommitted(change.Path))
			break
		}
	}
	return nil
}

func (s *push) pushDraft(ctx context.Context, req PushRequest) (pushed bool, err error) {
	var lines []string
	for _, u := range s.updates {
		lines = append(lines, ticketLine(s.at.Head, u.ref))
	}
	private, err := disk.Create(s.Repo.StateDir())
	if err != nil {
		return false, err
	}
	defer private.Close()
	if err := private.Write(draftTicket, []byte(strings.Join(lines, "\n")), 0o666); err != nil {
		return false, err
	}
	defer func() { _ = private.Remove(draftTicket) }()
	return s.Repo.Push(ctx, req.Args, req.In, req.Out, req.Err, draftVariable+"=1")
}
