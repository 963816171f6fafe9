package enforce

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/git"
	"parecer/internal/msg"
)

// Range is what verify was asked about. Each part may be empty.
type Range struct{ Base, Head, Branch string }

// view resolves the range in the user's repository, and opens it in the isolated one under the base's settings.
func (r Range) view(ctx context.Context, repo, isolated *git.Repo) (*branch.State, error) {
	head, err := repo.Commit(ctx, cmp.Or(r.Head, "HEAD"))
	if err != nil {
		return nil, err
	} else if head == "" {
		return nil, msg.Usage(msg.VerifyNoHead(cmp.Or(r.Head, "HEAD")))
	}
	refs, err := isolated.Refs(ctx)
	if err != nil {
		return nil, err
	}
	base, named, err := r.base(ctx, repo, refs, head)
	if err != nil {
		return nil, err
	}
	cfg, err := config.Read(isolated.Tree(ctx, base.ID))
	if err != nil && !config.IsMissing(err) {
		return nil, err
	}
	p := branch.New(isolated, cfg, refs, "origin")
	if !p.IsShared(base.Name) {
		p.Tips = nil
	}
	// With no remote and no base named, the project's own rule for starting out holds.
	if named || !p.Local || len(p.Tips) == 0 {
		p.AddTip(base.Name, base.ID)
	}
	return p.At(ctx, r.branch(refs, head), head)
}

// base finds the branch that the work is to join: the one that the user or the CI names, else the trunk.
func (r Range) base(ctx context.Context, repo *git.Repo, refs []git.Ref, head git.ID) (tip git.Ref, named bool, err error) {
	target := cmp.Or(os.Getenv("GITHUB_BASE_REF"), os.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"))
	own, _ := config.Read(repo.Tree(ctx, head))
	var revisions []string
	switch {
	case r.Base != "":
		revisions = []string{r.Base, "refs/remotes/origin/" + r.Base}
	case target != "":
		revisions = []string{"refs/remotes/origin/" + target, "refs/heads/" + target}
	default:
		revisions = trunks(refs, own.Gate.Trunk)
	}
	for _, revision := range revisions {
		if tip.ID, err = repo.Commit(ctx, revision); tip.ID != "" || err != nil {
			tip.Name = branchOf(refs, revision)
			return tip, r.Base != "" || target != "", err
		}
	}
	if repo.Shallow {
		return tip, false, msg.Usage(msg.GateShallow())
	}
	return tip, false, msg.Usage(msg.VerifyNoBase(cmp.Or(r.Base, target, own.Gate.Trunk)))
}

// trunks lists where the trunk may be. The name that the judged commit gives comes last, since it could name itself.
func trunks(refs []git.Ref, claimed string) []string {
	var origin, others, local []string
	for _, name := range []string{"main", "master", claimed} {
		origin, local = append(origin, "refs/remotes/origin/"+name), append(local, "refs/heads/"+name)
		for _, ref := range refs {
			if strings.HasPrefix(ref.Name, "refs/remotes/") && shortName(ref) == name {
				others = append(others, ref.Name)
			}
		}
	}
	return slices.Concat(origin, others, local)
}

// branch names the branch that is judged; "" for a tag or a commit that no branch names.
func (r Range) branch(refs []git.Ref, head git.ID) string {
	name := cmp.Or(r.Branch, os.Getenv("GITHUB_HEAD_REF"), os.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), os.Getenv("CI_COMMIT_BRANCH"))
	if pushed, ok := strings.CutPrefix(os.Getenv("GITHUB_REF"), "refs/heads/"); ok {
		name = cmp.Or(name, pushed)
	}
	if name = cmp.Or(name, branchOf(refs, r.Head)); name != "" {
		return strings.TrimPrefix(name, "refs/heads/")
	}
	here := slices.DeleteFunc(slices.Clone(refs), func(ref git.Ref) bool { return ref.ID != head || shortName(ref) == "HEAD" })
	if len(here) == 0 {
		return ""
	}
	return shortName(here[max(0, slices.IndexFunc(here, func(ref git.Ref) bool { return ref.Current }))])
}

// branchOf gives the branch that a revision spells, without its remote; "" for any other revision.
func branchOf(refs []git.Ref, revision string) string {
	for _, ref := range refs {
		if slices.Contains([]string{revision, "refs/heads/" + revision, "refs/remotes/" + revision}, ref.Name) {
			return shortName(ref)
		}
	}
	return ""
}

func shortName(ref git.Ref) string {
	if name, remote := strings.CutPrefix(ref.Name, "refs/remotes/"); remote {
		_, name, _ = strings.Cut(name, "/")
		return name
	}
	return strings.TrimPrefix(ref.Name, "refs/heads/")
}
