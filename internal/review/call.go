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
func (a *asker) askModel(ctx context.Context, row int, role string, c candidate, q question) (record.Reply, error) {
	if !q.restating {
		return a.askLooking(ctx, row, role, c, lookingPrompt{
			text: q.Prompt, shorter: q.shorter, limit: q.lookUps, schema: reply.Schema,
			requests: func(text string) []string { return reply.Read(text).Requests },
		})
	}
	if len(q.Prompt) > c.MaxInput {
		return record.Reply{}, &backend.Failure{Class: record.TooLarge, Advice: msg.ReviewOverBudget(c.MaxInput)}
	}
	a.show(row, msg.ReviewRowRestating(c.Name), false)
	return a.call(ctx, row, role, c, q.Prompt, reply.Schema(false))
}

// call is one request to a model.
func (a *asker) call(ctx context.Context, row int, role string, c candidate, prompt, schema string) (record.Reply, error) {
	if a.brief.noModel {
		return record.Reply{}, msg.Blocked(msg.ReviewNoModel(a.brief.command))
	}
	dir, release, err := a.folderFor(c)
	if err != nil {
		return record.Reply{}, err
	}
	started := time.Now()
	got, err := c.Run(ctx, backend.Request{
		Role: role, Kind: a.brief.kind(), Prompt: prompt, Schema: schema, Dir: dir,
		Timeout: a.brief.Config.Review.Timeout, Waiting: func(why msg.Message) { a.show(row, why, false) },
	})
	said := record.Reply{
		Role: role, Backend: c.Name, Model: got.Model, Family: cmp.Or(got.Family, c.Family), Via: record.Direct, Kind: c.Kind, Host: c.Host,
		Seconds: seconds(time.Since(started)), InputTokens: got.InputTokens, OutputTokens: got.OutputTokens, Wrote: release(),
	}
	if failure, theirs := errors.AsType[*backend.Failure](err); theirs {
		got.Text = failure.Said
	}
	setText(&said, got.Text, dir)
	return said, cmp.Or(a.keepAside(said, cutPath(got.Earlier, dir)), err)
}

// keepAside keeps any findings that a reviewer stated before its final answer, as in a reply that also asked for a look-up.
// Their cost is counted with the final answer.
func (a *asker) keepAside(said record.Reply, text string) error {
	if said.Role == record.Challenger {
		return nil // it only answers findings, and raises none
	}
	said.Seconds, said.InputTokens, said.OutputTokens = 0, 0, 0
	setText(&said, text, "")
	return a.kept.keepLeftover(said)
}

// folderFor gives a back end the copy that it runs in. An endpoint runs in none.
func (a *asker) folderFor(c candidate) (dir string, release func() (wrote []string), err error) {
	switch {
	case c.isEndpoint():
		return "", func() []string { return nil }, nil
	case c.Kind == record.ByCommand && a.in.trusted != nil:
		return a.in.trusted.take(c.OwnCopy)
	}
	return a.in.content.take(c.OwnCopy)
}

// setText takes a model's words into a reply, less dir's path and any secret.
func setText(said *record.Reply, text, dir string) {
	cut := cutPath(text, dir)
	said.PathCut = cut != text
	said.Text, said.Masked = secret.Mask(cut)
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }
