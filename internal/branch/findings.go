package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// OpenFindings lists what nobody fixed or rejected in the branch's rounds, on the lines where it now stands.
func (state *State) OpenFindings(ctx context.Context) ([]verdict.Open, error) {
	all, err := state.AllFindings(ctx)
	return slices.DeleteFunc(all, func(o verdict.Open) bool { return !o.Stands() }), err
}

// AllFindings lists every finding of the branch's rounds once, oldest first, with what became of it.
func (state *State) AllFindings(ctx context.Context) ([]verdict.Open, error) {
	if state.Branch == "" {
		return state.findingsIn(ctx, "") // CI checks out a commit: every new round is the branch's
	}
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	return state.findingsIn(ctx, story.Folder)
}

func (state *State) findingsIn(ctx context.Context, folder string) ([]verdict.Open, error) {
	rounds, err := state.Fresh(ctx, folder)
	if err != nil {
		return nil, err
	}
	all := verdict.Raised(rounds, state.Config.Gate.BlockOn)
	return all, state.Follow(ctx, all)
}

// Follow marks the findings whose code has been fixed, and moves the rest to the lines where they now stand.
func (state *State) Follow(ctx context.Context, all []verdict.Open) error {
	t := tracker{state: state, contents: map[string]git.ID{}, moves: map[[2]string]diff.Moves{}}
	for i := range all {
		if !all[i].Stands() {
			continue
		}
		if err := t.follow(ctx, &all[i]); err != nil {
			return err
		}
	}
	return nil
}

// tracker follows findings from the content that a round saw to later content. It compares each pair of files once.
type tracker struct {
	state    *State
	contents map[string]git.ID        // by the round's folder
	moves    map[[2]string]diff.Moves // by the ids of two versions of a file
}

func (t tracker) follow(ctx context.Context, o *verdict.Open) error {
	then, err := t.contentOf(ctx, o.Round)
	if err != nil {
		return err
	}
	if o.Reread != nil {
		o.Fixed, err = t.fixed(ctx, *o, then)
	}
	if err != nil || o.Fixed || then == "" || !o.Grounded {
		return err
	}
	now, err := t.compare(ctx, o.File, then, t.state.Tree.ID)
	o.Line = cmp.Or(now.moves.To(o.Line), o.Line)
	return err
}

// fixed reports whether the code had changed when a later round read it and let the finding go.
func (t tracker) fixed(ctx context.Context, o verdict.Open, then git.ID) (bool, error) {
	switch {
	case !o.Grounded:
		// No code can be watched, so only the word of reviewers who were asked about it counts.
		return o.Accepted() && o.Reread.Fingerprint != o.Round.Fingerprint, nil
	case then == "":
		// This clone lacks the content of a failed round. The round after it was asked about all its findings.
		return !verdict.Judge(o.Round, t.state.Config.Gate.BlockOn).Passed, nil
	}
	later, err := t.contentOf(ctx, *o.Reread)
	if err != nil {
		return false, err
	}
	c, err := t.compare(ctx, o.File, then, cmp.Or(later, t.state.Tree.ID))
	// Reviewers are asked about an accepted finding, whose fix may be anywhere in the file.
	if o.Accepted() || !c.moves.Had(o.Line) {
		return c.changed, err
	}
	return c.moves.To(o.Line) == 0, err
}

// contentOf is the tree that a round saw. In a clone that lacks it, a passing
// round's is that of the commit that brought its record, and a failed one's is "".
func (t tracker) contentOf(ctx context.Context, round record.Round) (git.ID, error) {
	if id, known := t.contents[round.Dir]; known {
		return id, nil
	}
	id, err := t.state.ReviewedTree(ctx, round)
	if err != nil {
		return "", err
	}
	if id == "" && verdict.Judge(round, t.state.Config.Gate.BlockOn).Passed {
		commits, err := t.state.Repo.Log(ctx, t.state.Base, t.state.Head, path.Join(round.Dir, "round.toml"))
		if err != nil {
			return "", err
		}
		if len(commits) > 0 {
			id = commits[0].ID
		}
	}
	t.contents[round.Dir] = id
	return id, nil
}

// ReviewedTree is the content that a round saw; "" if it does not say, or this clone lacks it.
func (p *Project) ReviewedTree(ctx context.Context, round record.Round) (git.ID, error) {
	// A record is anyone's text, and git would take more than an id here.
	if round.Tree == "" || strings.Trim(round.Tree, "0123456789abcdef") != "" {
		return "", nil
	}
	return p.Repo.TreeOf(ctx, git.ID(round.Tree))
}

type comparison struct {
	changed bool
	moves   diff.Moves // none where the file is the same, or absent on one side
}

func (t tracker) compare(ctx context.Context, file string, from, to git.ID) (comparison, error) {
	before, after := t.state.Repo.Tree(ctx, from), t.state.Repo.Tree(ctx, to)
	was, wasErr := VersionIn(before, file)
	is, isErr := VersionIn(after, file)
	if err := errors.Join(wasErr, isErr); err != nil {
		return comparison{}, err
	}
	if was.ID == is.ID || !was.IsFile() || !is.IsFile() {
		return comparison{changed: was.ID != is.ID}, nil
	}
	key := [2]string{was.ID, is.ID}
	if t.moves[key] == nil {
		t.moves[key] = diff.Follow(sourceIn(before, file), sourceIn(after, file))
	}
	return comparison{true, t.moves[key]}, nil
}

// sourceIn reads a file of code. One that is absent or too large has no lines to follow.
func sourceIn(tree fs.FS, file string) string {
	data, _ := disk.Read(tree, file)
	return disk.Text(data)
}
