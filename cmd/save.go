package cmd

import (
	"context"

	"github.com/spf13/cobra"

	"parecer/internal/gate/enforce"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
	"parecer/internal/ui"
)

func init() { register(groupWork, saveCommand) }

func saveCommand(a *app) *cobra.Command {
	request := enforce.SaveRequest{Tell: a.ui.Say}
	c := &cobra.Command{Use: "save", RunE: func(c *cobra.Command, _ []string) error {
		if err := a.caller.RequirePerson(typed()); err != nil {
			return err
		}
		repo, err := a.repository(c.Context())
		if err != nil {
			return err
		}
		request.Confirm = func(unsaved enforce.Unsaved) error { return a.confirmNewFiles(c.Context(), unsaved.New) }
		return enforce.Enforcer{Repo: repo, Observer: narrator{a.ui}}.Save(c.Context(), request)
	}}
	c.Flags().StringVarP(&request.Message, "message", "m", "", "")
	return c
}

// confirmNewFiles lists the files that nobody has chosen to commit yet, since a private one may be among them.
func (a *app) confirmNewFiles(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	a.ui.Say(msg.SaveNewFiles(len(files)))
	for _, file := range safe.Names(files) {
		a.ui.Println("  " + file)
	}
	if !a.ui.Interactive() {
		return nil
	}
	answer := "yes"
	options := []ui.Option{{Label: a.ui.Text(msg.SaveYes()), Value: "yes"}, {Label: a.ui.Text(msg.SaveNo()), Value: "no"}}
	if err := a.ui.Form(ctx, a.ui.OneOf(msg.SaveAsk(), options, &answer)); err != nil || answer == "yes" {
		return err
	}
	return msg.Blocked(msg.SaveDeclined())
}
