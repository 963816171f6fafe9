package review

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/finding"
	"parecer/internal/msg"
	"parecer/internal/panel"
	"parecer/internal/record"
)

// Desk is what Ask works with.
type Desk struct {
	copies  *copies
	trusted *copies // where command back ends run, if they must not be among the reviewed files
	kept    *shelf

	config   config.Config
	kind     record.Kind
	command  string // how a person tries again; "" where nothing is stored
	maxParts int
	once     bool // one call a question, whatever comes back
}

func (b Brief) desk(content *copies, kept *shelf) Desk {
	return Desk{copies: content, kept: kept, config: b.Config, kind: b.kind(), command: b.command, maxParts: b.maxParts}
}

// sitting is the reviewers of one round at work.
type sitting struct {
	Desk
	ob    Observer
	slots *semaphore.Weighted
	show  func(row int, state msg.Message, final bool)
}

// Ask puts the questions to the models. One's failure does not stop the others, whose replies are kept for the next try.
func Ask(ctx context.Context, questions []Question, desk Desk, ob Observer) (Answers, error) {
	names := make([]string, len(questions))
	for i, q := range questions {
		names[i] = q.Reviewer.Name
	}
	s := &sitting{Desk: desk, ob: ob, slots: semaphore.NewWeighted(int64(desk.config.Review.Parallel))}
	var done func()
	s.show, done = ob.Rows(names)
	// While an earlier objection cannot be read there will be no verdict, so nothing else is paid for.
	all := []answer{s.rewriteObjections(ctx, questions)}
	if len(s.kept.objections()) == 0 {
		all = append(all, s.answerAll(ctx, questions)...)
	}
	done()
	if ctx.Err() != nil {
		return Answers{}, ctx.Err()
	}
	return s.collect(all)
}

func (s *sitting) answerAll(ctx context.Context, questions []Question) []answer {
	all := make([]answer, len(questions))
	var group sync.WaitGroup
	for row, q := range questions {
		group.Go(func() { all[row] = s.answer(ctx, row, q) })
	}
	group.Wait()
	return all
}

// answer tries a reviewer's back ends until one has answered every part.
func (s *sitting) answer(ctx context.Context, row int, q Question) (a answer) {
	for _, r := range q.routes {
		replies, err := s.askBackend(ctx, row, q.Reviewer, r)
		if err == nil {
			s.show(row, msg.ReviewRowAnswered(replies[0].Backend), true)
			a.replies, a.cut = replies, r.layout.cut
			return a
		}
		failure, theirs := errors.AsType[*backend.Failure](err)
		if !theirs {
			a.err = err
			break
		}
		a.passed = append(a.passed, passedOver{q.Reviewer.Name, r.candidate, failure})
		// After an objection, the next back end's approval must not take its place.
		if _, objects := s.kept.objectionOf(q.Reviewer.Name); objects || ctx.Err() != nil {
			break
		}
		if r.installed {
			s.show(row, msg.ReviewRowFailed(r.Name, s.ob.Text(failure.Class.Message())), false)
		}
	}
	s.show(row, msg.ReviewRowNoVerdict(), true)
	return a
}

func (s *sitting) askBackend(ctx context.Context, row int, reviewer panel.Reviewer, r route) ([]record.Reply, error) {
	if !r.installed {
		return nil, &backend.Failure{Class: record.Other, Advice: msg.ReviewNotInstalled()}
	}
	parts := len(r.layout.chunks)
	if parts == 0 || parts > s.maxParts {
		return nil, &backend.Failure{Class: record.TooLarge, Advice: msg.ReviewOverBudget(r.MaxInput)}
	}
	s.show(row, msg.ReviewRowAsking(r.Name, parts), false)
	replies := make([]record.Reply, parts)
	// After a failure no new call starts, while those under way finish and are kept.
	group, queue := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() error {
			if err := s.slots.Acquire(queue, 1); err != nil {
				return err
			}
			defer s.slots.Release(1)
			reply, err := s.askPart(ctx, row, reviewer, r, part)
			reply.Part = 0 // an unsplit change has no part number
			if parts > 1 {
				reply.Part = part + 1
			}
			replies[part] = reply
			return err
		})
	}
	return replies, group.Wait()
}

func (s *sitting) askPart(ctx context.Context, row int, reviewer panel.Reviewer, r route, part int) (record.Reply, error) {
	key := s.kept.keyOf(reviewer, r.layout.chunks[part])
	if reply, kept := s.kept.reply(key); kept {
		return reply, nil
	}
	reply, err := s.askFor(ctx, row, reviewer, r, part, false)
	if s.once {
		return reply, err
	}
	if isUnreadable(err) && s.mayAskAfresh(reply, reviewer) {
		reply, err = s.askFor(ctx, row, reviewer, r, part, true)
	}
	switch {
	case err == nil:
		// Keeping it only saves a later call, so the round goes on if that fails.
		_ = s.kept.keep(key, reply)
		return reply, nil
	case !objects(reply, s.config):
		return reply, err
	}
	o := objection{key, reply}
	if err := s.kept.keepObjection(o); err != nil {
		return reply, err
	}
	return s.rewrite(ctx, row, o, r.candidate)
}

// mayAskAfresh reports whether a second reply would replace no objection.
func (s *sitting) mayAskAfresh(unreadable record.Reply, reviewer panel.Reviewer) bool {
	_, objected := s.kept.objectionOf(reviewer.Name)
	return !objected && !objects(unreadable, s.config)
}

// askFor asks about one part. A reply that is no verdict comes with a failure.
func (s *sitting) askFor(ctx context.Context, row int, reviewer panel.Reviewer, r route, part int, again bool) (record.Reply, error) {
	reply, err := s.call(ctx, row, reviewer.Name, r.candidate, r.layout.prompt(reviewer, part, again))
	reply.TextDigest = panel.Digest(reviewer.Text)
	if err != nil {
		// Half a review is no verdict, but what it found is not lost.
		return record.Reply{}, cmp.Or(s.keepFragment(reply), err)
	}
	if !finding.Parse(reply.Text).Readable() {
		return reply, &backend.Failure{Class: record.Unreadable, Advice: msg.ReviewUnreadable()}
	}
	return reply, nil
}

func isUnreadable(err error) bool {
	failure, theirs := errors.AsType[*backend.Failure](err)
	return theirs && failure.Class == record.Unreadable
}
