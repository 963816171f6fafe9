package review

import (
	"cmp"
	"errors"

	"parecer/internal/backend"
	"parecer/internal/record"
	"parecer/internal/review/reply"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// Answers is what the reviewers said, and which back ends were passed over.
type Answers struct {
	Replies    []record.Reply
	Challenges []record.Challenge
	Failures   []record.Failure
	cut        []string // the sections that some reviewer did not get whole
}

// answer is how one reviewer fared.
type answer struct {
	replies []record.Reply // one a part; none when there is no verdict
	cut     []string
	failed  []failedCall
	err     error // what stopped the reviewer, other than its back ends' failures
}

// failedCall is a back end that gave a reviewer no verdict.
type failedCall struct {
	role, backend string
	installed     bool
	failure       *backend.Failure
}

// collect puts the answers together, or explains why there is no verdict.
func (a *asker) collect(all []answer) (Answers, error) {
	var answers Answers
	var stopped error
	var class record.Class
	var details []msg.Message
	for _, got := range all {
		stopped = cmp.Or(stopped, got.err)
		if waiting, is := errors.AsType[*notRestated](got.err); is {
			got.failed = append(got.failed, waiting.failures...)
		}
		answers.Replies, answers.cut = append(answers.Replies, got.replies...), append(answers.cut, got.cut...)
		for _, call := range got.failed {
			answers.Failures = append(answers.Failures, record.Failure{Role: call.role, Backend: call.backend, Class: call.failure.Class})
			if got.replies != nil {
				continue
			}
			details = append(details, a.describe(call))
			// The failure of an installed back end tells the user more than the absence of another, so it is the one
			// reported.
			if call.installed {
				class = call.failure.Class
			}
		}
	}
	switch waiting, waits := errors.AsType[*notRestated](stopped); {
	case waits && !a.brief.stores(): // with no file to point at, the refusal quotes the reply
		words, _ := reply.OwnWords(waiting.reply.Text)
		return answers, msg.Fail(msg.ExitUnreadable, msg.ReviewUnreadShown(waiting.reply.Role)).With(msg.UiText(words)).With(details...)
	case waits:
		return answers, msg.Fail(msg.ExitUnreadable, msg.ReviewUnreadKept(a.brief.command, a.kept.textFile(waiting.key), waiting.reply.Role)).With(details...)
	case stopped != nil:
		return answers, stopped
	case class != "" && !a.brief.stores():
		return answers, msg.Fail(class.Exit(), msg.ReviewNoOpinion(a.ob.Text(class.Message()))).With(details...)
	case class != "":
		return answers, msg.Fail(class.Exit(), msg.ReviewOutage(a.ob.Text(class.Message()), a.brief.command)).With(details...)
	}
	answers.Replies = a.kept.withLeftovers(answers.Replies)
	return answers, nil
}

func (a *asker) describe(call failedCall) msg.Message {
	why, _ := secret.Mask(call.failure.Detail)
	if call.failure.Advice.ID != "" {
		if why != "" {
			why += "\n  "
		}
		why += a.ob.Text(call.failure.Advice)
	}
	return msg.ReviewFailure(call.backend, a.ob.Text(call.failure.Class.Message()), call.role, why)
}
