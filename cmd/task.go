package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/story"
)

func init() {
	register(groupWork, taskCommand)
	register(groupWork, explainCommand)
}

func taskCommand(a *app) *cobra.Command {
	var asJSON, commit bool
	c := &cobra.Command{Use: "task [N]", Args: cobra.MaximumNArgs(1), RunE: func(c *cobra.Command, args []string) error {
		if !commit {
			if err := a.onlyRead(c, args); err != nil {
				return err
			}
		}
		state, setup, err := a.storyState(c.Context())
		if err != nil {
			return err
		}
		if commit {
			return story.CommitTask(c.Context(), state, strings.Join(args, ""), a.ui, a.ui.Err)
		}
		task, err := story.Task(c.Context(), state, setup, strings.Join(args, ""))
		if err != nil {
			return err
		}
		a.warnOfStatus(task.Status)
		task.Status = a.forCaller(task.Status)
		if asJSON {
			return a.ui.JSON(task.JSON(a.ui.Text))
		}
		a.ui.Println(task.Text(a.ui.Text))
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	c.Flags().BoolVar(&commit, "commit", false, "")
	c.MarkFlagsMutuallyExclusive("json", "commit")
	return c
}

func explainCommand(a *app) *cobra.Command {
	var question story.Question
	c := &cobra.Command{Use: "explain before|after|exam|FINDING", Args: cobra.ExactArgs(1), RunE: func(c *cobra.Command, args []string) error {
		question.Topic = args[0]
		return a.explain(c.Context(), question)
	}}
	c.Flags().StringVar(&question.Task, "task", "", "")
	c.Flags().StringVar(&question.Story, "story", "", "")
	return c
}

func (a *app) explain(ctx context.Context, question story.Question) error {
	state, err := a.uncommitted(ctx, false)
	if err != nil {
		return err
	}
	lesson, err := story.Explain(ctx, state, question, a.ui)
	if err != nil {
		return err
	}
	a.ui.Println(lesson)
	return nil
}
