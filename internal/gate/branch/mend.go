package branch

import (
	"context"
	"errors"
	"path"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// PutBack is the command that gives a record's file its stored content again.
func (h Held) PutBack() string {
	return proc.Spell([]string{"git", "checkout", h.Commit.Short(), "--", h.Path})
}

// Mend gives the refusal of an altered record the command that clears it. Any other error stays as it is.
func (state *State) Mend(ctx context.Context, cause error) error {
	refusal, ok := errors.AsType[*msg.Error](cause)
	if !ok || !store.IsAltered(cause) {
		return cause
	}
	file := refusal.Arg("Path")
	dir := path.Dir(file)
	damage, err := state.Damage(ctx)
	if err != nil {
		return err
	}
	for _, held := range slices.Concat(damage.Altered, damage.Lost) {
		if path.Dir(held.Path) == dir {
			return msg.Blocked(msg.StatusAltered(held.PutBack(), held.Path))
		}
	}
	// No commit has the record as it was stored, so what is wrong has to go.
	committed, err := state.Repo.Touching(ctx, git.Range{Heads: state.Parents(), Bases: state.Bases}, ":(literal)"+file)
	if err != nil {
		return err
	}
	if len(committed) > 0 && len(committed[0].Parents) > 0 {
		// A record that was ever committed may not be deleted, so first the commit is taken apart.
		return msg.Blocked(msg.StatusNeverWhole("git reset --soft "+committed[0].Parents[0].Short(), file))
	}
	head := state.Repo.Tree(ctx, state.Head)
	inBase, err := exists(head, file)
	if err != nil {
		return err
	}
	if inBase {
		return cause
	}
	target := dir
	kept, err := exists(head, path.Join(dir, store.RoundFile))
	if err != nil {
		return err
	}
	if kept {
		target = file // the round is whole without it
	}
	return msg.Blocked(msg.StatusNeverWhole(state.removal(ctx, target), file))
}

// removal is the next command that takes an uncommitted file or folder away.
func (state *State) removal(ctx context.Context, target string) string {
	// An index with conflicts has no tree, and then the path is taken as untracked.
	staged, _ := state.Repo.Staged(ctx)
	if added, _ := exists(state.Repo.Tree(ctx, staged), target); added {
		return proc.Spell([]string{"git", "rm", "-rf", "--", target})
	}
	return proc.Spell([]string{"git", "clean", "-fdx", "--", target})
}
