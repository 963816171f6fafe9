package review

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/review/reply"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// askModel is the one place where a reviewer's prompt goes to a back end. It gives the model's last word on the prompt.
// A reply that is still a look-up is no verdict.
func (a *asker) askModel(ctx context.Context, row int, role string, c candidate, prompt string, restating bool) (record.Reply, error) {
	if restating {
		if len(prompt) > c.MaxInput {
			return record.Reply{}, &backend.Failure{Class: record.TooLarge, Advice: msg.ReviewOverBudget(c.MaxInput)}
		}
		a.show(row, msg.ReviewRowRestating(c.Name), false)
	}
	return a.call(ctx, row, role, c, prompt, reply.Schema(false))
}

// call is one request to a model.
func (a *asker) call(ctx context.Context, row int, role string, c candidate, prompt, schema string) (record.Reply, error) {
	dir, release, err := a.folderFor(c)
	if err != nil {
		return record.Reply{}, err
	}
	started := time.Now()
	got, err := c.Run(ctx, backend.Request{
		Role: role, Kind: a.kind, Prompt: prompt, Schema: schema, Dir: dir,
		Timeout: a.config.Review.Timeout, Waiting: func(why msg.Message) { a.show(row, why, false) },
	})
	said := record.Reply{
		Role: role, Backend: c.Name, Model: got.Model, Family: cmp.Or(got.Family, c.Family), Via: record.Direct, Kind: c.Kind, Host: c.Host,
		Seconds: seconds(time.Since(started)), InputTokens: got.InputTokens, OutputTokens: got.OutputTokens, Wrote: release(),
	}
	if failure, theirs := errors.AsType[*backend.Failure](err); theirs {
		got.Text = failure.Said
	}
	setText(&said, got.Text, dir)
	// A finding that the model stated on the way to its answer is not lost. Its cost is counted with the answer.
	before := said
	before.Seconds, before.InputTokens, before.OutputTokens = 0, 0, 0
	setText(&before, got.Earlier, dir)
	return said, cmp.Or(a.kept.keepLeftover(before), err)
}

// folderFor gives a back end the copy that it runs in. An endpoint runs in none.
func (a *asker) folderFor(c candidate) (dir string, release func() (wrote []string), err error) {
	switch {
	case c.Kind == record.ByEndpoint || c.Kind == record.ByLocalEndpoint:
		return "", func() []string { return nil }, nil
	case c.Kind == record.ByCommand && a.trusted != nil:
		return a.trusted.take(c.OwnCopy)
	}
	return a.copies.take(c.OwnCopy)
}

// setText takes a model's words into a reply, less dir's path and any secret.
func setText(said *record.Reply, text, dir string) {
	cut := cutPath(text, dir)
	said.PathCut = cut != text
	said.Text, said.Masked = secret.Mask(cut)
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }
