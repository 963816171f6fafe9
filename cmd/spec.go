package cmd

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/story"
	"parecer/internal/text/msg"
)

func init() {
	register(groupWork, func(a *app) *cobra.Command {
		c := &cobra.Command{Use: "spec new|approve"}
		c.AddCommand(&cobra.Command{Use: "new ISSUE TITLE", Args: cobra.MinimumNArgs(2), RunE: a.newSpec})
		c.AddCommand(&cobra.Command{Use: "approve", RunE: a.approveSpec})
		return c
	})
}

func (a *app) newSpec(c *cobra.Command, args []string) error {
	issue, err := strconv.Atoi(strings.TrimPrefix(args[0], "#"))
	if err != nil || issue < 1 {
		return msg.Usage(msg.SpecBadIssue(args[0]))
	}
	p, err := a.project(c.Context())
	if err != nil {
		return err
	}
	draft, err := story.New(c.Context(), p, issue, strings.Join(args[1:], " "), a.ui)
	if err != nil {
		return err
	}
	if draft.From != "" {
		a.ui.Warn(msg.SpecFromTrunk(draft.From))
	}
	if draft.Created {
		a.ui.Say(msg.SpecBranched(draft.Branch))
	}
	a.ui.Say(msg.SpecDrafted(draft.Path))
	return nil
}

func (a *app) approveSpec(c *cobra.Command, _ []string) error {
	if err := a.caller.RequirePerson(typed()); err != nil {
		return err
	}
	p, err := a.project(c.Context())
	if err != nil {
		return err
	}
	approval, err := story.Approve(c.Context(), p, a.ui)
	if err != nil {
		return err
	}
	if approval.Criteria == 0 {
		a.ui.Warn(msg.SpecNoCriteria(approval.Path))
	}
	for _, question := range approval.Questions {
		a.ui.Warn(msg.SpecOpenQuestion(question))
	}
	if approval.Already {
		a.ui.Say(msg.SpecAlready(approval.Path))
	} else {
		a.ui.Say(msg.SpecApproved(approval.Path))
	}
	return nil
}
