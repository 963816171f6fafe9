package branch

import (
	"context"

	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Settings gives the settings that the gate goes by at a stage.
//
//   - Commit and Push: those of the work being judged, since a hook is its author's own tool. commit
//     is "" for what is checked out. Work that has none, such as an old branch, is not let off.
//   - Verify and Report: commit is the work's base, so that a branch cannot loosen its own gate.
func Settings(ctx context.Context, repo *git.Repo, stage gate.Stage, commit git.ID) (config.Config, error) {
	atHome := stage == gate.Commit || stage == gate.Push
	if atHome && commit == "" {
		cfg, err := settingsHere(ctx, repo)
		return consent.Restrict(repo, cfg), err
	}
	cfg, err := config.Read(repo.Tree(ctx, commit))
	switch {
	case config.IsMissing(err) && atHome:
		return Settings(ctx, repo, stage, "")
	case atHome:
		return consent.Restrict(repo, cfg), err
	case config.IsMissing(err):
		return cfg, nil
	case stage == gate.Report && msg.ExitOf(err) == msg.ExitUsage:
		return cfg, nil // nobody can mend a past commit's settings, so the defaults stand in
	}
	return cfg, err
}

// settingsHere are the work tree's, else the last commit's, the trunk's or the defaults.
func settingsHere(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := checkedOut(ctx, repo)
	if !config.IsMissing(err) {
		return cfg, err
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return cfg, err
	}
	cfg, err = config.Read(repo.Tree(ctx, head))
	if !config.IsMissing(err) {
		return cfg, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return cfg, err
	}
	trunk, err := Trunk(ctx, repo, refs, head)
	if err != nil {
		return cfg, err
	}
	return Settings(ctx, repo, gate.Verify, trunk.ID)
}

// Configured reads the checked-out settings, with the local overrides. It refuses a project that has none.
// What the person has not agreed to in this clone is marked as withheld.
func Configured(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := checkedOut(ctx, repo)
	return consent.Restrict(repo, cfg), err
}

func checkedOut(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := config.Load(repo.Root)
	if !config.IsMissing(err) {
		return cfg, err
	}
	files, err := Files(ctx, repo)
	if err != nil {
		return cfg, err
	}
	return config.LoadFrom(files)
}

// Loosened lists the branch's own settings that let through what the push and verify will refuse by the base's.
func (state *State) Loosened(ctx context.Context) []string {
	base, err := config.Read(state.Repo.Tree(ctx, state.Base))
	if err != nil {
		return nil // a base with no settings that can be read has none to hold the branch to
	}
	return state.Config.Looser(state.Config.Tightened(base), nil)
}
