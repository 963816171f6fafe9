package review

import (
	"cmp"
	"context"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Trial asks for a preview.
type Trial struct {
	Config   config.Config
	SetUp    bool // the repository has settings; otherwise Config is the default
	Kind     record.Kind
	Tasks    []string
	Author   string
	Staged   bool
	Base     string   // "" for the trunk
	Backends []string // none for the project's, or those that are found
}

// Preview reviews the work tree of any repository by its own texts, and leaves no trace in it.
func Preview(ctx context.Context, repo *git.Repo, t Trial, ob Observer) (Outcome, error) {
	// Even the snapshot of the work tree stays out of .git.
	scratch, err := repo.Scratch()
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	defer scratch.Close()
	state, err := t.state(ctx, scratch)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	texts, err := branch.Files(ctx, repo)
	if err != nil {
		return Outcome{Result: Failed}, err
	}
	return Consult(ctx, Consultation{
		State: state, Kind: t.Kind, Tasks: t.Tasks, Author: t.Author, Whole: true,
		Texts: agents.LinksWithin(texts, state.Tree), Marks: scratch.Tree(ctx, state.Base), Root: repo.Root, Announce: true,
	}, ob)
}

func (t Trial) state(ctx context.Context, repo *git.Repo) (branch.State, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return branch.State{}, err
	}
	cfg, err := t.settings(ctx, repo, refs)
	if err != nil {
		return branch.State{}, err
	}
	p := branch.New(repo, cfg, refs, "")
	if t.Base != "" {
		tip, err := repo.Commit(ctx, t.Base)
		if err != nil {
			return branch.State{}, err
		}
		if tip == "" {
			return branch.State{}, msg.Usage(msg.ReviewNoBase(t.Base))
		}
		p.Tips, p.Local = []git.Ref{{Name: cfg.Gate.Trunk, ID: tip}}, false
	}
	state, err := p.Uncommitted(ctx, t.Staged)
	if err != nil {
		return branch.State{}, err
	}
	// A branch names the folder for the record. A preview has no record, so it also works on a bare commit, as in CI.
	return state.Named(cmp.Or(state.Branch, "HEAD")), nil
}

func (t Trial) settings(ctx context.Context, repo *git.Repo, refs []git.Ref) (cfg config.Config, err error) {
	cfg = t.Config
	// A project's code goes only to the back ends that it names, or that the person names now.
	if !t.SetUp || len(t.Backends) > 0 {
		cfg, err = backend.Discover(cfg, repo.Root)
		if err != nil {
			return cfg, err
		}
	}
	if !t.SetUp {
		trunk, err := branch.Trunk(ctx, repo, refs, "")
		if err != nil {
			return cfg, err
		}
		cfg.Gate.Trunk = trunk.Name
	}
	if len(t.Backends) > 0 {
		cfg.Review.Backends, cfg.Reviewers = t.Backends, nil
	}
	return cfg, nil
}
