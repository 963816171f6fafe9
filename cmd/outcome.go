package cmd

import (
	"path/filepath"

	"parecer/internal/problem"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/review"
	"parecer/internal/ui"
)

// narrator is the UI as the use cases see it.
type narrator struct{ *ui.UI }

// Show prints how a round ended.
func (n narrator) Show(o review.Outcome) {
	switch o.Result {
	case review.Failed:
	case review.NothingToReview:
		n.Say(problem.Say("review.nothing"))
	case review.Waiting:
		n.Say(problem.Say("review.waiting").N(len(o.Awaited)))
		for _, prompt := range o.Awaited {
			n.Say(problem.Say("review.prompt", "Role", prompt.Role, "File", prompt.File))
		}
		n.Say(problem.Say("review.how-to-record", "Role", o.Awaited[0].Role))
	default:
		if o.Earlier {
			n.Note(problem.Say("review.earlier"))
		}
		n.Say(problem.Say("review.result-"+string(o.Result), "Title", render.Title(o.Round, n.Text)))
		n.Println(render.Console(o.Round, o.Verdict, n.Text))
	}
}

// reviewJSON is the object of "review --json".
type reviewJSON struct {
	Result      review.Result         `json:"result"`
	Subject     record.Subject        `json:"subject"`
	Round       int                   `json:"round"`
	Dir         string                `json:"dir"`
	Independent bool                  `json:"independent"`
	Findings    []render.FindingJSON  `json:"findings"`
	Reviewers   []render.ReviewerJSON `json:"reviewers"`
	Failures    []record.Failure      `json:"failures"`
	Prompts     []review.Prompt       `json:"prompts,omitempty"`
	Error       string                `json:"error,omitempty"`
}

func (a *app) reviewJSON(o review.Outcome, err error) reviewJSON {
	out := reviewJSON{
		Result: o.Result, Subject: o.Round.Subject, Round: o.Round.Number, Dir: o.Round.Dir, Independent: o.Round.Independent(),
		Findings: render.FindingsJSON(o.Verdict.Findings), Reviewers: render.ReviewersJSON(o.Round),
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
	if problem.ExitOf(err) == problem.Person {
		out.Result = review.NeedsPerson
	}
	return out
}
