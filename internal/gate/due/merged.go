package due

import (
	"cmp"
	"context"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/safe"
)

// A waiver that was merged is repaid from any later branch. Reviewers get the waived files as they are
// now, against the base that the waived work started from. So a finding can be fixed on that branch.

// mergedRepayments gives one Repayment for each story of the base that has open waivers. fresh are the rounds that the base lacks.
func mergedRepayments(ctx context.Context, state branch.State, fresh []record.Round) ([]Repayment, error) {
	names, err := state.Rounds().Names("")
	if err != nil {
		return nil, err
	}
	all, err := state.Rounds().Read(names)
	if err != nil {
		return nil, err
	}
	var open []record.Round
	for _, waiver := range verdict.OpenWaivers(all, state.Config.Gate.BlockOn) {
		// The git directory and the records branch also hold the waivers of work that was never merged.
		merged, err := state.Rounds().InBase(ctx, waiver)
		if err != nil {
			return nil, err
		}
		if merged && !slices.ContainsFunc(fresh, func(r record.Round) bool { return r.Dir == waiver.Dir }) {
			open = append(open, waiver)
		}
	}
	var repayments []Repayment
	for len(open) > 0 {
		folder := open[0].Folder()
		inFolder := func(r record.Round) bool { return r.Folder() == folder }
		elsewhere := func(r record.Round) bool { return !inFolder(r) }
		waivers, rounds := slices.DeleteFunc(slices.Clone(open), elsewhere), slices.DeleteFunc(slices.Clone(all), elsewhere)
		open = slices.DeleteFunc(open, inFolder)

		story, err := branch.ReadStory(state.Tree, folder)
		if err != nil {
			return nil, err
		}
		audited := slices.ContainsFunc(rounds, func(r record.Round) bool {
			return r.Subject.Kind() == record.Final && r.Sequence > waivers[len(waivers)-1].Sequence && state.Passes(r)
		})
		auditDue := gate.AuditDue(gate.Verify, gate.Work{HasSpec: story.Spec != nil, HasCode: true, NoAuditor: len(state.Config.Review.Final) == 0})
		repayment := newRepayment(waivers, auditDue && !audited)
		repayment.merged, repayment.story, repayment.rounds = true, story, rounds
		repayments = append(repayments, repayment)
	}
	return repayments, nil
}

// mergedScope is the waived files, or for the audit all the files of the story.
// The round vouches for its own branch too, so it also has whatever is unreviewed there.
func (r Repayment) mergedScope(ctx context.Context, state branch.State, kind record.Kind) (Scope, error) {
	rounds := r.Waivers
	if kind == record.Final {
		rounds = r.rounds
	}
	start := state.Repo.EmptyTree() // Where this clone lacks that base, the files are sent whole.
	if base := git.ID(rounds[0].Base); base.IsValid() {
		commit, err := state.Repo.Commit(ctx, string(base))
		if err != nil {
			return Scope{}, err
		}
		start = cmp.Or(commit, start)
	}
	files, err := filesOf(ctx, state, rounds, start)
	if err != nil {
		return Scope{}, err
	}
	all, err := since(ctx, state, start)
	if err != nil {
		return Scope{}, err
	}
	own, err := unreviewed(ctx, state)
	if err != nil {
		return Scope{}, err
	}
	waived := all.Only(func(file string) bool { return files[safe.UTF8(file)] })
	others := slices.DeleteFunc(slices.Clone(own.Changes), func(c diff.Change) bool { return slices.Contains(waived.Paths(), c.Path) })
	return Scope{own.From, append(waived.Changes, others...)}, nil
}

// filesOf gives the files that some rounds were about, under every name that they have had since start.
func filesOf(ctx context.Context, state branch.State, rounds []record.Round, start git.ID) (map[string]bool, error) {
	files := map[string]bool{}
	for _, round := range rounds {
		listed := round.Files
		if round.Waiver != nil {
			listed = round.Waiver.Files
		}
		if round.Waiver != nil && round.Waiver.FilesUnknown {
			// Format 1 lists no files, so all count that had changed when the record was committed.
			commits, err := state.Repo.Log(ctx, start, state.Head, round.Dir)
			if err != nil {
				return nil, err
			}
			commits = append(commits, git.Commit{ID: state.Head})
			content, err := state.Between(ctx, start, commits[0].ID)
			if err != nil {
				return nil, err
			}
			listed = Scope{Changes: content.Changes}.Paths()
		}
		for _, file := range listed {
			files[safe.UTF8(file)] = true
		}
	}
	renames, err := state.Repo.Renames(ctx, start, state.Head)
	for _, rename := range renames {
		files[safe.UTF8(rename.To)] = files[safe.UTF8(rename.To)] || files[safe.UTF8(rename.From)]
	}
	return files, err
}
