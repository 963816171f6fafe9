package review

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/text/msg"
)

// workplaces are the disposable folders that back ends run in.
type workplaces struct {
	content *copies
	trusted *copies // for command back ends, if they must not be among the reviewed files
}

// asker sends one round's prompts to the back ends, in parallel.
type asker struct {
	*acceptor
	brief Brief
	in    workplaces

	ob    Observer
	slots *semaphore.Weighted
	show  func(row int, state msg.Message, final bool)
}

// ask is the middle of every review, stored or not: it words the questions, gets each reviewer's verdict, and challenges what blocks.
func (b Brief) ask(ctx context.Context, run TestRun, in workplaces, ob Observer) (Answers, error) {
	questions, err := Compose(b, run)
	if err != nil {
		return Answers{Failures: b.absent()}, err
	}
	a := &asker{acceptor: b.acceptor(ctx), brief: b, in: in, ob: ob, slots: semaphore.NewWeighted(int64(b.Config.Review.Parallel))}
	answers, err := a.askAll(ctx, questions)
	if err != nil {
		return answers, err
	}
	err = a.challenge(ctx, run, &answers)
	return answers, err
}

// askAll puts the questions to the models. One's failure does not stop the others, whose replies are kept for the next try.
func (a *asker) askAll(ctx context.Context, questions []Question) (Answers, error) {
	roles := make([]string, len(questions))
	for i, q := range questions {
		roles[i] = q.Reviewer.Name
	}
	var done func()
	a.show, done = a.ob.Rows(roles)
	all := make([]answer, len(questions))
	var group sync.WaitGroup
	for row, q := range questions {
		group.Go(func() {
			all[row] = a.askReviewer(ctx, row, q, restatedByRow(roles, row))
			if all[row].replies == nil {
				a.show(row, msg.ReviewRowNoVerdict(), true)
			}
		})
	}
	group.Wait()
	done()
	if ctx.Err() != nil {
		return Answers{}, ctx.Err()
	}
	return a.collect(all)
}

// restatedByRow says whose waiting replies the models of one reviewer's row restate. They restate that reviewer's own. The
// first row also takes those of reviewers that are no longer on the panel.
func restatedByRow(roles []string, row int) func(role string) bool {
	return func(role string) bool { return max(0, slices.Index(roles, role)) == row }
}

// askReviewer tries a reviewer's back ends until one has answered every part.
func (a *asker) askReviewer(ctx context.Context, row int, q Question, mine func(role string) bool) (got answer) {
	if got.err = a.restateWaiting(ctx, mine, a.models(row, q, 0)); got.err != nil {
		return got
	}
	for i, r := range q.routes {
		replies, err := a.askBackend(ctx, row, q.Reviewer, r, a.models(row, q, i))
		if err == nil {
			got.replies, got.cut = replies, r.layout.Cut
			return got
		}
		failure, theirs := errors.AsType[*backend.Failure](err)
		if !theirs || ctx.Err() != nil {
			got.err = err
			return got
		}
		got.failed = append(got.failed, failedCall{q.Reviewer.Name, r.Name, r.installed, failure})
		if r.installed {
			a.show(row, msg.ReviewRowFailed(r.Name, a.ob.Text(failure.Class.Message())), false)
		}
	}
	return got
}

// models lists a reviewer's installed back ends, starting with that of the given route.
func (a *asker) models(row int, q Question, first int) []model {
	var models []model
	for _, r := range slices.Concat(q.routes[first:], q.routes[:first]) {
		if !r.installed {
			continue
		}
		models = append(models, model{r.Name, func(ctx context.Context, asked question) (record.Reply, error) {
			return a.askModel(ctx, row, q.Reviewer.Name, r.candidate, asked)
		}})
	}
	return models
}

func (a *asker) askBackend(ctx context.Context, row int, reviewer panel.Reviewer, r route, models []model) ([]record.Reply, error) {
	if !r.installed {
		return nil, &backend.Failure{Class: record.Other, Advice: msg.ReviewNotInstalled()}
	}
	parts := len(r.layout.Parts)
	if parts == 0 || parts > a.brief.maxParts {
		return nil, &backend.Failure{Class: record.TooLarge, Advice: msg.ReviewOverBudget(r.MaxInput)}
	}
	questions, ended := make([]question, parts), msg.BackgroundRowKept
	for part := range questions {
		questions[part] = a.kept.question(reviewer, r.layout, part)
		// The parts share the reviewer's look-ups. The last parts get what is left over, since they tend to have the most room.
		questions[part].lookUps = (r.lookUps + part) / parts
	}
	if slices.ContainsFunc(questions, func(q question) bool { _, kept := a.kept.get(q.Key); return !kept }) {
		a.show(row, msg.ReviewRowAsking(r.Name, parts), false)
		ended = msg.ReviewRowAnswered
	}
	replies, failures := make([]record.Reply, parts), make([]error, parts)
	// After a failure no new call starts, while those under way finish and are kept.
	group, queue := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() error {
			if err := a.slots.Acquire(queue, 1); err != nil {
				return err
			}
			defer a.slots.Release(1)
			replies[part], failures[part] = a.accept(ctx, questions[part], models)
			if parts > 1 { // an unsplit change has no part number
				replies[part].Part = part + 1
			}
			return failures[part]
		})
	}
	first := group.Wait()
	// A back end's failure lets the next one be asked, so it must not hide an error that forbids that, such as a reply that waits.
	for _, err := range failures {
		if _, theirs := errors.AsType[*backend.Failure](err); err != nil && !theirs {
			return nil, err
		}
	}
	if first == nil {
		a.show(row, ended(replies[0].Backend), true)
	}
	return replies, first
}
