package review

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"parecer/internal/backend"
	"parecer/internal/finding"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// sitting is the reviewers of one round at work.
type sitting struct {
	*job
	slots  *semaphore.Weighted
	copies *copies
	show   func(row int, state msg.Message, final bool)
}

// answer is how one seat fared.
type answer struct {
	replies []record.Reply // one a part; none when every back end failed
	cut     []string
	passed  []passedOver
	err     error // ours, not a back end's
}

type passedOver struct {
	backend *candidate
	failure *backend.Failure
}

// ask calls every reviewer. One's failure does not stop the others, whose replies are kept for the next try.
func (j *job) ask(ctx context.Context, seats []seat) error {
	names := make([]string, len(seats))
	for i, s := range seats {
		names[i] = s.role.name
	}
	s := sitting{job: j, slots: semaphore.NewWeighted(int64(j.State.Config.Review.Parallel)), copies: j.newCopies()}
	defer s.copies.discard()
	var done func()
	s.show, done = j.ob.Rows(names)
	answers := make([]answer, len(seats))
	var group sync.WaitGroup
	for i := range seats {
		group.Go(func() { answers[i] = s.fill(ctx, i, seats[i]) })
	}
	group.Wait()
	done()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return j.collect(names, answers)
}

// fill tries a seat's back ends until one has answered every part.
func (s *sitting) fill(ctx context.Context, row int, seat seat) (a answer) {
	for _, b := range seat.backends {
		if b.installed {
			s.show(row, msg.ReviewRowAsking(b.Name, len(b.layout.chunks)), false)
		}
		replies, err := s.askBackend(ctx, seat.role, b)
		failure, theirs := errors.AsType[*backend.Failure](err)
		if err == nil {
			s.show(row, msg.ReviewRowAnswered(replies[0].Backend), true)
			a.replies, a.cut = replies, b.layout.cut
			return a
		}
		if !theirs || ctx.Err() != nil {
			a.err = err
			break
		}
		a.passed = append(a.passed, passedOver{b, failure})
		if b.installed {
			s.show(row, msg.ReviewRowFailed(b.Name, s.className(failure.Class)), false)
		}
	}
	s.show(row, msg.ReviewRowNoVerdict(), true)
	return a
}

func (s *sitting) askBackend(ctx context.Context, r role, b *candidate) ([]record.Reply, error) {
	if !b.installed {
		return nil, &backend.Failure{Class: record.Other, Advice: msg.ReviewNotInstalled()}
	}
	parts := len(b.layout.chunks)
	if parts == 0 || parts > s.maxParts() {
		return nil, &backend.Failure{Class: record.TooLarge, Advice: msg.ReviewOverBudget(b.MaxInput)}
	}
	replies := make([]record.Reply, parts)
	// After a failure no new call starts, while those under way finish and are kept.
	group, queue := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() (err error) {
			if err := s.slots.Acquire(queue, 1); err != nil {
				return err
			}
			defer s.slots.Release(1)
			replies[part], err = s.askPart(ctx, r, b, part)
			return err
		})
	}
	return replies, group.Wait()
}

func (s *sitting) askPart(ctx context.Context, r role, b *candidate, part int) (record.Reply, error) {
	key := s.replyKey(r, b.layout.chunks[part])
	reply, kept := s.keptReply(key)
	if !kept {
		var err error
		reply, err = s.call(ctx, r, b, b.layout.prompt(r, part, false))
		if failure, ok := errors.AsType[*backend.Failure](err); ok && failure.Class == record.Unreadable {
			reply, err = s.call(ctx, r, b, b.layout.prompt(r, part, true))
		}
		if err != nil {
			return reply, err
		}
		s.keepReply(key, reply)
	}
	if reply.Part = 0; len(b.layout.chunks) > 1 {
		reply.Part = part + 1
	}
	return reply, nil
}

// call is one request to a model, on a copy of the content.
func (s *sitting) call(ctx context.Context, r role, b *candidate, prompt string) (record.Reply, error) {
	dir, release, err := s.copies.take(b.OwnCopy)
	if err != nil {
		return record.Reply{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.State.Config.Review.Timeout)
	defer cancel()
	started := time.Now()
	got, err := b.Run(ctx, backend.Request{Role: r.name, Kind: s.Kind, Prompt: prompt, Dir: dir})
	reply := record.Reply{
		Role: r.name, Backend: b.Name, Model: got.Model, Family: cmp.Or(got.Family, b.Family), Via: record.Direct,
		Seconds: seconds(time.Since(started)), InputTokens: got.InputTokens, OutputTokens: got.OutputTokens, Wrote: release(),
	}
	if err != nil {
		return reply, err
	}
	if !accept(&reply, got.Text, dir) {
		return reply, &backend.Failure{Class: record.Unreadable, Advice: msg.ReviewUnreadable()}
	}
	return reply, nil
}

// accept takes a model's words into a reply, less dir's path and any secret, and reports whether they are a verdict.
func accept(reply *record.Reply, text, dir string) bool {
	cut := cutPath(text, dir)
	reply.PathCut = cut != text
	reply.Text, reply.Masked = secret.Mask(cut)
	return finding.Parse(reply.Text).Readable()
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }

// collect puts the answers into the round, or explains why there is none.
func (j *job) collect(roles []string, answers []answer) error {
	var ours error
	var outage *msg.Error
	var details []msg.Message
	for i, a := range answers {
		ours = cmp.Or(ours, a.err)
		j.round.Replies = append(j.round.Replies, a.replies...)
		j.noteCut(a.cut)
		for _, p := range a.passed {
			j.round.Failures = append(j.round.Failures, record.Failure{Role: roles[i], Backend: p.backend.Name, Class: p.failure.Class})
			if a.replies != nil {
				continue
			}
			details = append(details, j.describe(roles[i], p))
			// That a back end is absent says less than why a present one failed.
			if p.backend.installed {
				outage = msg.Fail(p.failure.Class.Exit(), msg.ReviewOutage(j.className(p.failure.Class), j.Command()))
			}
		}
	}
	if ours != nil || outage == nil {
		return ours
	}
	return outage.With(details...)
}

func (j *job) describe(role string, p passedOver) msg.Message {
	why, _ := secret.Mask(p.failure.Detail)
	if p.failure.Advice.ID != "" {
		if why != "" {
			why += "\n  "
		}
		why += j.ob.Text(p.failure.Advice)
	}
	return msg.ReviewFailure(p.backend.Name, j.className(p.failure.Class), role, why)
}

func (j *job) className(class record.Class) string {
	return j.ob.Text(class.Message())
}
