package backend

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"parecer/internal/record"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

const (
	// The pauses before each retry double from firstPause, so that the last one comes after a busy minute is over.
	firstPause = time.Second
	maxRetries = 6

	// defaultTimeout serves a request that states none.
	defaultTimeout = 540 * time.Second
)

// turn is one question on its way: it queues, keeps to the minute's limits, asks, and asks again after a passing failure.
type turn struct {
	backend *Backend
	request Request
	lane    *lane
	open    context.Context // ends when the lane turns this request away

	held   int64         // slots
	left   time.Duration // of the timeout; waiting behind our own requests takes none of it
	waited bool          // the user was last told of a wait
	said   string        // what the model said in the tries that failed
}

func (b *Backend) takeTurn(ctx context.Context, r Request) (Reply, error) {
	lane := b.lane()
	t := &turn{backend: b, request: r, lane: lane, open: lane.join(), left: cmp.Or(r.Timeout, defaultTimeout)}
	defer func() { lane.slots.Release(t.held) }()

	waits, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.open, cancel)()

	reply, err := t.run(ctx, waits)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		err = context.Cause(t.open)
	}
	if err != nil && t.said != "" {
		failure := *failureOf(ctx, err) // a copy, since other requests may have been given the same one
		failure.Said = strings.TrimSuffix(t.said, "\n")
		return Reply{}, &failure
	}
	return reply, err
}

// run asks under ctx and waits under waits: a request that is on its way is paid for, so only the user ends it.
func (t *turn) run(ctx, waits context.Context) (Reply, error) {
	if err := t.hold(waits, 1); err != nil {
		return Reply{}, err
	}
	withSchema := t.request.Schema != ""
	for retries := 0; ; retries++ {
		booked, err := t.pace(waits)
		if err != nil {
			return Reply{}, err
		}
		reply, failure := t.ask(ctx, booked)
		if failure == nil {
			if withSchema && t.request.Schema == "" {
				t.backend.rememberSchemaRefusal()
			}
			reply.Earlier = t.said + reply.Earlier
			return reply, nil
		}
		if t.request.Schema != "" && failure.mayBeAboutSchema() {
			debug.Logf(debug.Request, "%s is asked again without the schema: %s", t.backend.Name, failure.Detail)
			t.request.Schema = ""
			t.lane.settle(booked, 0)
			continue
		}
		if failure.Class == record.Quota {
			t.lane.turnAway(failure)
		}
		if err := t.cure(waits, failure, retries); err != nil {
			return Reply{}, err
		}
	}
}

func (t *turn) ask(ctx context.Context, booked *spending) (Reply, *Failure) {
	if t.waited {
		t.show(msg.ReviewerAskingNow(t.backend.Name))
		t.waited = false
	}
	ctx, cancel := context.WithTimeout(ctx, t.left)
	defer cancel()
	started := time.Now()
	reply, err := t.backend.via.ask(ctx, t.request)
	t.left -= time.Since(started)
	if err != nil {
		failure := failureOf(ctx, err)
		if failure.Said != "" {
			t.said += failure.Said + "\n"
		}
		if failure.passing {
			t.lane.settle(booked, 0) // no model read it
		}
		return Reply{}, failure
	}
	if reply.InputTokens > 0 {
		t.lane.settle(booked, reply.InputTokens+reply.OutputTokens)
	}
	return reply, nil
}

// cure does what may make a failure pass. It gives the failure back where nothing will.
func (t *turn) cure(waits context.Context, failure *Failure, retries int) error {
	if failure.crowded && t.held < t.lane.width {
		return t.hold(waits, t.lane.width)
	}
	if !failure.passing {
		return failure
	}
	pause := firstPause << retries
	if failure.stated {
		pause = failure.wait
	}
	if retries >= maxRetries || pause >= t.left {
		t.lane.turnAway(failure)
		return failure
	}
	t.left -= pause
	until := time.Now().Add(pause)
	t.announce(msg.ReviewerBusy(failure.Detail, t.backend.Name, secondsUntil(until)))
	// Told twice to wait, our own requests are racing for the same minute. From now on they go one by one.
	if failure.stated && retries > 0 && t.held < t.lane.width {
		if err := t.hold(waits, t.lane.width); err != nil {
			return err
		}
	}
	return t.sleep(waits, until, nil)
}

// hold exchanges the slots that the turn has for this many.
func (t *turn) hold(waits context.Context, slots int64) error {
	t.lane.slots.Release(t.held)
	t.held = 0
	if !t.lane.slots.TryAcquire(slots) {
		t.announce(msg.ReviewerQueued(t.backend.Name))
		if err := t.lane.slots.Acquire(waits, slots); err != nil {
			return err
		}
	}
	t.held = slots
	return nil
}

// pace waits until the request fits into the minute.
func (t *turn) pace(waits context.Context) (*spending, error) {
	var announced time.Time
	for {
		// A slot may come free in the very moment in which the lane turns us away.
		if t.open.Err() != nil {
			return nil, context.Canceled
		}
		booked, until, sooner := t.lane.admit(t.lane.limits.cost(t.request.Prompt))
		if booked != nil {
			return booked, nil
		}
		if !until.Equal(announced) {
			t.announce(msg.ReviewerPacing(t.backend.Name, secondsUntil(until)))
			announced = until
		}
		if err := t.sleep(waits, until, sooner); err != nil {
			return nil, err
		}
	}
}

func (t *turn) sleep(waits context.Context, until time.Time, sooner <-chan struct{}) error {
	select {
	case <-time.After(time.Until(until)):
	case <-sooner:
	case <-waits.Done():
	}
	return waits.Err()
}

func (t *turn) announce(wait msg.Message) {
	debug.Logf(debug.Request, "%s waits: %s %v", t.request.Role, wait.ID, wait.Args)
	t.show(wait)
	t.waited = true
}

func (t *turn) show(m msg.Message) {
	if t.request.Waiting != nil {
		t.request.Waiting(m)
	}
}

func secondsUntil(moment time.Time) int { return max(0, int(math.Ceil(time.Until(moment).Seconds()))) }
