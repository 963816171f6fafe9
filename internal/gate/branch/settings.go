package branch

import (
	"context"

	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// SettingsAt reads a commit's settings, or gives the defaults where it has none.
// verify reads them from the work's base, so that a branch cannot loosen its own gate.
func SettingsAt(ctx context.Context, repo *git.Repo, commit git.ID) (config.Config, error) {
	cfg, err := config.Read(repo.Tree(ctx, commit))
	if config.IsMissing(err) {
		return cfg, nil
	}
	return cfg, err
}

// PastSettings is SettingsAt for a commit that nobody can mend any more. The defaults stand in for broken settings too.
func PastSettings(ctx context.Context, repo *git.Repo, commit git.ID) (config.Config, error) {
	cfg, err := SettingsAt(ctx, repo, commit)
	if msg.ExitOf(err) == msg.ExitUsage {
		return cfg, nil
	}
	return cfg, err
}

// InForce is Configured for commands that judge work. A checkout with no settings, such as
// a branch that is older than the set-up, goes by those of its last commit or of the trunk.
func InForce(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := checkedOut(ctx, repo)
	if config.IsMissing(err) {
		cfg, err = committedSettings(ctx, repo)
		if err == nil {
			cfg, err = config.WithLocal(cfg, repo.Root)
		}
	}
	return consent.Restrict(repo, cfg), err
}

func committedSettings(ctx context.Context, repo *git.Repo) (config.Config, error) {
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return config.Config{}, err
	}
	cfg, err := config.Read(repo.Tree(ctx, head))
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
	return config.Read(repo.Tree(ctx, trunk.ID))
}

// PredatesSetUp reports whether the branch began before the project was set up, and has no settings of its own.
func (state State) PredatesSetUp() bool {
	hasOwn, _ := state.Tree.Has(config.Path) // A tree that cannot be read fails the next step too.
	return !hasOwn && state.Rules.ID != state.Base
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
	cfg, err = config.Read(files)
	if err != nil {
		return cfg, err
	}
	return config.WithLocal(cfg, repo.Root)
}

// Loosened lists the branch's own settings that let through what the push and verify will refuse by the base's.
func (state State) Loosened(context.Context) []string {
	base, err := config.Read(state.Rules)
	if err != nil {
		return nil // The base has no readable settings to compare with.
	}
	return state.Config.Looser(state.Config.Tightened(base), nil)
}
