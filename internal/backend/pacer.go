package backend

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// minute is the span over which services count their limits, plus a second for a request's way there.
const minute = 61 * time.Second

// unlimited stands for any number of requests at once.
const unlimited = 1 << 20

// pacer keeps this process's requests to one back end within its limits: how many may run at once,
// and how many requests and tokens fit into a minute.
type pacer struct {
	limits limits
	slots  *semaphore.Weighted
	size   int64 // how many slots there are

	mu         sync.Mutex
	recent     []*reservation  // of the last minute, oldest first
	corrected  chan struct{}   // closed when a request's real cost is known
	waiting    context.Context // cancelled to end the waits of the requests that have joined
	endWaiting context.CancelCauseFunc
}

// reservation is one request's share of a minute.
type reservation struct {
	at     time.Time
	tokens int
}

type pacerKey struct {
	name, destination string
	limits            limits
}

type serverKey struct {
	server string
	size   int64
}

// shared holds the pacers of the whole process, since a round builds a Backend anew for each reviewer that is pinned to it.
var shared = struct {
	sync.Mutex
	pacers  map[pacerKey]*pacer
	servers map[serverKey]*semaphore.Weighted
}{pacers: map[pacerKey]*pacer{}, servers: map[serverKey]*semaphore.Weighted{}}

// pacer finds the back end's pacer. Services count each model's minute apart, while two models on one server share its slots.
func (b *Backend) pacer() *pacer {
	shared.Lock()
	defer shared.Unlock()
	key := pacerKey{b.Name, b.Destination(), b.limits}
	if p := shared.pacers[key]; p != nil {
		return p
	}
	p := &pacer{limits: b.limits, size: int64(cmp.Or(b.limits.parallel, unlimited)), corrected: make(chan struct{})}
	p.waiting, p.endWaiting = context.WithCancelCause(context.Background())
	server := serverKey{cmp.Or(b.Host, b.Name), p.size}
	if shared.servers[server] == nil {
		shared.servers[server] = semaphore.NewWeighted(p.size)
	}
	p.slots = shared.servers[server]
	shared.pacers[key] = p
	return p
}

// join gives the context under which a request waits. The next call of failWaiting cancels it.
func (p *pacer) join() context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.waiting
}

// failWaiting ends the waits of the requests that have joined so far: they would wait only to meet the same failure.
func (p *pacer) failWaiting(failure *Failure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endWaiting(failure)
	p.waiting, p.endWaiting = context.WithCancelCause(context.Background())
}

// reserve reserves room for a request in the current minute. Where there is none, it says when there will be.
// The channel closes sooner if another request turns out to have cost less than was reserved.
func (p *pacer) reserve(tokens int) (reserved *reservation, until time.Time, sooner <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	p.recent = slices.DeleteFunc(p.recent, func(s *reservation) bool { return now.Sub(s.at) >= minute })
	// We count off the oldest requests until this one fits beside the rest. Alone in a minute, any request fits.
	for staying := p.recent; len(staying) > 0 && !p.fits(staying, tokens); staying = staying[1:] {
		until = staying[0].at.Add(minute)
	}
	if !until.IsZero() {
		return nil, until, p.corrected
	}
	reserved = &reservation{now, tokens}
	p.recent = append(p.recent, reserved)
	return reserved, until, nil
}

func (p *pacer) fits(others []*reservation, tokens int) bool {
	for _, s := range others {
		tokens += s.tokens
	}
	return (p.limits.requests == 0 || len(others) < p.limits.requests) && (p.limits.tokens == 0 || tokens <= p.limits.tokens)
}

// correct replaces a request's estimate with its real cost.
func (p *pacer) correct(reserved *reservation, tokens int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	reserved.tokens = tokens
	close(p.corrected)
	p.corrected = make(chan struct{})
}
