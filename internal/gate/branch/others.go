package branch

import (
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/record/store"
)

// otherStory is another branch's work in this branch's range: a parent in a stack, or a branch that was merged in.
type otherStory struct {
	Story
	rounds []record.Round // those that the base lacks, oldest first
}

// branchName is the branch that the story was last reviewed on.
func (o otherStory) branchName() string { return o.rounds[len(o.rounds)-1].Branch }

// otherStories lists the other folders that have rounds in the range.
func (state State) otherStories(ctx context.Context) ([]otherStory, error) {
	own, err := state.ownStory()
	if err != nil {
		return nil, err
	}
	names, err := state.Rounds().FreshNames(ctx, "")
	if err != nil {
		return nil, err
	}
	var folders []string
	byFolder := map[string][]store.Name{}
	for _, name := range names {
		if name.Folder == own.Folder {
			continue
		}
		if byFolder[name.Folder] == nil {
			folders = append(folders, name.Folder)
		}
		byFolder[name.Folder] = append(byFolder[name.Folder], name)
	}
	others := make([]otherStory, len(folders))
	for i, folder := range folders {
		others[i].Story, err = readSpec(state.Tree, folder)
		if err != nil {
			return nil, err
		}
		others[i].rounds, err = state.Rounds().Read(byFolder[folder])
		if err != nil {
			return nil, err
		}
	}
	return others, nil
}

// ownStory is Story, or none for a tag or a detached HEAD.
func (state State) ownStory() (Story, error) {
	if state.Branch == "" {
		return Story{}, nil
	}
	return state.Story()
}

func anyStory(otherStory) bool { return true }

// othersWork works out how much of the content is reviewed work of other stories, counting those that wanted accepts. The
// result's From is the base with that work, so the branch's own work is what differs from it.
func (state State) othersWork(ctx context.Context, wanted func(otherStory) bool) (coverage.Coverage, error) {
	others, err := state.otherStories(ctx)
	if err != nil {
		return coverage.Coverage{}, err
	}
	var rounds []record.Round
	for _, other := range others {
		if wanted(other) {
			rounds = append(rounds, other.rounds...)
		}
	}
	return state.work.Reviewed(ctx, slices.DeleteFunc(rounds, func(r record.Round) bool { return !state.vouches(r) }))
}

// hadCode reports whether another story's passing rounds were about more than set-up files.
func (state State) hadCode(other otherStory) bool {
	return slices.ContainsFunc(other.rounds, func(r record.Round) bool {
		// A waiver lists no files that were sent.
		code := r.Waiver != nil || slices.ContainsFunc(r.Files, func(file string) bool { return !state.Paths.IsSetup(file) }) ||
			slices.ContainsFunc(r.Unread, func(u record.Unread) bool { return u.Why == record.Generated })
		// A round that repays a merged story's waiver reads that story's code, and not its own branch's.
		return code && state.vouches(r) && (r.Changed > 0 || len(r.Repays) == 0)
	})
}

func (state State) lacksSpec(other otherStory) bool {
	// A branch may have been renamed to one that needs no spec. In a queue, its own check has seen the last name.
	if _, numbered := state.Config.Gate.Issue(other.branchName()); state.Joined() && !numbered && other.Spec == nil {
		return false
	}
	return gate.Work{NeedsSpec: state.NeedsSpec(other.branchName()), HasCode: state.hadCode(other), SpecApproved: other.Approved()}.LacksSpec()
}
