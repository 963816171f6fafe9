package cmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/review"
)

func init() { register(groupWork, reviewCommand) }

type reviewFlags struct {
	task, author, record, by            string
	final, plan, tests, staged, prepare bool
	json                                bool
}

func reviewCommand(a *app) *cobra.Command {
	var f reviewFlags
	c := &cobra.Command{Use: "review", RunE: func(c *cobra.Command, _ []string) error {
		outcome, err := a.review(c, f)
		if f.json {
			err = cmp.Or(a.ui.JSON(a.reviewJSON(outcome, err)), err)
		} else if err == nil {
			narrator{a.ui}.Show(outcome)
		}
		return cmp.Or(err, outcome.Refusal())
	}}
	c.Flags().StringVar(&f.task, "task", "", "")
	c.Flags().BoolVar(&f.final, "final", false, "")
	c.Flags().BoolVar(&f.plan, "plan", false, "")
	c.Flags().BoolVar(&f.tests, "tests", false, "")
	c.Flags().BoolVar(&f.staged, "staged", false, "")
	c.Flags().StringVar(&f.author, "author", "", "")
	c.Flags().BoolVar(&f.prepare, "prepare", false, "")
	c.Flags().StringVar(&f.record, "record", "", "")
	c.Flags().StringVar(&f.by, "by", "", "")
	c.Flags().BoolVar(&f.json, "json", false, "")
	c.MarkFlagsMutuallyExclusive("task", "final", "plan", "tests")
	c.MarkFlagsMutuallyExclusive("prepare", "record")
	return c
}

func (a *app) review(c *cobra.Command, f reviewFlags) (review.Outcome, error) {
	ctx, recording := c.Context(), c.Flags().Changed("record")
	if f.by != "" && !recording {
		return review.Outcome{}, msg.Usage(msg.ReviewByAlone())
	}
	if recording {
		return a.record(ctx, f)
	}
	view, err := a.uncommitted(ctx, f.staged)
	if err != nil {
		return review.Outcome{}, err
	}
	req := review.Request{State: view, Kind: record.Change, Author: f.author}
	switch {
	case c.Flags().Changed("task"):
		req.Kind, req.Tasks = record.Task, []string{f.task}
	case f.final:
		req.Kind = record.Final
	case f.plan:
		req.Kind = record.Plan
	case f.tests:
		req.Kind = record.Tests
	}
	if f.prepare {
		return review.Prepare(ctx, req, a.ui)
	}
	return review.Run(ctx, req, a.ui)
}

// record takes a reply to the prepared round, which already knows its kind and its content.
func (a *app) record(ctx context.Context, f reviewFlags) (review.Outcome, error) {
	p, err := a.project(ctx)
	if err != nil {
		return review.Outcome{}, err
	}
	if a.ui.Interactive() {
		a.ui.Note(msg.ReviewPaste(f.record))
	}
	return review.Record(ctx, p, review.Relayed{Role: f.record, By: f.by, Text: a.ui.Input(ctx)}, a.ui)
}
