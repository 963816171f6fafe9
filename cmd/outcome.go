package cmd

import (
	"path/filepath"

	"parecer/internal/gate/enforce"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/internal/ui/render"
)

// narrator is the UI as the use cases see it.
type narrator struct{ *ui.UI }

// Show prints how a round ended.
func (n narrator) Show(o review.Outcome) {
	switch o.Result {
	case review.Failed:
	case review.NothingToReview:
		if len(o.Round.Unread) > 0 {
			n.Say(enforce.UnreadNote(o.Round.Unread))
			return
		}
		n.Say(msg.ReviewNothing())
	case review.Waiting:
		n.Say(msg.ReviewWaiting(len(o.Awaited)))
		for _, prompt := range o.Awaited {
			n.Say(msg.ReviewPrompt(prompt.File, prompt.Role))
		}
		n.Say(msg.ReviewHowToRecord(o.Awaited[0].Role))
	default:
		if o.Round.Dir == "" {
			n.showUnstored(o)
			return
		}
		if o.Earlier {
			n.Note(msg.ReviewEarlier())
		}
		n.Say(headline(o.Result, render.Title(o.Round, n.Text)))
		n.Println(render.Console(o.Round, o.Verdict, n.Text))
		if o.Result == review.Approved && !o.Earlier {
			n.showRepaid(o.Round)
		}
	}
}

func (n narrator) showRepaid(round record.Round) {
	switch {
	case round.AuditFollows: // only a relayed round stops before its audit
		n.Say(msg.ReviewAuditOwed())
	case len(round.Repays) > 0:
		n.Say(msg.ReviewSettled(len(round.Repays)))
	}
}

func (n narrator) showUnstored(o review.Outcome) {
	n.Say(headline(o.Result, n.Text(msg.ReviewPreviewTitle())))
	n.Println(render.Console(o.Round, o.Verdict, n.Text))
	n.Say(msg.ReviewPreviewed())
}

// reviewJSON is the object of "review --json".
type reviewJSON struct {
	Result      review.Result         `json:"result"`
	Subject     record.Subject        `json:"subject"`
	Round       int                   `json:"round"`
	Dir         *string               `json:"dir,omitzero"`
	Independent bool                  `json:"independent"`
	TestsBefore record.TestRun        `json:"tests_before,omitempty"`
	Findings    []render.FindingJSON  `json:"findings"`
	Reviewers   []render.ReviewerJSON `json:"reviewers"`
	Failures    []record.Failure      `json:"failures"`
	Prompts     []review.Prompt       `json:"prompts,omitempty"`
	Error       string                `json:"error,omitempty"`
}

func (a *app) reviewJSON(o review.Outcome, err error) reviewJSON {
	out := reviewJSON{
		Result: o.Result, Subject: o.Round.Subject, Round: o.Round.Number, Dir: &o.Round.Dir, Independent: o.Round.Independent(),
		TestsBefore: o.Round.TestsBefore, Findings: render.FindingsJSON(o.Verdict.Findings), Reviewers: render.ReviewersJSON(o.Round),
		Failures: append([]record.Failure{}, o.Round.Failures...),
	}
	for _, prompt := range o.Awaited {
		if file, err := filepath.Rel(a.repo.Root, prompt.File); err == nil {
			prompt.File = filepath.ToSlash(file)
		}
		out.Prompts = append(out.Prompts, prompt)
	}
	if err != nil {
		out.Result, out.Error = review.Failed, a.ui.Describe(err)
	}
	if msg.ExitOf(err) == msg.ExitPerson {
		out.Result = review.NeedsPerson
	}
	return out
}

// headline says how a stored round ended.
func headline(result review.Result, title string) msg.Message {
	switch result {
	case review.Approved:
		return msg.ReviewResultApproved(title)
	case review.Waived:
		return msg.ReviewResultWaived(title)
	case review.NeedsPerson:
		return msg.ReviewResultNeedsPerson(title)
	default:
		return msg.ReviewResultChanges(title)
	}
}
