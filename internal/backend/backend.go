// Package backend sends one prompt to one back end, and brings back the
// model's reply or a classified failure.
//
// A back end is an AI tool's program (cli.go), an HTTP endpoint (endpoint.go) or a user's own command (command.go).
// Every request goes through [Backend.Run], where a sender keeps it within the service's limits and retries what may go away.
package backend

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/backend/usage"
	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// MaxReply is the size limit of a reply, in bytes.
const MaxReply = 1 << 20

// The variables that tell a reviewer's processes what they are running for.
const (
	RoleVariable = "PARECER_ROLE"
	KindVariable = "PARECER_KIND"
)

// Request is one question to a reviewer.
type Request struct {
	Role   string
	Kind   record.Kind
	Prompt string
	Dir    string // the disposable copy of the reviewed files

	// Schema is a JSON Schema for the reply, or "". A back end that cannot enforce one ignores it, and one that refuses
	// it is asked again without it, so the prompt must describe the fields too and the caller must check the reply.
	Schema string

	// Timeout bounds the call, with its retries and their pauses. It does not run while the request waits for its turn.
	Timeout time.Duration
	// Waiting, if set, is told of each wait and of its end.
	Waiting func(msg.Message)

	spent *usage.Spent // where the transport adds up what it sends
}

// Reply is a model's whole answer, in its own words.
type Reply struct {
	Text, Model, Family       string
	InputTokens, OutputTokens int

	// Earlier is what the model said on the way to Text: an answer in prose that its tool had it repeat as JSON,
	// or part of one that broke off before a retry. A finding in it must not be lost.
	Earlier string
}

// Backend is one way to reach a model. It is safe for concurrent use.
type Backend struct {
	Name     string
	Family   string // empty when unknown
	Model    string // empty when the tool chooses
	MaxInput int    // the prompt budget, in bytes
	Lookups  int    // the most further requests in which one reviewer may ask for files; 0 for one that can read them itself
	OwnCopy  bool   // it may be able to write, so it must not share a copy
	HasTools bool   // it can read the copy; an endpoint sees the prompt alone
	Kind     record.ReviewerKind
	Host     string // of an endpoint, with its port

	root     string // the real repository
	limits   limits
	stated   string // the family that the configuration gives, which outranks a model's name
	via      transport
	withheld bool // a clone's settings name it, and the person has not agreed to them
}

type transport interface {
	ask(ctx context.Context, r Request) (Reply, error)
	check(ctx context.Context) error
	installed() bool
	destination() string
	takesSchema() bool
}

// New builds the back end of this name: a command or an endpoint where the
// settings give one, otherwise a built-in tool. root is the real repository.
func New(name string, settings config.Backend, root string) (*Backend, error) {
	b := &Backend{
		root: root, Name: name, Model: settings.Model, MaxInput: settings.MaxInput, limits: limits{}.with(settings), withheld: settings.Withheld,
		stated: cmp.Or(aitool.FamilyOf(settings.Family), strings.ToLower(strings.TrimSpace(settings.Family))),
	}
	var err error
	t, builtIn := aitool.OfBackend(name)
	_, isService := ServiceNamed(name)
	switch {
	case len(settings.Command) > 0:
		b.useCommand(settings.Command, root)
	case settings.BaseURL != "":
		err = b.useEndpoint(settings)
	case builtIn:
		err = b.useTool(t, root)
	case isService:
		err = msg.Usage(msg.ReviewerNotAdded(name))
	default:
		err = msg.Usage(msg.ReviewerUnknown(builtInNames(), name))
	}
	if err != nil {
		return nil, err
	}
	b.Family = b.familyOf(b.Model)
	return b, nil
}

func builtInNames() string {
	var names []string
	for _, t := range aitool.All() {
		names = append(names, t.Backend)
	}
	return strings.Join(names, ", ")
}

func (b *Backend) familyOf(model string) string {
	return cmp.Or(b.stated, aitool.FamilyOf(model), b.Family)
}

// Installed reports whether there is something to run, or to call with its key.
func (b *Backend) Installed() bool { return b.via.installed() }

// Destination names where the code goes: a tool and its model, a host, or a command.
func (b *Backend) Destination() string { return b.via.destination() }

// Check tests the program and, where it can be done without booking quota,
// the login. Its error is a *Failure.
func (b *Backend) Check(ctx context.Context) error {
	if b.withheld {
		return advised(record.Other, msg.ConsentWithheld())
	}
	if err := b.via.check(ctx); err != nil {
		return failureOf(ctx, err)
	}
	return nil
}

// Run asks one question, until ctx ends. Its error is a *Failure.
func (b *Backend) Run(ctx context.Context, r Request) (Reply, error) {
	if b.withheld {
		return Reply{}, advised(record.Other, msg.ConsentWithheld())
	}
	if r.Schema != "" && !b.EnforcesSchema() {
		r.Schema = ""
	}
	reply, err := b.sendWithRetries(ctx, r)
	if err != nil {
		return Reply{}, failureOf(ctx, err)
	}
	switch {
	case len(reply.Text) > MaxReply:
		return Reply{}, oversized()
	case strings.TrimSpace(reply.Text) == "":
		return Reply{}, &Failure{Class: record.Unreadable, Advice: msg.ReviewerEmpty(), Said: reply.Earlier}
	}
	reply.Model = cmp.Or(reply.Model, b.Model)
	reply.Family = b.familyOf(reply.Model)
	return reply, nil
}

// Failure is why a back end gave no reply.
type Failure struct {
	Class  record.Class
	Detail string      // the back end's own words, on one short line; may be empty
	Advice msg.Message // what we know and what to do; its ID may be empty
	Said   string      // what there is of a reply that was cut off

	retryable     bool          // the same request may be answered later
	wait          time.Duration // how long the service asked us to wait, where waitStated
	waitStated    bool
	contextShared bool // the request may fit when no other is running
	badLuck       bool // the service rejected what its own model wrote, which the next try may get right
	onlyReasoning bool // the model answered only in its reasoning, as some do under a schema
}

func (f *Failure) Error() string {
	return strings.Join(strings.Fields(string(f.Class)+": "+f.Detail+" "+f.Advice.ID), " ")
}

func advised(class record.Class, advice msg.Message) *Failure {
	return &Failure{Class: class, Advice: advice}
}

func oversized() *Failure {
	return advised(record.Unreadable, msg.ReviewerFlood(MaxReply>>20))
}

func cutOff() *Failure { return advised(record.Unreadable, msg.ReviewerCutOff()) }

func failureOf(ctx context.Context, err error) *Failure {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return advised(record.Timeout, msg.ReviewerTimeout())
	}
	return &Failure{Class: record.Other, Detail: oneLine(err.Error())}
}
