// Package backend sends one prompt to one back end, and brings back the
// model's reply or a classified failure.
//
// A back end is an AI tool's program (cli.go), an HTTP endpoint (endpoint.go) or a user's own command (command.go).
// Every request goes through [Backend.Run]. There a sender (sender.go) waits until the service's limits have room for it,
// and tries again after a failure that may go away, such as a rate limit.
package backend

import (
	"cmp"
	"context"
	"os"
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
	// Waiting, if set, is called with a message when the request starts to wait, and again when it is sent.
	Waiting func(msg.Message)

	spent *usage.Spent // the transport adds its requests and tokens to this
}

// Reply is a model's whole answer, in its own words.
type Reply struct {
	Text, Model, Family       string
	InputTokens, OutputTokens int

	// Earlier holds the model's answers from before Text. One may be in prose, which its tool made it repeat as JSON,
	// or may have broken off before a retry. They are kept because they may hold a finding that Text lacks.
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

	root         string // the real repository
	limits       limits
	statedFamily string // from the settings; it overrides the family that a model's name suggests
	destination  string
	takesSchema  bool // it has a way to be given a JSON Schema
	via          transport
	withheld     bool // a clone's settings name it, and the person has not agreed to them
}

// transport is what differs between an AI tool, an endpoint and a command.
type transport interface {
	ask(ctx context.Context, r Request) (Reply, error)
	check(ctx context.Context) error
	installed() bool
}

// New builds the back end of this name: a command or an endpoint where the
// settings give one, otherwise a built-in tool. root is the real repository.
func New(name string, settings config.Backend, root string) (*Backend, error) {
	b := &Backend{
		Name: name, Model: settings.Model, MaxInput: settings.MaxInput,
		root: root, limits: limits{}.with(settings), withheld: settings.Withheld,
		statedFamily: cmp.Or(aitool.FamilyOf(settings.Family), strings.ToLower(strings.TrimSpace(settings.Family))),
	}
	var err error
	t, builtIn := aitool.OfBackend(name)
	_, isService := ServiceNamed(name)
	switch {
	case len(settings.Command) > 0:
		b.useCommand(settings.Command)
	case settings.BaseURL != "":
		err = b.useEndpoint(settings)
	case builtIn:
		err = b.useTool(t)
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

// familyOf falls back on the tool's usual family where neither the settings nor the model's name give one.
func (b *Backend) familyOf(model string) string {
	return cmp.Or(b.statedFamily, aitool.FamilyOf(model), b.Family)
}

// Installed reports whether the program is on this machine, or, for an endpoint, whether it has the key that it needs.
func (b *Backend) Installed() bool { return b.via.installed() }

// Destination names where the code goes: a tool and its model, a host, or a command.
func (b *Backend) Destination() string { return b.destination }

// Check tests the program and, where it can be done without spending quota,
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
	switch {
	case err != nil:
		return Reply{}, failureOf(ctx, err)
	case len(reply.Text) > MaxReply:
		return Reply{}, oversized()
	case strings.TrimSpace(reply.Text) == "":
		return Reply{}, &Failure{Class: record.Unreadable, Advice: msg.ReviewerEmpty(), Said: reply.Earlier}
	}
	reply.Model = cmp.Or(reply.Model, b.Model)
	reply.Family = b.familyOf(reply.Model)
	return reply, nil
}

// checkNetwork fails at once inside a calling tool's sandbox, where a back end would retry for minutes.
func checkNetwork() error {
	for _, t := range aitool.All() {
		if t.Offline != "" && os.Getenv(t.Offline) != "" {
			return advised(record.Network, msg.ReviewerSandboxed(t.Name))
		}
	}
	return nil
}
