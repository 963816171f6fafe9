package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/gate/enforce"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupAudit, verifyCommand) }

func verifyCommand(a *app) *cobra.Command {
	var asked enforce.Range
	var asJSON, reviews bool
	c := &cobra.Command{Use: "verify", RunE: func(c *cobra.Command, _ []string) error {
		repo, err := git.OpenHistory(c.Context(), ".")
		if err != nil {
			return err
		}
		defer repo.Close()
		var reviewing enforce.Observer
		var unstored []verdict.Merged
		if reviews {
			reviewing = aside{narrator{a.ui}, &unstored}
		}
		v, err := enforce.Verify(c.Context(), repo, asked, reviewing)
		if err != nil {
			return err
		}
		// GitHub reads annotations from either stream, and --json keeps stdout to itself.
		stream := a.ui.Out
		if asJSON {
			stream = a.ui.Err
		}
		if err := a.publish(c.Context(), repo, asked, forgeReport{v, unstored}, stream); err != nil {
			a.ui.Warn(msg.FindingsNotPublished(a.ui.Describe(err)))
		}
		if asJSON {
			if err := a.ui.JSON(a.verifyJSON(v)); err != nil {
				return err
			}
		} else {
			a.showVerified(v)
		}
		for _, refusal := range v.Refusals {
			a.ui.Fail(refusal)
			err = exit(msg.ExitBlocked)
		}
		return err
	}}
	c.Flags().StringVar(&asked.Base, "base", "", "")
	c.Flags().StringVar(&asked.Head, "head", "", "")
	c.Flags().StringVar(&asked.Branch, "branch", "", "")
	c.Flags().BoolVar(&reviews, "review", false, "")
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}

// aside narrates the rounds of verify --review on stderr, and leaves stdout to verify's own answer.
type aside struct {
	narrator
	findings *[]verdict.Merged
}

// Show lists a passing round's findings, which no record will hold.
func (s aside) Show(o review.Outcome) {
	*s.findings = append(*s.findings, o.Verdict.Findings...)
	if findings := render.Findings(o.Verdict.Findings, s.Text); findings != "" {
		s.Note(msg.UiText(strings.TrimRight(findings, "\n")))
	}
}

func (a *app) showVerified(v enforce.Verified) {
	base, head := v.Base.Short(), v.Head.Short()
	switch {
	case len(v.Refusals) > 0:
		a.ui.Println(render.Findings(v.Open, a.ui.Text) + a.ui.Text(msg.VerifyFailed(base, head)))
	case len(v.Rounds) == 0 && len(v.Consulted) == 0:
		a.ui.Say(msg.VerifyNothing(base, head))
	default:
		a.ui.Say(msg.VerifyPassed(base, head))
		for _, round := range v.Rounds {
			a.ui.Println("  " + a.ui.Text(describeRound(round)))
		}
		for _, subject := range v.Consulted {
			a.ui.Println("  " + a.ui.Text(msg.VerifyConsulted(string(subject))))
		}
	}
	if len(v.Unread) > 0 {
		a.ui.Say(enforce.UnreadNote(v.Unread))
	}
}

func describeRound(round record.Round) msg.Message {
	if round.Waiver != nil {
		return msg.VerifyWaived(round.Dir, round.Waiver.Reason, round.Waiver.Who)
	}
	return msg.UiText(round.Dir)
}

// verifyJSON is the object of "verify --json".
type verifyJSON struct {
	Result   string               `json:"result"`
	Branch   string               `json:"branch"`
	Base     git.ID               `json:"base"`
	Head     git.ID               `json:"head"`
	Rounds   []string             `json:"rounds"`
	Problems []problemJSON        `json:"problems"`
	Findings []render.FindingJSON `json:"findings"`

	ReviewedHere []record.Subject `json:"reviewed_here"`
	Unread       []string         `json:"unread"`
}

type problemJSON struct {
	Rule    string `json:"rule"`
	File    string `json:"file,omitempty"`
	Message string `json:"message"`
}

func (a *app) verifyJSON(v enforce.Verified) verifyJSON {
	out := verifyJSON{
		Result: "passed", Branch: v.Branch, Base: v.Base, Head: v.Head, Rounds: []string{}, Problems: []problemJSON{},
		Findings: render.FindingsJSON(v.Open), ReviewedHere: append([]record.Subject{}, v.Consulted...), Unread: []string{},
	}
	for _, round := range v.Rounds {
		out.Rounds = append(out.Rounds, round.Dir)
	}
	for _, unread := range v.Unread {
		out.Unread = append(out.Unread, unread.File)
	}
	for _, refusal := range v.Refusals {
		_, rule, _ := strings.Cut(refusal.ID, ".")
		out.Result, out.Problems = "blocked", append(out.Problems, problemJSON{rule, refusal.Arg("Path"), a.ui.Describe(refusal)})
	}
	return out
}
