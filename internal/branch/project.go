// Package branch answers questions about a branch: its base, its content, its
// story and which rounds match it. Every command asks here, so they all agree.
package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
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
}

// Open reads the branches. The tips are those of the named remote; failing
// that, of the one that the branch pushes to, of origin, or of any other.
func Open(ctx context.Context, repo *git.Repo, cfg config.Config, remote string) (*Project, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	return New(repo, cfg, refs, remote), nil
}

// New is Open for branches that have been listed already.
func New(repo *git.Repo, cfg config.Config, refs []git.Ref, remote string) *Project {
	p := &Project{Repo: repo, Config: cfg, Refs: refs}
	others := map[string]bool{}
	for _, ref := range refs {
		if name, ok := strings.CutPrefix(ref.Name, "refs/remotes/"); ok {
			name, _, _ = strings.Cut(name, "/")
			others[name] = true
		}
	}
	for _, name := range append([]string{remote, p.current().Remote, "origin"}, slices.Sorted(maps.Keys(others))...) {
		if p.Tips = p.tipsUnder("refs/remotes/" + name + "/"); len(p.Tips) > 0 {
			return p
		}
	}
	p.Tips, p.Local = p.tipsUnder("refs/heads/"), true
	return p
}

func (p *Project) tipsUnder(prefix string) []git.Ref {
	var tips []git.Ref
	for _, ref := range p.Refs {
		if name, ok := strings.CutPrefix(ref.Name, prefix); ok && p.IsShared(name) {
			tips = append(tips, git.Ref{Name: name, ID: ref.ID})
		}
	}
	return tips
}

// AddTip records where the remote really has the trunk or a protected branch.
func (p *Project) AddTip(branchName string, id git.ID) {
	if p.Local {
		p.Tips, p.Local = nil, false
	}
	p.Tips = slices.DeleteFunc(p.Tips, func(tip git.Ref) bool { return tip.Name == branchName })
	p.Tips = append(p.Tips, git.Ref{Name: branchName, ID: id})
}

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
		return strings.TrimPrefix(ref.Name, "refs/heads/"), ref.ID, nil
	}
	if branchName, err = p.Repo.Branch(ctx); err != nil {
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

// NeedsSpec reports whether code on this branch needs an approved spec.
func (p *Project) NeedsSpec(branchName string) bool {
	return branchName != "" && p.Config.Gate.RequireSpec && !p.Config.Gate.NoSpec.Match(branchName)
}

// Policy says which rounds count here.
func (p *Project) Policy() gate.Policy {
	g := p.Config.Gate
	return gate.Policy{BlockOn: g.BlockOn, Waivers: g.Waivers, Independent: g.Independent == config.Require}
}

// Starting reports whether the remote's trunk still lacks config.toml.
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
	if head == "" {
		return p.Repo.EmptyTree(), nil
	}
	if p.Local && (p.IsShared(branchName) || len(p.Tips) == 0) {
		return p.Start(ctx, head)
	}
	var tips []git.ID
	for _, tip := range p.Tips {
		tips = append(tips, tip.ID)
	}
	base, err := p.Repo.MergeBase(ctx, head, tips...)
	switch {
	case err != nil:
		return "", err
	case base == "" && p.Repo.Shallow:
		return "", msg.Usage(msg.GateShallow())
	case base == head && p.Local && branchName == "":
		// A tag on a trunk that was never pushed must not hide that trunk's work.
		return p.Start(ctx, head)
	}
	return cmp.Or(base, p.Repo.EmptyTree()), nil
}

// Start is the commit that added config.toml, or head where none has. What came before is not ours to judge.
func (p *Project) Start(ctx context.Context, head git.ID) (git.ID, error) {
	commits, err := p.Repo.Log(ctx, "", head, config.Path)
	if len(commits) == 0 {
		return head, err
	}
	return commits[0].ID, err
}
