package review

import (
	"cmp"
	"context"
	"slices"
	"time"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/review/findings"
	"parecer/internal/sys/disk"
	"parecer/internal/ui/render"
)

// Store numbers the round, carries earlier decisions into it, and writes it.
func Store(ctx context.Context, b Brief, run TestRun, answers Answers, ob Observer) (record.Round, error) {
	round := b.filled(run, answers)
	if !b.state.Policy().Admits(round) {
		return round, cmp.Or(b.keptReplies().reopen(), b.notIndependent())
	}
	err := writing(ctx, b.state, ob, func() error {
		// Someone may have decided on a finding while the models worked.
		state := b.state.WithLocalRecords(ctx)
		if err := number(&round, state, b.story.Folder); err != nil {
			return err
		}
		store.Seal(&round, b.story.Folder)
		if err := b.readFindings(ctx, &round, state); err != nil {
			return err
		}
		if settlesUnrecorded(round) {
			earlier, err := b.earlierRounds(ctx, state)
			if err != nil {
				return err
			}
			round.EarlierFindings = b.unrecordedFindings(earlier)
		}
		files, err := store.Encode(round, render.Markdown(round, verdict.Judge(round, b.Config.Gate.BlockOn), ob.Text))
		if err != nil {
			return err
		}
		return state.Rounds().Keep(ctx, files, b.checkedOut)
	})
	if err != nil {
		return round, err
	}
	if settlesUnrecorded(round) {
		disk.Discard(b.unrecordedDir())
	}
	b.clearReplies()
	b.endBackground()
	return round, nil
}

// settlesUnrecorded reports whether a round settles the findings that made no round: its reviewers were told of them, or a person waived them.
func settlesUnrecorded(round record.Round) bool {
	return len(round.Replies) > 0 || round.Waiver != nil && round.FormattedFrom == ""
}

// readFindings reads a round's replies into its findings, and carries over the rejections that they repeat: the branch's own, then the base's.
func (b Brief) readFindings(ctx context.Context, round *record.Round, state branch.State) error {
	verdict.Read(round)
	if state.Project == nil || len(round.Findings) == 0 {
		return nil
	}
	if err := notePlaces(ctx, round, state); err != nil || !b.stores() {
		return err
	}
	earlier, err := b.earlierRounds(ctx, state)
	if err != nil {
		return err
	}
	round.Decisions = verdict.Carry(earlier, *round)
	remembered, err := b.remembered(ctx, round.Findings, earlier)
	round.Decisions = append(round.Decisions, verdict.Recall(remembered, *round)...)
	return err
}

// filled is the round with what the tests and the reviewers said.
func (b Brief) filled(run TestRun, answers Answers) record.Round {
	round := b.Round
	round.Tests, round.TestCommand = cmp.Or(run.Result, record.TestsNotRun), run.Command
	round.TestsBefore = cmp.Or(run.before, round.TestsBefore) // a relayed round has its own already
	round.Findings = slices.Concat(round.Findings, run.findings)
	round.Replies, round.Challenges, round.Failures = answers.Replies, answers.Challenges, answers.Failures
	round.Unread = withCuts(round.Unread, answers.cut)
	return round
}

// number puts the round after those of its folder.
func number(round *record.Round, state branch.State, folder string) error {
	names, err := state.Rounds().Names(folder)
	round.Number, round.Sequence, round.Created = 1, len(names)+1, time.Now().UTC().Truncate(time.Second)
	for _, name := range names {
		if name.Subject == round.Subject {
			round.Number = max(round.Number, name.Number+1)
		}
	}
	return err
}

// notePlaces notes the code at each finding's place, or that the reviewed content has no such place. Each file is read once.
func notePlaces(ctx context.Context, round *record.Round, state branch.State) error {
	files, noted := map[string]findings.Listing{}, map[string]bool{}
	for i, f := range round.Findings {
		if f.File == "" {
			continue
		}
		if _, known := files[f.File]; !known {
			listing, err := findings.ListingOf(ctx, state.Repo, state.Tree.ID, f.File)
			if err != nil {
				return err
			}
			files[f.File] = listing
		}
		seen, exists := files[f.File].At(f.Line)
		round.Findings[i].Seen = seen
		place := record.Row{File: f.File, Line: f.Line}.Place()
		if !exists && !noted[place] {
			noted[place], round.Ungrounded = true, append(round.Ungrounded, place)
		}
	}
	return nil
}
