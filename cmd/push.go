package cmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/gate/enforce"
	"parecer/internal/story"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

func init() {
	register(groupWork, func(a *app) *cobra.Command {
		return &cobra.Command{Use: "push [GIT PUSH ARGUMENT...]", Args: cobra.ArbitraryArgs, DisableFlagParsing: true, RunE: a.push}
	})
}

func (a *app) push(c *cobra.Command, args []string) error {
	if asksForHelp(args) {
		return c.Help()
	}
	repo, _, err := a.configured(c.Context())
	if err != nil {
		return err
	}
	request := enforce.PushRequest{
		Args:   slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--draft" }),
		Draft:  slices.Contains(args, "--draft"),
		DryRun: git.ParsePush(args).DryRun,
		In:     a.ui.In, Out: a.ui.Out, Err: a.ui.Err,
	}
	if request.Draft {
		if err := a.caller.RequirePerson(typed()); err != nil {
			return err
		}
	}
	pushed, err := enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}.Push(c.Context(), request)
	if err != nil {
		a.rememberPush(c.Context(), repo, err)
		return err
	}
	if !pushed {
		return exit(msg.ExitBlocked)
	}
	if request.Draft && !request.DryRun {
		a.reportDraft(c.Context())
	}
	return nil
}

// reportDraft calls the work saved only where all of it is. Its author may be about to leave a shared computer.
func (a *app) reportDraft(ctx context.Context) {
	var unsaved enforce.Unsaved
	state, err := a.uncommitted(ctx, false)
	if err == nil {
		unsaved, err = enforce.UnsavedIn(ctx, state)
	}
	if err == nil && unsaved.Count() == 0 {
		a.ui.Say(msg.PushDrafted())
		return
	}
	a.ui.Say(msg.PushDraftedCommits())
	if err == nil {
		a.ui.Warn(msg.PushDraftUncommitted(slices.Concat(unsaved.Changed, unsaved.New)[0]))
	}
}

// rememberPush keeps a push's refusal for status to repeat, and forgets it once a push passes.
func (a *app) rememberPush(ctx context.Context, repo *git.Repo, refusal error) {
	switch {
	case refusal == nil:
		story.ForgetRefusal(repo)
	case ctx.Err() != nil, msg.Is(refusal, msg.HooksProbedID), msg.Is(refusal, msg.HooksRefusedAboveID):
		// An interruption and doctor's probe refuse nothing, and a hook that repeats another's answer has no reason to add.
	default:
		var text strings.Builder
		a.failTo(&text, refusal)
		story.RememberRefusal(ctx, repo, strings.TrimSpace(text.String()))
	}
}

// asksForHelp serves the commands that leave their flags to another program.
func asksForHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}
