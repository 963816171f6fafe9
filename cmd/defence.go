package cmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/class/report"
	"parecer/internal/gate/branch"
	"parecer/internal/story"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupWork, defenceCommand) }

func defenceCommand(a *app) *cobra.Command {
	return &cobra.Command{Use: "defence [ISSUE]", Aliases: []string{"defense"}, Args: cobra.MaximumNArgs(1), PreRunE: a.onlyRead, RunE: func(c *cobra.Command, args []string) error {
		state, err := a.uncommitted(c.Context(), false)
		if err != nil {
			return err
		}
		defence, err := defenceOf(c.Context(), state, strings.Join(args, ""))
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

// defenceOf takes the checked-out story as it is on disk, and looks for any other on every branch.
func defenceOf(ctx context.Context, state branch.State, name string) (render.Defence, error) {
	own, _ := state.Story()
	isOwn := own.Folder != "" && !state.IsShared(state.Branch) && (name == "" || branch.NamesStory(name, own.Folder))
	if isOwn && (state.Content.HasCode || own.Spec == nil) {
		return story.Defence(ctx, state, name)
	}
	if isOwn {
		name = own.Folder
	}
	place, err := report.Locate(ctx, state.Repo.Root, name)
	if err != nil {
		return render.Defence{}, err
	}
	if place.To == "" {
		return story.Defence(ctx, state, name)
	}
	return story.DefenceAt(ctx, state.Project, place.Folder, git.Pair{From: place.From, To: place.To}, place.Files)
}
