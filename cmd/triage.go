package cmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review"
	"parecer/internal/story"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/internal/ui/render"
)

func init() { register(groupWork, triageCommand) }

func triageCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "triage", RunE: func(c *cobra.Command, _ []string) error {
		return a.triage(c.Context(), (*triage).interview)
	}}
	for _, action := range []record.Action{record.Accept, record.Reject, record.Promote, record.Add, record.AnotherRound} {
		c.AddCommand(decisionCommand(a, action))
	}
	return c
}

func decisionCommand(a *app, action record.Action) *cobra.Command {
	choice, severity := review.Choice{Action: action}, ""
	c := &cobra.Command{Use: string(action), RunE: func(c *cobra.Command, ids []string) error {
		if severity != "" {
			if err := choice.Severity.UnmarshalText([]byte(severity)); err != nil || choice.Severity == record.Never {
				return msg.Usage(msg.TriageBadSeverity(severity))
			}
		}
		return a.triage(c.Context(), func(t *triage, ctx context.Context) error {
			choice.Finding = strings.Join(ids, "")
			return t.decide(ctx, choice)
		})
	}}
	c.Flags().StringVar(&choice.Reason, "reason", "", "")
	switch action {
	case record.Add:
		c.Flags().StringVar(&choice.Place, "at", "", "")
		c.Flags().StringVar(&severity, "severity", "", "")
	case record.AnotherRound:
	default:
		c.Use, c.Args = c.Use+" ID", cobra.ExactArgs(1)
	}
	return c
}

// triage is a person deciding on the latest round.
type triage struct {
	*app
	state   branch.State
	outcome review.Outcome
}

func (a *app) triage(ctx context.Context, work func(*triage, context.Context) error) (err error) {
	if err := a.caller.RequirePerson(typed()); err != nil {
		return err
	}
	t := triage{app: a}
	t.state, err = a.uncommitted(ctx, false)
	if err != nil {
		return err
	}
	t.outcome, err = review.Latest(ctx, t.state)
	if err != nil {
		return err
	}
	if err := work(&t, ctx); err != nil {
		return err
	}
	a.ui.Say(headline(t.outcome.Result, render.Title(t.outcome.Round, a.ui.Text)))
	a.ui.Println(render.Findings(t.outcome.Verdict.Findings, a.ui.Text) + a.ui.Text(afterTriage(t.outcome.Result)))
	return nil
}

func (t *triage) decide(ctx context.Context, choice review.Choice) (err error) {
	t.outcome, err = review.Triage(ctx, t.state, t.outcome, choice, t.ui)
	return err
}

// interview asks about each finding in turn. Every answer is stored at once, so leaving loses none.
func (t *triage) interview(ctx context.Context) error {
	if len(t.outcome.Verdict.Findings) > 0 && !t.ui.Interactive() {
		narrator{t.ui}.Show(t.outcome)
		return msg.Usage(msg.TriageNoTerminal())
	}
	if err := t.askAboutEach(ctx); err != nil {
		return err
	}
	if t.outcome.Result != review.NeedsPerson {
		return nil
	}
	action, err := t.choose(ctx, msg.TriageAskCap(), leave, leave, record.AnotherRound)
	if err != nil {
		return err
	}
	if action == leave {
		return nil
	}
	return t.decide(ctx, review.Choice{Action: action})
}

// The two answers that decide nothing.
const (
	leave  record.Action = ""
	goBack record.Action = "back"
)

// askAboutEach goes through the findings that nobody had rejected. The person can go back and decide again.
func (t *triage) askAboutEach(ctx context.Context) error {
	if err := t.state.LearnSecrets(ctx); err != nil {
		return err
	}
	findings := slices.DeleteFunc(verdict.Raised([]record.Round{t.outcome.Round}, t.state.Config.Gate.BlockOn), verdict.Open.Rejected)
	for i := 0; i < len(findings); i++ {
		choice, err := t.ask(ctx, findings[i], i > 0)
		switch {
		case err != nil:
		case choice.Action == goBack:
			i -= 2
		case choice.Action != leave:
			err = t.decide(ctx, choice)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask shows a finding with its code, and asks what to do about it. The answers always come in the same order,
// so that the same keys pick the same answer each time.
func (t *triage) ask(ctx context.Context, f verdict.Open, mayGoBack bool) (choice review.Choice, err error) {
	t.ui.Note(msg.UiText("\n" + render.FindingText(f.Merged, t.ui.Text) + "\n\n" + story.CodeOf(ctx, t.state, f, 4).Text()))
	actions, usual := []record.Action{record.Accept, record.Reject, leave}, record.Accept
	if !f.Blocking {
		actions, usual = append(actions, record.Promote), leave
	}
	if mayGoBack {
		actions = append(actions, goBack)
	}
	choice.Finding = f.ID
	for {
		choice.Action, err = t.choose(ctx, msg.TriageAsk(f.ID), usual, actions...)
		if err != nil || choice.Action != record.Reject {
			return review.Choice{Action: choice.Action, Finding: f.ID}, err
		}
		err = t.ui.Form(ctx, t.ui.Line(msg.TriageAskReason(f.ID), &choice.Reason))
		if err != nil || review.IsReason(choice.Reason) {
			return choice, err
		}
		if strings.TrimSpace(choice.Reason) != "" {
			t.ui.Warn(msg.TriageShortReason())
		}
		choice.Reason = ""
	}
}

// choose offers actions, with the cursor on the usual one.
func (t *triage) choose(ctx context.Context, question msg.Message, usual record.Action, actions ...record.Action) (record.Action, error) {
	options := make([]ui.Option, len(actions))
	for i, action := range actions {
		options[i] = ui.Option{Label: t.ui.Text(optionLabel(action)), Value: string(action)}
	}
	answer := string(usual)
	err := t.ui.Form(ctx, t.ui.OneOf(question, options, &answer))
	return record.Action(answer), err
}

// afterTriage says what to do next.
func afterTriage(result review.Result) msg.Message {
	switch result {
	case review.Approved:
		return msg.TriageThenApproved()
	case review.Waived:
		return msg.TriageThenWaived()
	case review.NeedsPerson:
		return msg.TriageThenNeedsPerson()
	default:
		return msg.TriageThenChanges()
	}
}

func optionLabel(action record.Action) msg.Message {
	switch action {
	case record.Accept:
		return msg.TriageOptionAccept()
	case record.Reject:
		return msg.TriageOptionReject()
	case record.Promote:
		return msg.TriageOptionPromote()
	case goBack:
		return msg.TriageOptionBack()
	case record.AnotherRound:
		return msg.TriageOptionAnotherRound()
	default:
		return msg.TriageOptionSkip()
	}
}
