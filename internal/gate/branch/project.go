// Package branch answers questions about a branch: its base, its content, its
// story and which rounds match it. Every command asks here, so they all agree.
package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/integrity"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Project is a repository under one set of settings.
type Project struct {
	Repo   *git.Repo
	Config config.Config
	Refs   []git.Ref

	// Tips are the trunk and the protected branches that a base is measured
	// from, named without a prefix: a remote's, or the local ones where Local.
	Tips  []git.Ref
	Local bool

	// These are set by Landings.
	Earlier        Earlier
	ofPullRequests bool // see State.Joined

	pinned   bool      // gate.remote chose the tips, and they are not those of the remote that is pushed to
	forkTips []git.Ref // the tips of the remote that is pushed to, where pinned is true

	learnOnce *sync.Once // see LearnOnDisk
}

// upstream is the usual name of the remote that a fork was made from.
const upstream = "upstream"

// Open reads the branches, and chooses the remote whose trunk and protected branches are the tips.
//
// gate.remote decides, if it is set. Otherwise the first of these that has any is taken: the named remote, the one that the
// branch pushes to, origin, and any other. A remote called upstream then counts as well.
func Open(ctx context.Context, repo *git.Repo, cfg config.Config, remote string) (*Project, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	return New(repo, cfg, refs, remote), nil
}

// New is Open for branches that have been listed already.
func New(repo *git.Repo, cfg config.Config, refs []git.Ref, remote string) *Project {
	p := &Project{Repo: repo, Config: cfg, Refs: refs, learnOnce: new(sync.Once)}
	// A maintainer's clone, and CI's, has no such remote: there origin is the project itself.
	p.Tips = p.tipsOf(cfg.Gate.Remote)
	if len(p.Tips) > 0 {
		if own := cmp.Or(remote, p.current().Remote, "origin"); own != cfg.Gate.Remote {
			p.pinned, p.forkTips = true, p.tipsOf(own)
		}
		return p
	}
	for _, name := range append([]string{remote, p.current().Remote, "origin"}, remotesOf(refs)...) {
		p.Tips = p.tipsOf(name)
		if len(p.Tips) == 0 {
			continue
		}
		if name != upstream {
			// The nearest merge base wins, so a fork's trunk may lag by any amount.
			p.Tips = append(p.tipsOf(upstream), p.Tips...)
		}
		return p
	}
	p.Tips, p.Local = p.tipsUnder(git.BranchRef(""), ""), true
	return p
}

func remotesOf(refs []git.Ref) []string {
	var names []string
	for _, ref := range refs {
		if name := ref.OfRemote(); name != "" {
			names = append(names, name)
		}
	}
	return slices.Compact(names) // git lists them in order
}

func (p *Project) tipsOf(remote string) []git.Ref {
	return p.tipsUnder(git.TrackingRef(remote, ""), remote)
}

func (p *Project) tipsUnder(prefix, remote string) []git.Ref {
	var tips []git.Ref
	for _, ref := range p.Refs {
		if name, ok := strings.CutPrefix(ref.Name, prefix); ok && name != "HEAD" && p.IsShared(name) {
			tips = append(tips, git.Ref{Name: name, ID: ref.ID, Remote: remote})
		}
	}
	return tips
}

// AddTip records where a remote has the trunk or a protected branch, as git has just told the pre-push hook. That may be
// newer than the last fetch. It does nothing where gate.remote names another remote.
func (p *Project) AddTip(branchName string, id git.ID) {
	if p.pinned {
		return
	}
	if p.Local {
		p.Tips, p.Local = nil, false
	}
	remote := ""
	if len(p.Tips) > 0 {
		remote = p.Tips[len(p.Tips)-1].Remote // The tips of upstream, if any, come first in the list.
	}
	p.Tips = slices.DeleteFunc(p.Tips, func(tip git.Ref) bool { return tip.Name == branchName && tip.Remote == remote })
	p.Tips = append(p.Tips, git.Ref{Name: branchName, ID: id, Remote: remote})
}

// JoinAt records the tip of the branch that a pull request is to join. Unlike AddTip, it does so even where gate.remote
// names another remote.
func (p *Project) JoinAt(tip git.Ref) {
	p.pinned = false
	p.AddTip(tip.Name, tip.ID)
}

// MeasureFrom makes one commit the only tip.
func (p *Project) MeasureFrom(tip git.Ref) { p.Tips, p.Local = []git.Ref{tip}, false }

// TrunkFirst is the tips, with the trunk ahead of the others.
func (p *Project) TrunkFirst() []git.Ref {
	i := max(0, slices.IndexFunc(p.Tips, func(tip git.Ref) bool { return tip.Name == p.Config.Gate.Trunk }))
	return slices.Concat(p.Tips[i:], p.Tips[:i])
}

func (p *Project) current() git.Ref {
	if i := slices.IndexFunc(p.Refs, func(ref git.Ref) bool { return ref.Current }); i >= 0 {
		return p.Refs[i]
	}
	return git.Ref{}
}

// Head gives the checked-out branch ("" when detached) and its commit ("" when unborn).
func (p *Project) Head(ctx context.Context) (branchName string, head git.ID, err error) {
	if ref := p.current(); ref.Current {
		return ref.Branch(), ref.ID, nil
	}
	branchName, err = p.Repo.Branch(ctx)
	if err != nil {
		return "", "", err
	}
	head, err = p.Repo.Commit(ctx, "HEAD")
	return branchName, head, err
}

// IsProtected reports whether a branch takes no direct work.
func (p *Project) IsProtected(branchName string) bool {
	return branchName != "" && p.Config.Gate.Protected.Match(branchName)
}

// IsShared reports whether a branch is the trunk or protected.
func (p *Project) IsShared(branchName string) bool {
	return branchName == p.Config.Gate.Trunk || p.IsProtected(branchName)
}

// IsForkTrunk reports whether a branch is a fork's copy of a branch of gate.remote. parecer commits no record there, since
// the copy would then differ from the original.
func (p *Project) IsForkTrunk(branchName string) bool { return p.pinned && p.IsShared(branchName) }

// NeedsSpec reports whether code on this branch needs an approved spec.
func (p *Project) NeedsSpec(branchName string) bool {
	return branchName != "" && p.Config.Gate.RequireSpec && !p.Config.Gate.NoSpec.Match(branchName)
}

// Policy says which rounds count here.
func (p *Project) Policy() gate.Policy { return PolicyOf(p.Config) }

// PolicyOf says which rounds count under some settings.
func PolicyOf(cfg config.Config) gate.Policy {
	g := cfg.Gate
	return gate.Policy{BlockOn: g.BlockOn, Waivers: g.Waivers, Independent: g.Independent == config.Require}
}

// Starting reports whether the project is still being set up, which is so until the remote's trunk has config.toml.
func (p *Project) Starting(ctx context.Context) (bool, error) {
	if p.Local {
		return true, nil
	}
	_, err := p.Repo.Tree(ctx, p.TrunkFirst()[0].ID).Find(config.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return false, err
}

// Base is the commit from which a branch's work is measured: the empty tree
// when it shares no history with the tips.
func (p *Project) Base(ctx context.Context, branchName string, head git.ID) (git.ID, error) {
	bases, err := p.bases(ctx, branchName, head)
	if err != nil {
		return "", err
	}
	return bases[0], nil
}

// bases gives Base, and any other commit of the tips that head contains and Base does not.
func (p *Project) bases(ctx context.Context, branchName string, head git.ID) ([]git.ID, error) {
	fromStart := func() ([]git.ID, error) {
		start, err := p.Start(ctx, head)
		return []git.ID{start}, err
	}
	if head == "" {
		return []git.ID{p.Repo.EmptyTree()}, nil
	}
	// The trunk has never been pushed, so no gate has seen its commits, and they count as work to review.
	if p.Local && (p.IsShared(branchName) || len(p.Tips) == 0) {
		return fromStart()
	}
	bases, err := integrity.MergeBases(ctx, p.Repo, head, p.tipsFor(branchName))
	switch {
	case err != nil:
		return nil, err
	case len(bases) == 0 && p.Repo.Shallow:
		return nil, msg.Usage(msg.GateShallow())
	case len(bases) == 0:
		return []git.ID{p.Repo.EmptyTree()}, nil
	case bases[0] == head && p.Local && branchName == "":
		// A tag may point at a trunk that was never pushed. Measuring from that trunk would let its unreviewed commits
		// through.
		return fromStart()
	}
	return bases, nil
}

// tipsFor lists the commits that a branch is measured from. Whatever they contain is not that branch's work.
func (p *Project) tipsFor(branchName string) []git.ID {
	var tips []git.ID
	for _, tip := range p.Tips {
		tips = append(tips, tip.ID)
	}
	// The fork's trunk may be ahead of what was last fetched from gate.remote.
	for _, tip := range p.forkTips {
		if tip.Name == branchName && p.pinned {
			tips = append(tips, tip.ID)
		}
	}
	return tips
}

// Start is the commit that added config.toml, or head where none has. Work from before the set-up needs no review.
func (p *Project) Start(ctx context.Context, head git.ID) (git.ID, error) {
	commits, err := p.Repo.Log(ctx, "", head, config.Path)
	if len(commits) == 0 {
		return head, err
	}
	return commits[0].ID, err
}

// Refuses reports whether the checked-out branch is protected, and would take no direct commit of these files.
func (p *Project) Refuses(ctx context.Context, files []string) (bool, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return false, err
	}
	if head == "" || !p.IsProtected(branchName) { // a repository's first commit may hold anything
		return false, nil
	}
	starting, err := p.Starting(ctx)
	if err != nil {
		return false, err
	}
	paths, err := p.PathsAt(ctx, head)
	if err != nil {
		return false, err
	}
	changes := make([]diff.Change, len(files))
	for i, file := range files {
		changes[i].Path = file
	}
	return !paths.FitsProtected(changes, starting), nil
}

// RefID is where a ref was when the branches were read; "" where there is none.
func (p *Project) RefID(name string) git.ID {
	if i := slices.IndexFunc(p.Refs, func(ref git.Ref) bool { return ref.Name == name }); i >= 0 {
		return p.Refs[i].ID
	}
	return ""
}

// SetRef notes that parecer has moved a ref since, or for "" removed it.
func (p *Project) SetRef(name string, id git.ID) {
	p.Refs = slices.DeleteFunc(slices.Clone(p.Refs), func(ref git.Ref) bool { return ref.Name == name })
	if id != "" {
		p.Refs = append(p.Refs, git.Ref{Name: name, ID: id})
	}
}
