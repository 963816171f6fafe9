package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/story"
	"parecer/internal/text/msg"
)

func init() { register(groupWork, defenceCommand) }

func defenceCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "defence [ISSUE]", Aliases: []string{"defense"}, Args: cobra.MaximumNArgs(1), PreRunE: a.onlyRead, RunE: func(c *cobra.Command, args []string) error {
		state, err := a.uncommitted(c.Context(), false)
		if err != nil {
			return err
		}
		defence, err := story.Defence(c.Context(), state, strings.Join(args, ""))
		if err != nil {
			return err
		}
		text := defence.Markdown(a.ui.Text)
		a.ui.Println(strings.TrimSuffix(string(text), "\n"))
		file, err := story.KeepDefence(state.Repo, text)
		if err != nil {
			// An agent's sandbox may forbid the write, and it has the text already.
			a.ui.Warn(msg.UiText(a.ui.Describe(err)))
			return nil
		}
		a.ui.Note(msg.DefenceKept(file))
		return nil
	}}
}
