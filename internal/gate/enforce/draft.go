package enforce

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// A draft goes through the hooks, so that the project's own jobs and git-lfs still run.
// The gate knows it by a file that lists its commit and refs, and that counts
// only under the git that "parecer push --draft" started, where draftVariable is set.
const (
	draftFile     = "draft"
	draftVariable = "PARECER_DRAFT"
)

func draftLine(commit git.ID, ref string) string { return string(commit) + " " + ref }

func (e Enforcer) draftLines() []string {
	data, _ := os.ReadFile(filepath.Join(e.Repo.StateDir(), draftFile)) // none, where no draft was pushed
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

func (s *push) noteDraft() error {
	var lines []string
	for _, u := range s.updates {
		lines = append(lines, draftLine(s.at.Head, u.ref))
	}
	return disk.WriteIn(s.Repo.StateDir(), draftFile, []byte(strings.Join(lines, "\n")), 0o666)
}

// isDraft reports whether "parecer push --draft" has judged this update already.
func (e Enforcer) isDraft(u update) bool {
	return os.Getenv(draftVariable) != "" && slices.Contains(e.draftLines(), draftLine(u.object, u.ref))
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
		if s.dryRun {
			continue
		}
		s.sendIfPossible(ctx, state)
		pending, err := state.Rounds().Pending(ctx, nil, s.waiting)
		if err != nil {
			return err
		}
		s.records = append(s.records, pending...)
	}
	return nil
}

func allowsDrafts(ctx context.Context, state branch.State) error {
	// The base has a say too, or a branch could allow its own draft.
	base, err := branch.SettingsAt(ctx, state.Repo, state.Base)
	if err != nil {
		return err
	}
	if !state.Config.Gate.DraftPush || !base.Gate.DraftPush {
		return msg.Blocked(msg.PushDraftForbidden())
	}
	return nil
}

func checkDraft(ctx context.Context, state branch.State) error {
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
	return integrity.CheckRounds(state.Tree, state.Changes)
}
