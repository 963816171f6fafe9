package review

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"
	"time"

	"parecer/internal/backend"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// call is one request to a model.
func (s *sitting) call(ctx context.Context, row int, role string, c candidate, prompt string) (record.Reply, error) {
	dir, release, err := s.folderFor(c)
	if err != nil {
		return record.Reply{}, err
	}
	started := time.Now()
	got, err := c.Run(ctx, backend.Request{
		Role: role, Kind: s.kind, Prompt: prompt, Dir: dir,
		Timeout: s.config.Review.Timeout, Waiting: func(why msg.Message) { s.show(row, why, false) },
	})
	reply := record.Reply{
		Role: role, Backend: c.Name, Model: got.Model, Family: cmp.Or(got.Family, c.Family), Via: record.Direct, Kind: c.Kind, Host: c.Host,
		Seconds: seconds(time.Since(started)), InputTokens: got.InputTokens, OutputTokens: got.OutputTokens, Wrote: release(),
	}
	if failure, theirs := errors.AsType[*backend.Failure](err); theirs {
		// The last line of a reply that was cut off may be half of one.
		got.Text = failure.Said[:strings.LastIndexByte(failure.Said, '\n')+1]
	}
	setText(&reply, got.Text, dir)
	return reply, err
}

// folderFor gives a back end the copy that it runs in. An endpoint runs in none.
func (s *sitting) folderFor(c candidate) (dir string, release func() (wrote []string), err error) {
	switch {
	case c.Kind == record.ByEndpoint || c.Kind == record.ByLocalEndpoint:
		return "", func() []string { return nil }, nil
	case c.Kind == record.ByCommand && s.trusted != nil:
		return s.trusted.take(c.OwnCopy)
	}
	return s.copies.take(c.OwnCopy)
}

// setText takes a model's words into a reply, less dir's path and any secret.
func setText(reply *record.Reply, text, dir string) {
	cut := cutPath(text, dir)
	reply.PathCut = cut != text
	reply.Text, reply.Masked = secret.Mask(cut)
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }
