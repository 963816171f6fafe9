package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/internal/ui/render"
)

func init() { register(groupWork, triageCommand) }

func triageCommand(a *app) *cobra.Command {
	c := &cobra.Command{Use: "triage", RunE: func(c *cobra.Command, _ []string) error {
		return a.triage(c.Context(), (*triage).converse)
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
			if err := choice.Severity.UnmarshalText([]byte(severity)); err != nil {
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
	state   *branch.State
	outcome review.Outcome
}

func (a *app) triage(ctx context.Context, work func(*triage, context.Context) error) (err error) {
	if err := branch.RequirePerson(typed()); err != nil {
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

// converse asks about each finding in turn. Every answer is stored at once, so leaving loses none.
func (t *triage) converse(ctx context.Context) error {
	findings := t.outcome.Verdict.Findings
	if len(findings) > 0 && !t.ui.Interactive() {
		narrator{t.ui}.Show(t.outcome)
		return msg.Usage(msg.TriageNoTerminal())
	}
	for _, merged := range findings {
		for _, f := range merged.Apart() {
			if err := t.settle(ctx, f); err != nil {
				return err
			}
		}
	}
	if t.outcome.Result != review.NeedsPerson {
		return nil
	}
	action, err := t.choose(ctx, msg.TriageAskCap(), "", record.AnotherRound)
	if err != nil {
		return err
	}
	if action == "" {
		return nil
	}
	return t.decide(ctx, review.Choice{Action: action})
}

// settle asks about a finding that nobody has rejected, and stores the answer.
func (t *triage) settle(ctx context.Context, f verdict.Merged) error {
	if f.Rejected() {
		return nil
	}
	choice, err := t.ask(ctx, f)
	if err != nil {
		return err
	}
	if choice.Action == "" {
		return nil
	}
	return t.decide(ctx, choice)
}

func (t *triage) ask(ctx context.Context, f verdict.Merged) (choice review.Choice, err error) {
	t.ui.Note(msg.UiText("\n" + render.FindingText(f, t.ui.Text)))
	actions := []record.Action{"", record.Accept, record.Promote, record.Reject}
	if f.Blocking {
		actions = []record.Action{record.Accept, record.Reject, ""}
	}
	choice.Finding = f.ID
	for {
		choice.Action, err = t.choose(ctx, msg.TriageAsk(f.ID), actions...)
		if err != nil {
			return choice, err
		}
		if choice.Action != record.Reject {
			return choice, nil
		}
		err = t.ui.Form(ctx, t.ui.Line(msg.TriageAskReason(f.ID), &choice.Reason))
		if err != nil {
			return choice, err
		}
		if strings.TrimSpace(choice.Reason) != "" {
			return choice, nil
		}
	}
}

// choose offers actions, the first as the default. The empty action decides nothing.
func (t *triage) choose(ctx context.Context, question msg.Message, actions ...record.Action) (record.Action, error) {
	options := make([]ui.Option, len(actions))
	for i, action := range actions {
		options[i] = ui.Option{Label: t.ui.Text(optionLabel(action)), Value: string(action)}
	}
	answer := options[0].Value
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
	case record.AnotherRound:
		return msg.TriageOptionAnotherRound()
	default:
		return msg.TriageOptionSkip()
	}
}
