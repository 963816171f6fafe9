package review

import (
	"cmp"

	"parecer/internal/backend"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// Answers is what the reviewers said, and which back ends were passed over.
type Answers struct {
	Replies  []record.Reply
	Failures []record.Failure
	cut      []string // the sections that some reviewer did not get whole
}

// answer is how one reviewer fared.
type answer struct {
	replies []record.Reply // one a part; none when every back end failed
	cut     []string
	passed  []passedOver
	err     error // ours, not a back end's
}

type passedOver struct {
	role    string
	backend candidate
	failure *backend.Failure
}

// collect puts the answers together, or explains why there is no verdict.
func (s *sitting) collect(all []answer) (Answers, error) {
	var answers Answers
	var ours error
	var class record.Class
	var details []msg.Message
	for _, a := range all {
		ours = cmp.Or(ours, a.err)
		answers.Replies, answers.cut = append(answers.Replies, a.replies...), append(answers.cut, a.cut...)
		for _, p := range a.passed {
			answers.Failures = append(answers.Failures, record.Failure{Role: p.role, Backend: p.backend.Name, Class: p.failure.Class})
			if a.replies != nil {
				continue
			}
			details = append(details, s.describe(p))
			// That a back end is absent says less than why a present one failed.
			if p.backend.installed {
				class = p.failure.Class
			}
		}
	}
	switch unread := s.kept.objections(); {
	case ours != nil:
		return answers, ours
	case len(unread) > 0:
		return answers, s.unreadObjection(unread[0]).With(details...)
	case class != "" && s.command == "":
		return answers, msg.Fail(class.Exit(), msg.ReviewNoOpinion(s.ob.Text(class.Message()))).With(details...)
	case class != "":
		return answers, msg.Fail(class.Exit(), msg.ReviewOutage(s.ob.Text(class.Message()), s.command)).With(details...)
	}
	answers.Replies = s.kept.withLeftovers(answers.Replies)
	return answers, nil
}

func (s *sitting) describe(p passedOver) msg.Message {
	why, _ := secret.Mask(p.failure.Detail)
	if p.failure.Advice.ID != "" {
		if why != "" {
			why += "\n  "
		}
		why += s.ob.Text(p.failure.Advice)
	}
	return msg.ReviewFailure(p.backend.Name, s.ob.Text(p.failure.Class.Message()), p.role, why)
}
