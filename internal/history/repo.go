package history

import (
	"context"
	"slices"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/render"
)

// auditor reads one isolated repository.
type auditor struct {
	graph
	repo    *git.Repo
	project *branch.Project  // under the checked-out commit's settings
	tips    []tip            // newest first; none contains another
	rules   map[string]rules // by the blob of config.toml
}

// tip is the end of a branch.
type tip struct {
	tree git.Tree
	has  []bool
}

// rules are the gate's settings as some commit had them.
type rules struct {
	paths  gate.Paths
	policy gate.Policy
}

func auditRepo(ctx context.Context, repo *git.Repo) (render.Repo, error) {
	a, err := newAuditor(ctx, repo)
	if err != nil {
		return render.Repo{}, err
	}
	stories, err := a.readStories(ctx)
	if err != nil {
		return render.Repo{}, err
	}
	if err := a.markDue(ctx); err != nil {
		return render.Repo{}, err
	}
	if err := a.markCovered(ctx, stories); err != nil {
		return render.Repo{}, err
	}
	return a.describe(ctx, stories)
}

func newAuditor(ctx context.Context, repo *git.Repo) (*auditor, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	var ends []git.ID
	for _, ref := range append(refs, git.Ref{ID: head}) {
		if ref.ID != "" {
			ends = append(ends, ref.ID)
		}
	}
	a := &auditor{repo: repo, rules: map[string]rules{}}
	if a.graph, err = readGraph(ctx, repo, ends); err != nil {
		return nil, err
	}
	for _, c := range slices.Backward(a.commits) {
		if len(c.children) == 0 {
			a.tips = append(a.tips, tip{repo.Tree(ctx, c.id), a.ancestry(c)})
		}
	}
	cfg, err := a.settingsAt(ctx, head)
	a.project = branch.New(repo, cfg, refs, "")
	return a, err
}

// settingsAt falls back on the defaults where the settings are absent or broken, as the gate does for a base.
func (a *auditor) settingsAt(ctx context.Context, id git.ID) (config.Config, error) {
	cfg, err := config.Read(a.repo.Tree(ctx, id))
	if msg.ExitOf(err) == msg.ExitUsage {
		err = nil
	}
	return cfg, err
}

// rulesAt gives the rules for work that starts from a commit, so that a later
// change of settings rewrites no history. nil is the empty tree.
func (a *auditor) rulesAt(ctx context.Context, base *commit) (rules, error) {
	if base == nil {
		base = &commit{}
	}
	if known, ok := a.rules[base.settings]; ok {
		return known, nil
	}
	cfg, err := a.settingsAt(ctx, base.id)
	if err != nil {
		return rules{}, err
	}
	paths, err := a.project.PathsAt(ctx, base.id)
	a.rules[base.settings] = rules{paths, branch.New(a.repo, cfg, nil, "").Policy()}
	return a.rules[base.settings], err
}

func (a *auditor) describe(ctx context.Context, stories []*story) (render.Repo, error) {
	found := render.Repo{Shallow: a.repo.Shallow, Uncovered: []render.Commit{}, Stories: []render.Story{}}
	a.assignFolders()
	uncovered := map[string][]render.Commit{}
	for _, c := range a.commits {
		found.SetUp = found.SetUp || c.setUp
		if c.due {
			found.Commits++
		}
		if c.unreviewed() {
			noted, err := a.note(ctx, c)
			if err != nil {
				return found, err
			}
			found.Uncovered, uncovered[c.folder] = append(found.Uncovered, noted), append(uncovered[c.folder], noted)
		}
	}
	for _, s := range stories {
		described, err := a.describeStory(ctx, s, uncovered[s.Folder])
		if err != nil {
			return found, err
		}
		found.Stories = append(found.Stories, described)
	}
	found.Count()
	return found, nil
}

func (a *auditor) note(ctx context.Context, c *commit) (render.Commit, error) {
	note, err := a.repo.Note(ctx, c.id)
	return render.Commit{ID: string(c.id), Time: note.Time, Author: note.Author, Subject: note.Subject}, err
}

// assignFolders gives a commit that touches no spec folder the story of its neighbours on a work branch.
func (a *auditor) assignFolders() {
	shared := make([]bool, len(a.commits))
	for _, ref := range a.project.Tips {
		for c := a.byID[ref.ID]; c != nil && !shared[c.index]; c = c.first() {
			shared[c.index] = true
		}
	}
	inherit := func(to, from *commit) {
		if to != nil && from != nil && to.folder == "" && !shared[to.index] && !shared[from.index] {
			to.folder = from.folder
		}
	}
	for _, c := range a.commits {
		inherit(c, c.first())
	}
	for _, c := range slices.Backward(a.commits) {
		inherit(c.first(), c)
	}
}
