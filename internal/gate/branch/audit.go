package branch

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// guest is another branch's work in this branch's range: a parent in a stack, or a branch that was merged in.
type guest struct {
	Story
	rounds []record.Round // those that the base lacks, oldest first
}

// guests lists the other folders that have rounds in the range.
func (state *State) guests(ctx context.Context) ([]guest, error) {
	own, err := state.ownStory()
	if err != nil {
		return nil, err
	}
	names, err := state.freshNames(ctx, "")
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
	guests := make([]guest, len(folders))
	for i, folder := range folders {
		guests[i].Story, err = readSpec(state.Tree, folder)
		if err != nil {
			return nil, err
		}
		guests[i].rounds, err = state.Read(byFolder[folder])
		if err != nil {
			return nil, err
		}
	}
	return guests, nil
}

// ownStory is Story, or none for a tag or a detached HEAD.
func (state *State) ownStory() (Story, error) {
	if state.Branch == "" {
		return Story{}, nil
	}
	return state.Story()
}

// buildGuests gives the base with the reviewed work of the guests that wanted accepts.
func (state *State) buildGuests(ctx context.Context, wanted func(guest) bool) (built, error) {
	guests, err := state.guests(ctx)
	if err != nil {
		return built{}, err
	}
	var rounds []record.Round
	for _, g := range guests {
		if wanted(g) {
			rounds = append(rounds, g.rounds...)
		}
	}
	return state.buildFrom(ctx, rounds)
}

// ownFrom is the tree that the branch's own work starts from.
func (state *State) ownFrom(ctx context.Context) (git.ID, error) {
	others, err := state.buildGuests(ctx, func(guest) bool { return true })
	return others.tree, err
}

// AuditFrom is the tree that a final audit starts from. Other stories are left
// out, since each has its own audit. Work with no spec stays in, or nobody would audit it.
func (state *State) AuditFrom(ctx context.Context) (git.ID, error) {
	stories, err := state.buildGuests(ctx, func(g guest) bool { return g.Spec != nil })
	return stories.tree, err
}

// isAuditedBy reports whether a round that passed is a final audit of this spec, whatever content it was about.
// A waiver stands for the audit only until one of the passing rounds repays it. From then on the audit itself is owed.
func (s Story) isAuditedBy(r record.Round, passing []record.Round) bool {
	repays := func(later record.Round) bool { return later.Settles(r) }
	isOpenWaiver := r.Waiver != nil && !slices.ContainsFunc(passing, repays)
	return (r.Subject.Kind() == record.Final || isOpenWaiver) && s.Is(r.Spec)
}

// Audited gives the passing final round, or the waiver, on this spec and this story's own work.
func (state *State) Audited(ctx context.Context) (*record.Round, error) {
	story, err := state.Story()
	if err != nil {
		return nil, err
	}
	// Most audits are found by their fingerprint, with no other round read.
	final, err := state.findSame(ctx, func(r record.Round) bool {
		return r.Waiver == nil && story.isAuditedBy(r, nil) && state.Policy().Passes(r)
	})
	if final != nil || err != nil {
		return final, err
	}
	passing, err := state.Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	passing = slices.DeleteFunc(passing, func(r record.Round) bool { return !state.Policy().Passes(r) })
	audits := func(r record.Round) bool { return story.isAuditedBy(r, passing) && state.Policy().Passes(r) }
	whole, err := state.Find(ctx, audits)
	if err != nil {
		return nil, err
	}
	if whole != nil {
		return whole, nil
	}
	rounds, err := state.Fresh(ctx, story.Folder)
	if err != nil {
		return nil, err
	}
	rounds = slices.DeleteFunc(rounds, func(r record.Round) bool { return !audits(r) })
	if len(rounds) == 0 {
		return nil, nil
	}
	// What lies under the story, or was merged in beside it, may have changed since.
	for _, startOf := range []func(context.Context) (git.ID, error){state.AuditFrom, state.ownFrom} {
		from, err := startOf(ctx)
		if err != nil {
			return nil, err
		}
		round, err := state.findStep(ctx, from, rounds)
		if err != nil {
			return nil, err
		}
		if round != nil {
			return round, nil
		}
	}
	return nil, nil
}

// findStep gives the newest of the rounds that saw the code which the viewed content adds to a tree.
// Set-up files are left out: an upgrade gets its own round, and changes nothing that a spec asks for.
func (state *State) findStep(ctx context.Context, from git.ID, rounds []record.Round) (*record.Round, error) {
	content, err := state.Between(ctx, from, state.Tree.ID)
	if err != nil {
		return nil, err
	}
	code := measured{state.Tree.ID, from, state.Paths.Code(content)}
	for _, round := range slices.Backward(rounds) {
		seen, err := state.sawCode(ctx, &round, code)
		if err != nil {
			return nil, err
		}
		if !seen {
			continue
		}
		fair, err := state.stands(ctx, &round)
		if err != nil {
			return nil, err
		}
		if fair {
			return &round, nil
		}
	}
	return nil, nil
}

func (state *State) sawCode(ctx context.Context, round *record.Round, code measured) (bool, error) {
	for _, step := range stepsOf(round) {
		// A waiver's step that follows an earlier round is only a part of the story.
		if step.After != "" {
			continue
		}
		if step.Fingerprint == code.content.Fingerprint {
			return true, nil
		}
		if step.FromTop != "" {
			step.Of = record.CodeStep // a trial merge would take the set-up files along
		}
		moved, err := state.matcher.isMoved(ctx, code, round, step)
		if err != nil {
			return false, err
		}
		if moved {
			return true, nil
		}
	}
	return false, nil
}

// Audits picks from a story's passing rounds, which come oldest first, the audits that still stand, newest first.
// The work is as the last round that counts left it, or else the last of all. All of it must be reviewed.
func (s Story) Audits(passing []record.Round, counts func(record.Round) bool) []record.Round {
	var newest, last *record.Round
	var counted []record.Round
	for _, round := range passing {
		if round.Subject.Kind().Series() != record.Change {
			continue
		}
		newest = &round
		if counts(round) {
			last, counted = &round, append(counted, round)
		}
	}
	last = cmp.Or(last, newest)
	var audits []record.Round
	for _, audit := range slices.Backward(passing) {
		followsAll := last == nil || last == newest && audit.Sequence >= last.Sequence
		if s.isAuditedBy(audit, passing) && (followsAll || sameWork(&audit, last)) && !missedOne(audit, counted) {
			audits = append(audits, audit)
		}
	}
	return audits
}

// missedOne reports whether an audit was run without one of these rounds, as when two teammates work side by side.
// A round's sequence is one more than the number of rounds that its clone had, so no more than that can precede it.
func missedOne(audit record.Round, rounds []record.Round) bool {
	earlier := map[string]bool{} // by content, which both may have had reviewed
	for _, round := range rounds {
		if round.Sequence <= audit.Sequence && round.Dir != audit.Dir {
			earlier[round.Fingerprint] = true
		}
	}
	return len(earlier) >= max(audit.Sequence, 1)
}

// auditOf gives the audit of a guest's work as the rounds that cover the range have it.
func (state *State) auditOf(ctx context.Context, g guest, used []record.Round) (*record.Round, error) {
	passing := slices.DeleteFunc(slices.Clone(g.rounds), func(r record.Round) bool { return !state.Policy().Passes(r) })
	isUsed := func(round record.Round) bool {
		return slices.ContainsFunc(used, func(r record.Round) bool { return r.Dir == round.Dir })
	}
	for _, audit := range g.Audits(passing, isUsed) {
		fair, err := state.stands(ctx, &audit)
		if err != nil {
			return nil, err
		}
		if fair {
			return &audit, nil
		}
	}
	return nil, nil
}

// sameWork reports whether two rounds were about the same code of their branch, whatever lay under it.
func sameWork(a, b *record.Round) bool {
	one, other := codeOf(a), codeOf(b)
	sameEdits := one.FromTop != "" && (one.FromTop == other.FromTop || one.FromBottom == other.FromBottom)
	return a.Fingerprint == b.Fingerprint || one.Fingerprint == other.Fingerprint || sameEdits
}

// hasCode reports whether a guest's passing rounds were about more than set-up files.
func (state *State) hasCode(g guest) bool {
	return slices.ContainsFunc(g.rounds, func(r record.Round) bool {
		files := slices.Clone(r.Files)
		for _, unread := range r.Unread {
			if unread.Why != record.CutContext {
				files = append(files, unread.File)
			}
		}
		// A waiver lists no files.
		code := r.Waiver != nil || slices.ContainsFunc(files, func(file string) bool { return !state.Paths.IsSetup(file) })
		return code && state.covers(r)
	})
}
