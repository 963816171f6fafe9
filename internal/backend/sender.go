package backend

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"parecer/internal/backend/usage"
	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

const (
	// The pauses before each retry double from firstPause, so that the last one comes after a busy minute is over.
	firstPause    = time.Second
	maxRetries    = 6
	maxBadOutputs = 2 // each of these retries costs a whole reply

	// defaultTimeout serves a request that states none.
	defaultTimeout = 540 * time.Second
)

// sender takes one request to its back end. It waits for a free slot and for room in the minute's limits,
// asks, and asks again after a failure that may go away.
type sender struct {
	backend *Backend
	request Request
	pacer   *pacer
	joined  context.Context // ends when another request met a failure that this one would meet too

	held   int64         // how many of the pacer's slots it has
	left   time.Duration // what remains of the timeout; waiting behind our own requests does not count
	waited bool          // the last thing that the user was told is that it waits
	said   string        // what the model said in the tries that failed
}

func (b *Backend) sendWithRetries(ctx context.Context, r Request) (Reply, error) {
	pacer := b.pacer()
	s := &sender{backend: b, request: r, pacer: pacer, joined: pacer.join(), left: cmp.Or(r.Timeout, defaultTimeout)}
	defer func() { pacer.slots.Release(s.held) }()

	waits, cancel := context.WithCancel(ctx)
	defer cancel()
	stopWatching := context.AfterFunc(s.joined, cancel)
	defer stopWatching()

	reply, err := s.run(ctx, waits)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = context.Cause(s.joined)
	}
	if err != nil && s.said != "" {
		failure := *failureOf(ctx, err) // a copy, since other requests may have been given the same one
		failure.Said = strings.TrimSuffix(s.said, "\n")
		return Reply{}, &failure
	}
	return reply, err
}

// run uses two contexts. Another request's failure may end this one's waiting, through waits.
// A request that has been sent is paid for already, so only ctx can end that.
func (s *sender) run(ctx, waits context.Context) (Reply, error) {
	if err := s.takeSlots(waits, 1); err != nil {
		return Reply{}, err
	}
	withSchema := s.request.Schema != ""
	for retries := 0; ; retries++ {
		reserved, err := s.pace(waits)
		if err != nil {
			return Reply{}, err
		}
		reply, failure := s.ask(ctx, reserved)
		if failure == nil {
			if withSchema && s.request.Schema == "" {
				s.backend.rememberSchemaRefusal()
			}
			reply.Earlier = s.said + reply.Earlier
			return reply, nil
		}
		if failure.badOutput && retries < maxBadOutputs {
			continue
		}
		if s.request.Schema != "" && failure.mayBeAboutSchema() {
			debug.Logf(debug.Request, "%s is asked again without the schema: %s", s.backend.Name, failure.Detail)
			s.request.Schema = ""
			s.pacer.correct(reserved, 0)
			continue
		}
		if failure.Class == record.Quota {
			s.pacer.failWaiting(failure)
		}
		if err := s.prepareRetry(waits, failure, retries); err != nil {
			return Reply{}, err
		}
	}
}

// ask makes one try, and notes the time and the tokens that it took.
func (s *sender) ask(ctx context.Context, reserved *reservation) (Reply, *Failure) {
	if s.waited {
		s.show(msg.ReviewerAskingNow(s.backend.Name))
		s.waited = false
	}
	ctx, cancel := context.WithTimeout(ctx, s.left)
	defer cancel()
	started := time.Now()
	s.request.spent = new(usage.Spent)
	reply, err := s.backend.via.ask(ctx, s.request)
	s.backend.noteSpent(*s.request.spent)
	s.left -= time.Since(started)
	if err != nil {
		failure := failureOf(ctx, err)
		if failure.Said != "" {
			s.said += failure.Said + "\n"
		}
		if failure.retryable {
			s.pacer.correct(reserved, 0) // the service turned it away, so it took no tokens
		}
		return Reply{}, failure
	}
	if reply.InputTokens > 0 {
		s.pacer.correct(reserved, reply.InputTokens+reply.OutputTokens)
	}
	return reply, nil
}

// prepareRetry gets ready for another try: it pauses, or it takes all of the server's slots so as to run alone.
// It returns the failure if another try would not help.
func (s *sender) prepareRetry(waits context.Context, failure *Failure, retries int) error {
	if failure.contextShared && s.held < s.pacer.size {
		return s.takeSlots(waits, s.pacer.size)
	}
	if !failure.retryable {
		return failure
	}
	pause := firstPause << retries
	if failure.waitStated {
		pause = failure.wait
	}
	if retries >= maxRetries || pause >= s.left {
		s.pacer.failWaiting(failure)
		return failure
	}
	s.left -= pause
	until := time.Now().Add(pause)
	s.announce(msg.ReviewerBusy(failure.Detail, s.backend.Name, secondsUntil(until)))
	// If we are told to wait a second time, our own requests are competing for the same minute. From now on they go one by one.
	if failure.waitStated && retries > 0 && s.held < s.pacer.size {
		if err := s.takeSlots(waits, s.pacer.size); err != nil {
			return err
		}
	}
	return sleep(waits, until, nil)
}

// takeSlots gives up the slots that the sender has, and waits for this many.
func (s *sender) takeSlots(waits context.Context, slots int64) error {
	s.pacer.slots.Release(s.held)
	s.held = 0
	if !s.pacer.slots.TryAcquire(slots) {
		s.announce(msg.ReviewerQueued(s.backend.Name))
		if err := s.pacer.slots.Acquire(waits, slots); err != nil {
			return err
		}
	}
	s.held = slots
	return nil
}

// pace waits until the request fits into the minute.
func (s *sender) pace(waits context.Context) (*reservation, error) {
	var announced time.Time
	for {
		// A slot may come free in the very moment in which the waiting requests are failed.
		if s.joined.Err() != nil {
			return nil, context.Canceled
		}
		reserved, until, sooner := s.pacer.reserve(s.pacer.limits.cost(s.request.Prompt))
		if reserved != nil {
			return reserved, nil
		}
		if !until.Equal(announced) {
			s.announce(msg.ReviewerPacing(s.backend.Name, secondsUntil(until)))
			announced = until
		}
		if err := sleep(waits, until, sooner); err != nil {
			return nil, err
		}
	}
}

func sleep(waits context.Context, until time.Time, sooner <-chan struct{}) error {
	select {
	case <-time.After(time.Until(until)):
	case <-sooner:
	case <-waits.Done():
	}
	return waits.Err()
}

func (s *sender) announce(wait msg.Message) {
	debug.Logf(debug.Request, "%s waits: %s %v", s.request.Role, wait.ID, wait.Args)
	s.show(wait)
	s.waited = true
}

func (s *sender) show(m msg.Message) {
	if s.request.Waiting != nil {
		s.request.Waiting(m)
	}
}

func secondsUntil(moment time.Time) int { return max(0, int(math.Ceil(time.Until(moment).Seconds()))) }
