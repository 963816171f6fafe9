package enforce

import (
	"cmp"
	"context"
	"os"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Range is what verify was asked about. Each part may be empty.
type Range struct{ Base, Head, Branch string }

// view resolves the range in the user's repository, and opens it in the isolated one under the settings of the base's tip.
func (r Range) view(ctx context.Context, repo, isolated *git.Repo) (state branch.State, tip git.ID, err error) {
	head, err := repo.Commit(ctx, cmp.Or(r.Head, "HEAD"))
	if err != nil {
		return branch.State{}, "", err
	}
	if head == "" {
		return branch.State{}, "", msg.Usage(msg.VerifyNoHead(cmp.Or(r.Head, "HEAD")))
	}
	refs, err := isolated.Refs(ctx)
	if err != nil {
		return branch.State{}, "", err
	}
	branchName := r.branch(refs, head)
	// Where the user or the CI says which branch the work is to join, that is the base.
	target := cmp.Or(r.Base, os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), branch.QueueTarget(branchName))
	var base git.Ref
	if target == "" {
		base, err = branch.Trunk(ctx, isolated, refs, head)
	} else {
		base, err = r.find(ctx, repo, refs, target)
	}
	switch {
	case err != nil:
		return branch.State{}, "", err
	case base.ID == "" && repo.Shallow:
		return branch.State{}, "", msg.Usage(msg.GateShallow())
	case base.ID == "":
		return branch.State{}, "", msg.Usage(msg.VerifyNoBase(cmp.Or(target, base.Name)))
	}
	cfg, err := branch.SettingsAt(ctx, isolated, base.ID)
	if err != nil {
		return branch.State{}, "", err
	}
	// A branch that changes over to a records branch has sent its own rounds there already.
	if own, err := config.Read(isolated.Tree(ctx, head)); err == nil {
		cfg.Gate.RecordsBranch = cmp.Or(own.Gate.RecordsBranch, cfg.Gate.RecordsBranch)
	}
	p := branch.New(isolated, cfg, refs, "origin")
	switch {
	case !p.IsShared(base.Name) && p.IsShared(branchName) && p.RefID(git.TrackingRef("origin", branchName)) == head:
		// All of this range has reached the trunk, so the trunk's own settings judge it.
		p.Config, err = branch.SettingsAt(ctx, isolated, head)
		if err != nil {
			return branch.State{}, "", err
		}
		state, err = p.Landings(ctx, git.Ref{Name: branchName, ID: head}, base.ID)
		return state, head, err
	case !p.IsShared(base.Name):
		p.MeasureFrom(base) // a stack's pull request joins its parent, whatever the trunk has
	case target != "" || len(p.Tips) == 0:
		p.JoinAt(base)
	}
	state, err = p.At(ctx, branchName, head)
	return state, base.ID, err
}

// find resolves the base that was named. The user's is any revision; the CI's is a branch, as the remote has it.
func (r Range) find(ctx context.Context, repo *git.Repo, refs []git.Ref, target string) (git.Ref, error) {
	revisions := []string{git.TrackingRef("origin", target), git.BranchRef(target)}
	if r.Base != "" {
		revisions = []string{target, git.TrackingRef("origin", target)}
	}
	for _, revision := range revisions {
		id, err := repo.Commit(ctx, revision)
		if err != nil {
			return git.Ref{}, err
		}
		if id != "" {
			return git.Ref{Name: branchOf(refs, revision), ID: id}, nil
		}
	}
	return git.Ref{}, nil
}

// branch names the branch that is judged; "" for a tag or a commit that no branch names.
func (r Range) branch(refs []git.Ref, head git.ID) string {
	name := cmp.Or(r.Branch, os.Getenv("GITHUB_HEAD_REF"), os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), os.Getenv("CI_COMMIT_BRANCH"))
	name = cmp.Or(name, git.BranchOf(os.Getenv("GITHUB_REF")), branchOf(refs, r.Head))
	if name != "" {
		return cmp.Or(git.BranchOf(name), name)
	}
	here := slices.DeleteFunc(slices.Clone(refs), func(ref git.Ref) bool { return ref.ID != head || ref.Branch() == "HEAD" })
	if len(here) == 0 {
		return ""
	}
	return here[max(0, slices.IndexFunc(here, func(ref git.Ref) bool { return ref.Current }))].Branch()
}

// branchOf gives the branch that a revision names, without its remote. It gives "" for any other revision.
func branchOf(refs []git.Ref, revision string) string {
	for _, ref := range refs {
		if slices.Contains([]string{revision, git.BranchRef(revision), "refs/remotes/" + revision}, ref.Name) {
			return ref.Branch()
		}
	}
	return ""
}

// Inspect lets a caller read a range as Verify sees it. The state is valid only until read returns.
func Inspect(ctx context.Context, repo *git.Repo, r Range, read func(branch.State) error) error {
	view, err := repo.Isolated(ctx)
	if err != nil {
		return err
	}
	defer view.Close()
	state, _, err := r.view(ctx, repo, view)
	if err != nil {
		return err
	}
	return read(state)
}
