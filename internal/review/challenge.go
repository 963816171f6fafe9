package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/lookup"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/review/reply"
	"parecer/internal/text/msg"
)

// challenge has a fresh call try to refute the new blocking findings, and adds the result to the answers. Each finding
// goes to the back end that raised it, so that the author's model never overrules another family. A call that fails changes nothing.
func (a *asker) challenge(ctx context.Context, run TestRun, answers *Answers) error {
	disputed, err := a.challengeable(ctx, run, *answers)
	if err != nil {
		return err
	}
	// A relayed reply has no back end that could be asked.
	raisedBy := func(c candidate) []verdict.Merged {
		return slices.DeleteFunc(slices.Clone(disputed), func(f verdict.Merged) bool { return f.Backends[0] != c.Name })
	}
	backends := slices.DeleteFunc(a.brief.installedBackends(), func(c candidate) bool { return len(raisedBy(c)) == 0 })
	if len(backends) == 0 {
		return nil
	}
	var done func()
	a.show, done = a.ob.Rows(slices.Repeat([]string{record.Challenger}, len(backends)))
	challenges, failures := make([]record.Challenge, len(backends)), make([]*backend.Failure, len(backends))
	var group errgroup.Group
	for row, c := range backends {
		group.Go(func() (err error) {
			ended := msg.ReviewRowAnswered(c.Name)
			if _, kept := a.kept.challengeBy(c.Name); kept {
				ended = msg.BackgroundRowKept(c.Name)
			}
			challenges[row], err = a.askChallenger(ctx, row, c, raisedBy(c))
			if errors.As(err, &failures[row]) {
				a.show(row, msg.ReviewRowNoVerdict(), true)
				return nil
			}
			a.show(row, ended, true)
			return err
		})
	}
	err = group.Wait()
	done()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	for row, c := range backends {
		if failure := failures[row]; failure != nil {
			a.ob.Warn(msg.ChallengeFailed(c.Name, a.ob.Text(failure.Class.Message())))
			answers.Failures = append(answers.Failures, record.Failure{Role: record.Challenger, Backend: c.Name, Class: failure.Class})
			continue
		}
		if len(challenges[row].Answers) == 0 { // The reply is stored all the same, so that a person can read it.
			a.ob.Warn(msg.ChallengeFailed(c.Name, a.ob.Text(record.Unreadable.Message())))
		}
		if len(backends) > 1 {
			challenges[row].Part = row + 1
		}
		answers.Challenges = append(answers.Challenges, challenges[row])
	}
	return nil
}

func (a *asker) challengeable(ctx context.Context, run TestRun, answers Answers) ([]verdict.Merged, error) {
	b := a.brief
	if !b.challenged {
		return nil, nil
	}
	round := b.filled(run, answers)
	if err := b.readFindings(ctx, &round, b.state); err != nil || len(round.Findings) == 0 {
		return nil, err
	}
	earlier, err := b.earlierRounds(ctx, b.state)
	return verdict.Challengeable(round, slices.Concat(earlier, b.unrecorded(earlier)), b.Config.Gate.BlockOn), err
}

// askChallenger asks one back end about its findings. Its reply is kept, so that nobody can ask again for a better one.
func (a *asker) askChallenger(ctx context.Context, row int, c candidate, disputed []verdict.Merged) (record.Challenge, error) {
	if kept, found := a.kept.challengeBy(c.Name); found {
		// Since then a finding may have gained a second reviewer, and with that the right to block unchallenged.
		kept.Answers = slices.DeleteFunc(slices.Clone(kept.Answers), func(answer record.Answer) bool {
			return !slices.ContainsFunc(disputed, func(f verdict.Merged) bool { return f.Place() == answer.Place && f.Problem == answer.Problem })
		})
		return kept, nil
	}
	b := a.brief
	asked := prompt.Challenge{Challenger: b.challenger, Language: b.Config.Language, Diff: b.files, Sections: b.context, Related: b.related}
	for _, f := range disputed {
		lines, err := b.readable.Lines(f.File)
		if err != nil {
			return record.Challenge{}, err
		}
		text := fmt.Sprintf("%s, at %s: %s", f.Severity, cmp.Or(f.Place(), "no one place"), f.Problem)
		asked.Findings = append(asked.Findings, prompt.Disputed{ID: f.ID, Text: text, File: f.File, Line: f.Line, Lines: lines})
	}
	model, limit := prompt.Model{Budget: c.MaxInput, SeesFiles: c.seesFiles}, b.lookUpLimit(c)
	if limit > 0 {
		model.LookUpOffer = lookup.OfferSize
	}
	whole, shorter, shown := asked.Fit(model)
	if shown == 0 {
		return record.Challenge{}, &backend.Failure{Class: record.TooLarge}
	}
	a.show(row, msg.ReviewRowAsking(c.Name, 1), false)
	var ids []string
	for _, f := range disputed[:shown] {
		ids = append(ids, f.ID)
	}
	schema := func(lookUps bool) string { return reply.AnswersSchema(ids, lookUps) }
	said, err := a.askLooking(ctx, row, record.Challenger, c, lookingPrompt{whole, shorter, limit, schema, reply.ChallengerRequests})
	if err != nil {
		return record.Challenge{}, err
	}
	said.TextDigest = panel.Digest(b.challenger.Text)
	challenge, byID := record.Challenge{Reply: said}, reply.ReadAnswers(said.Text)
	for _, f := range disputed[:shown] {
		answer, found := byID[f.ID]
		if !found {
			continue
		}
		answer.Place, answer.Problem = f.Place(), f.Problem
		if answer.Ruling == record.Refuted {
			lines, err := b.readable.Lines(answer.File)
			if err != nil {
				return record.Challenge{}, err
			}
			if !reply.OccursOnce(answer.Quote, strings.Join(lines, "\n")) {
				answer.Ruling, answer.BadQuote = record.Unsure, true
			}
		}
		challenge.Answers = append(challenge.Answers, answer)
	}
	return challenge, a.kept.keepChallenge(challenge)
}
