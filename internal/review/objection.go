package review

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/finding"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// objection is a reply that turns the change down, or names a problem, in words
// that cannot be read. Nobody is asked afresh, since an approval would replace it:
// it waits until some model has put it into the line format.
type objection struct {
	key   string // of the question that it answers
	reply record.Reply
}

// objects reports whether a reply that is no verdict is an objection.
func objects(reply record.Reply, cfg config.Config) bool {
	return finding.Parse(reply.Text).Blocks(cfg.Gate.BlockOn)
}

// keepFragment keeps the start of a reply that was cut off, if it already stands against the change.
// It answers no question, so it joins the round beside a whole reply.
func (s *sitting) keepFragment(reply record.Reply) error {
	parsed := finding.Parse(reply.Text)
	switch {
	case parsed.Readable() && findsFault(reply):
		return s.kept.keep(leftoverKey(reply), reply)
	case !parsed.Readable() && objects(reply, s.config) && !s.once:
		return s.kept.keepObjection(objection{leftoverKey(reply), reply})
	}
	return nil
}

// rewriteObjections tries the objections of earlier runs on each back end of their reviewer.
func (s *sitting) rewriteObjections(ctx context.Context, questions []Question) (a answer) {
	for _, o := range s.kept.objections() {
		// A reviewer that has left the panel since is served by the first one's back ends.
		row := max(0, slices.IndexFunc(questions, func(q Question) bool { return q.Reviewer.Name == o.reply.Role }))
		for _, r := range questions[row].routes {
			if !r.installed {
				continue
			}
			_, err := s.rewrite(ctx, row, o, r.candidate)
			if err == nil {
				break
			}
			failure, theirs := errors.AsType[*backend.Failure](err)
			if !theirs || ctx.Err() != nil {
				return answer{err: err}
			}
			a.passed = append(a.passed, passedOver{o.reply.Role, r.candidate, failure})
		}
	}
	if len(s.kept.objections()) == 0 {
		a.replies = []record.Reply{} // the failures on the way were no outage
	}
	return a
}

// rewrite asks a back end once to put an objection into the line format, and keeps the result in its place.
func (s *sitting) rewrite(ctx context.Context, row int, o objection, c candidate) (record.Reply, error) {
	s.show(row, msg.ReviewRowRewriting(c.Name), false)
	lines, err := s.call(ctx, row, o.reply.Role, c, rewritePrompt(o.reply))
	if err != nil {
		return record.Reply{}, err
	}
	reply, faithful := o.rewrittenAs(lines, s.config)
	if !faithful {
		return record.Reply{}, &backend.Failure{Class: record.Unreadable, Advice: msg.ReviewNotRewritten()}
	}
	return reply, s.kept.keep(o.key, reply)
}

var placeInText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN_-]+\.\pL+:\d+`) })

// rewrittenAs joins an objection and its lines into one reply, and reports whether they may stand for it.
func (o objection) rewrittenAs(lines record.Reply, cfg config.Config) (reply record.Reply, faithful bool) {
	reply = o.reply
	reply.Text, reply.Original = lines.Text, &record.Original{Text: o.reply.Text, RewrittenBy: lines.Backend}
	reply.Seconds += lines.Seconds
	reply.InputTokens += lines.InputTokens
	reply.OutputTokens += lines.OutputTokens
	reply.PathCut, reply.Masked = reply.PathCut || lines.PathCut, reply.Masked || lines.Masked

	alone := record.Round{Replies: []record.Reply{reply}}
	verdict.Read(&alone)
	if !verdict.Judge(alone, cfg.Gate.BlockOn).Passed {
		return reply, !alone.Unreadable
	}
	// Lines that let the change through must account for every place that the objection raised.
	dropped := slices.ContainsFunc(finding.Parse(o.reply.Text).Unread, func(line string) bool {
		return !strings.Contains(lines.Text, placeInText().FindString(line))
	})
	return reply, !dropped
}

// unreadObjection is the refusal while an objection waits. With no file to point at, it quotes the reply.
func (s *sitting) unreadObjection(o objection) *msg.Error {
	if s.command == "" {
		return msg.Fail(msg.ExitUnreadable, msg.ReviewObjectionShown(o.reply.Role)).With(msg.UiText(o.reply.Text))
	}
	return msg.Fail(msg.ExitUnreadable, msg.ReviewObjection(s.command, s.kept.textFile(o), o.reply.Role))
}
