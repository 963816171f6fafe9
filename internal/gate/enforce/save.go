package enforce

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// SaveRequest is one "parecer save".
type SaveRequest struct {
	Message string
	// Confirm is shown what is about to be committed. Its error stops the save. It may be nil.
	Confirm func(Unsaved) error
	Tell    func(msg.Message) // says how it ended
}

// Unsaved is the work that no commit holds yet.
type Unsaved struct {
	New, Changed []string // the files, less review records
	changes      []diff.Change
}

// Count is the number of those files.
func (u Unsaved) Count() int { return len(u.New) + len(u.Changed) }

// UnsavedIn compares a work tree with its last commit. It leaves out dependency folders.
func UnsavedIn(ctx context.Context, state branch.State) (Unsaved, error) {
	changes, err := state.Repo.Changes(ctx, cmp.Or(state.Head, state.Repo.EmptyTree()), state.Tree.ID)
	leftOut := newDependencyFolders(ctx, state.Project, state.Head, pathsOf(changes))
	u := Unsaved{changes: slices.DeleteFunc(changes, func(c diff.Change) bool { return slices.Contains(leftOut, gate.DependencyFolder(c.Path)) })}
	for _, change := range u.changes {
		switch _, isRecord := store.Owner(change.Path); {
		case isRecord:
		case change.Old.Exists():
			u.Changed = append(u.Changed, change.Path)
		default:
			u.New = append(u.New, change.Path)
		}
	}
	return u, err
}

// Save commits the work and pushes it as a draft. No hook runs, since a linter or a failing test must not keep
// work on a computer that its author is about to leave. So Save itself makes the one check that cannot wait, for secrets.
func (e Enforcer) Save(ctx context.Context, req SaveRequest) error {
	state, err := e.workToSave(ctx)
	if err != nil {
		return err
	}
	unsaved, err := UnsavedIn(ctx, state)
	if err != nil {
		return err
	}
	remote := state.PushRemote()
	if len(unsaved.changes) == 0 && remoteHas(ctx, state, remote) {
		req.Tell(msg.SaveNothing())
		return nil
	}
	if err := state.LearnSecrets(ctx); err != nil {
		return err
	}
	if err := state.CheckSecrets(ctx, unsaved.changes); err != nil {
		return err
	}
	if req.Confirm != nil {
		if err := req.Confirm(unsaved); err != nil {
			return err
		}
	}
	saved, err := e.commitWork(ctx, state, unsaved, cmp.Or(req.Message, e.Text(msg.SaveMessage())))
	if err != nil {
		return err
	}
	sentTo, err := e.sendDraft(ctx, state, remote, saved)
	if err != nil {
		return err
	}
	if sentTo != saved.Branch {
		e.Warn(msg.SaveAhead(saved.Branch, sentTo))
	}
	req.Tell(msg.SaveSaved(sentTo, remote))
	return nil
}

// workToSave views the work tree. It first has git ignore dependency folders, which would take long to read.
func (e Enforcer) workToSave(ctx context.Context) (branch.State, error) {
	at, err := e.Repo.Position(ctx)
	if err != nil {
		return branch.State{}, err
	}
	p, err := e.open(ctx, "")
	if msg.ExitOf(err) == msg.ExitUsage && at.Head != "" {
		// Settings that are half edited are work to save too, so the committed ones serve.
		if cfg, committedErr := branch.SettingsAt(ctx, e.Repo, at.Head); committedErr == nil {
			p, err = branch.Open(ctx, e.Repo, cfg, "")
		}
	}
	if err != nil {
		return branch.State{}, err
	}
	untracked, err := e.Repo.Untracked(ctx)
	if err != nil {
		return branch.State{}, err
	}
	for _, folder := range newDependencyFolders(ctx, p, at.Head, untracked) {
		if err := e.Repo.Exclude(folder); err != nil {
			return branch.State{}, err
		}
		e.Warn(msg.SaveLeftOut(folder))
	}
	state, err := p.Uncommitted(ctx, false)
	if err != nil {
		return branch.State{}, err
	}
	// The branch's rounds go along, and no other's. A record that cannot be read must not keep the work from being saved.
	if pending, _ := state.Rounds().Pending(ctx, nil, e.waiting); len(pending) > 0 {
		state, err = p.Uncommitted(ctx, false)
		if err != nil {
			return branch.State{}, err
		}
	}
	return e.withoutForeignRounds(ctx, state)
}

// remoteHas reports whether the remote's copy of the branch held the last commit when it was last seen.
func remoteHas(ctx context.Context, state branch.State, remote string) bool {
	return slices.ContainsFunc(state.Refs, func(ref git.Ref) bool {
		if ref.Name != git.TrackingRef(remote, state.Branch) {
			return false
		}
		has, _ := state.Repo.Contains(ctx, ref.ID, state.Head) // If git cannot tell, the push will.
		return has
	})
}

// commitWork gives the local branch and the commit that now hold the work.
func (e Enforcer) commitWork(ctx context.Context, state branch.State, unsaved Unsaved, message string) (git.Position, error) {
	saved := git.Position{Branch: state.Branch, Head: state.Head}
	// A commit on the branch would end a merge or a rebase that is under way, so then the work goes beside it.
	_, conflicts := e.Repo.Staged(ctx)
	midway := state.Branch == "" || len(state.Merging) > 0 || e.Repo.Rebasing() != "" || conflicts != nil
	if midway || state.IsShared(state.Branch) {
		for n := 1; n == 1 || isTaken(state.Refs, saved.Branch); n++ {
			saved.Branch = draftName(state.Branch, n)
		}
		if !midway {
			if err := e.Repo.NewBranch(ctx, saved.Branch, ""); err != nil {
				return saved, err
			}
			e.Warn(msg.SaveSwitched(state.Branch, saved.Branch))
		}
	}
	if len(unsaved.changes) == 0 && !midway {
		return saved, nil
	}
	last, err := e.Repo.TreeOf(ctx, cmp.Or(state.Head, e.Repo.EmptyTree()))
	if err != nil {
		return saved, err
	}
	tree, err := e.Repo.Overlay(ctx, last, unsaved.changes)
	if err != nil {
		return saved, err
	}
	saved.Head, err = e.Repo.CommitOnto(ctx, saved.Branch, tree, state.Head, message)
	return saved, err
}

// draftName is the nth choice of a branch to save to in place of another.
func draftName(branchName string, n int) string {
	name := "draft/" + cmp.Or(strings.TrimPrefix(branchName, "draft/"), "work")
	if n > 1 {
		name += "-" + strconv.Itoa(n)
	}
	return name
}

func isTaken(refs []git.Ref, branchName string) bool {
	return slices.ContainsFunc(refs, func(ref git.Ref) bool { return strings.HasSuffix(ref.Name, "/"+branchName) })
}

// maxDraftNames is how many draft branches are tried. Each member of a team may need one.
const maxDraftNames = 5

// sendDraft pushes the saved commit to its own branch or, where the remote refuses that, to a draft branch. It says which.
func (e Enforcer) sendDraft(ctx context.Context, state branch.State, remote string, saved git.Position) (string, error) {
	notSent := msg.Blocked(msg.SaveNotSent(saved.Branch))
	if err := allowsDrafts(ctx, state); err != nil {
		return "", notSent.Because(err)
	}
	if remotes, err := e.Repo.Remotes(ctx); err == nil && len(remotes) == 0 {
		return "", notSent.Because(msg.Usage(msg.PushNoRemote()))
	}
	s := push{Enforcer: e, here: state.Project, at: saved, remote: remote}
	if err := s.checkSecrets(ctx, []update{{local: git.BranchRef(saved.Branch), object: saved.Head}}); err != nil {
		return "", err
	}
	names := []string{saved.Branch}
	for n := 1; n <= maxDraftNames; n++ {
		names = append(names, draftName(saved.Branch, n))
	}
	for _, name := range slices.Compact(names) {
		taken, err := e.Repo.Send(ctx, remote, saved.Branch, name)
		if err != nil {
			return "", notSent.With(msg.UiText(cmp.Or(errors.Unwrap(err), err).Error()))
		}
		if taken {
			s.sendIfPossible(ctx, state)
			return name, nil
		}
	}
	return "", notSent.With(msg.SaveRefused(remote))
}
