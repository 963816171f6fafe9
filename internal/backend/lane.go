package backend

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// window is a service's minute, and a second for the time that a request takes to get there.
const window = 61 * time.Second

// unlimited stands for any number of requests at once.
const unlimited = 1 << 20

// lane is what this process's requests to one back end share: the server's slots and the minute's allowance.
type lane struct {
	limits limits
	slots  *semaphore.Weighted
	width  int64 // how many slots there are

	mu      sync.Mutex
	spent   []*spending   // oldest first
	settled chan struct{} // closed when a request's real cost is known
	open    context.Context
	close   context.CancelCauseFunc
}

// spending is one request's share of a minute.
type spending struct {
	at     time.Time
	tokens int
}

type laneKey struct {
	name, destination string
	limits            limits
}

type serverKey struct {
	server string
	width  int64
}

// shared is process-wide, since a round builds a Backend anew for each reviewer that is pinned to it.
var shared = struct {
	sync.Mutex
	lanes   map[laneKey]*lane
	servers map[serverKey]*semaphore.Weighted
}{lanes: map[laneKey]*lane{}, servers: map[serverKey]*semaphore.Weighted{}}

// lane finds the back end's lane. Services count each model's minute apart, while two models on one server share its slots.
func (b *Backend) lane() *lane {
	shared.Lock()
	defer shared.Unlock()
	key := laneKey{b.Name, b.Destination(), b.limits}
	if l := shared.lanes[key]; l != nil {
		return l
	}
	l := &lane{limits: b.limits, width: int64(cmp.Or(b.limits.parallel, unlimited)), settled: make(chan struct{})}
	l.open, l.close = context.WithCancelCause(context.Background())
	server := serverKey{cmp.Or(b.Host, b.Name), l.width}
	if shared.servers[server] == nil {
		shared.servers[server] = semaphore.NewWeighted(l.width)
	}
	l.slots = shared.servers[server]
	shared.lanes[key] = l
	return l
}

// join gives a context that ends with the next failure that is given to turnAway.
func (l *lane) join() context.Context {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open
}

// turnAway ends the waits of the requests that have joined so far: they would wait only to meet the same failure.
func (l *lane) turnAway(failure *Failure) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.close(failure)
	l.open, l.close = context.WithCancelCause(context.Background())
}

// admit books a request into the minute. Where it does not fit yet, it says when it will, unless a settled cost makes room sooner.
func (l *lane) admit(tokens int) (booked *spending, until time.Time, sooner <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	l.spent = slices.DeleteFunc(l.spent, func(s *spending) bool { return now.Sub(s.at) >= window })
	// The oldest requests leave the minute first. An empty minute takes any request.
	for staying := l.spent; len(staying) > 0 && !l.fits(staying, tokens); staying = staying[1:] {
		until = staying[0].at.Add(window)
	}
	if !until.IsZero() {
		return nil, until, l.settled
	}
	booked = &spending{now, tokens}
	l.spent = append(l.spent, booked)
	return booked, until, nil
}

func (l *lane) fits(beside []*spending, tokens int) bool {
	for _, s := range beside {
		tokens += s.tokens
	}
	return (l.limits.requests == 0 || len(beside) < l.limits.requests) && (l.limits.tokens == 0 || tokens <= l.limits.tokens)
}

// settle replaces a request's estimate with its real cost.
func (l *lane) settle(booked *spending, tokens int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	booked.tokens = tokens
	close(l.settled)
	l.settled = make(chan struct{})
}
