package branch

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/config"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Trunk finds the branch that work is merged into, where nobody has said which: for init, for verify, and
// for a checkout with no settings. Its name has no prefix, and its ID is "" where there is no such branch.
//
// The remote's default branch is asked first, then those with a usual name, and the first that has
// settings says which is the trunk. What head's own settings say comes last, since they could name head.
func Trunk(ctx context.Context, repo *git.Repo, refs []git.Ref, head git.ID) (git.Ref, error) {
	var likely []git.Ref
	if tip := Tip(refs, defaultBranch(refs)); tip.ID != "" {
		likely = append(likely, tip)
	}
	// A local branch may hold anything, so the remotes' come first.
	published := slices.DeleteFunc(slices.Clone(refs), func(ref git.Ref) bool { return ref.OfRemote() == "" })
	for _, among := range [][]git.Ref{published, refs} {
		for _, name := range []string{"main", "master", "trunk", "develop", "dev"} {
			if tip := Tip(among, name); tip.ID != "" {
				likely = append(likely, tip)
			}
		}
	}
	for _, tip := range likely {
		named, err := trunkNamedBy(ctx, repo, refs, tip.ID)
		if err != nil {
			return git.Ref{}, err
		}
		if named.ID != "" {
			return named, nil
		}
	}
	claimed, err := trunkNamedBy(ctx, repo, refs, head)
	if err != nil {
		return git.Ref{}, err
	}
	if len(likely) > 0 && (claimed.ID == "" || claimed.ID == head) {
		return likely[0], nil
	}
	if claimed.Name != "" {
		return claimed, nil
	}
	current, err := repo.Branch(ctx)
	return git.Ref{Name: cmp.Or(current, "main")}, err
}

// defaultBranch is the one that a clone starts on; "" where that is not known.
func defaultBranch(refs []git.Ref) string {
	if i := slices.IndexFunc(refs, func(ref git.Ref) bool { return ref.Name == git.RemoteHead }); i >= 0 {
		return git.Ref{Name: refs[i].Target}.Branch()
	}
	return ""
}

// trunkNamedBy is the trunk by a commit's settings; the zero Ref where it has none that can be read.
func trunkNamedBy(ctx context.Context, repo *git.Repo, refs []git.Ref, commit git.ID) (git.Ref, error) {
	cfg, err := config.Read(repo.Tree(ctx, commit))
	if msg.ExitOf(err) == msg.ExitUsage {
		return git.Ref{}, nil
	}
	return Tip(refs, cfg.Gate.Trunk), err
}

// Tip finds a branch as origin has it, else another remote, else this clone. Its ID is "" where none has.
func Tip(refs []git.Ref, branchName string) git.Ref {
	ofOrigin := func(ref git.Ref) bool { return ref.OfRemote() == "origin" }
	ofAnyRemote := func(ref git.Ref) bool { return ref.OfRemote() != "" }
	for _, wanted := range []func(git.Ref) bool{ofOrigin, ofAnyRemote, func(git.Ref) bool { return true }} {
		i := slices.IndexFunc(refs, func(ref git.Ref) bool { return wanted(ref) && ref.Branch() == branchName })
		if i >= 0 {
			return git.Ref{Name: branchName, ID: refs[i].ID}
		}
	}
	return git.Ref{Name: branchName}
}
