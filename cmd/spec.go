package cmd

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/branch"
	"parecer/internal/problem"
	"parecer/internal/story"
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
		return problem.New(problem.Usage, "spec.bad-issue", "Value", args[0])
	}
	p, err := a.project(c.Context())
	if err != nil {
		return err
	}
	draft, err := story.New(c.Context(), p, issue, strings.Join(args[1:], " "))
	if err != nil {
		return err
	}
	if draft.From != "" {
		a.ui.Warn(problem.Say("spec.from-trunk", "From", draft.From))
	}
	if draft.Created {
		a.ui.Say(problem.Say("spec.branched", "Branch", draft.Branch))
	}
	a.ui.Say(problem.Say("spec.drafted", "Path", draft.Path))
	return nil
}

func (a *app) approveSpec(c *cobra.Command, _ []string) error {
	if err := branch.RequirePerson(typed()); err != nil {
		return err
	}
	p, err := a.project(c.Context())
	if err != nil {
		return err
	}
	approval, err := story.Approve(c.Context(), p, a.ui.Text)
	if err != nil {
		return err
	}
	if approval.Criteria == 0 {
		a.ui.Warn(problem.Say("spec.no-criteria", "Path", approval.Path))
	}
	if approval.Already {
		a.ui.Say(problem.Say("spec.already", "Path", approval.Path))
	} else {
		a.ui.Say(problem.Say("spec.approved", "Path", approval.Path))
	}
	return nil
}
