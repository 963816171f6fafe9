package cmd

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"parecer/internal/gate/branch"
	"parecer/internal/story"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
	"parecer/internal/ui/web"
)

func init() { register(groupWork, uiCommand) }

func uiCommand(a *app) *cobra.Command {
	var noOpen bool
	c := &cobra.Command{Use: "ui", RunE: func(c *cobra.Command, _ []string) error {
		if err := a.caller.RequirePerson(typed()); err != nil {
			return err
		}
		_, cfg, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		server, err := web.Listen(c.Context(), opener(c), cfg.Language)
		if err != nil {
			return err
		}
		a.ui.Println(server.Address())
		a.ui.Note(msg.UiServing())
		if !noOpen {
			openBrowser(server.Address())
		}
		return server.Serve(c.Context())
	}}
	c.Flags().BoolVar(&noOpen, "no-open", false, "")
	return c
}

// opener reads the project as a new run of parecer would, since the page outlives branches and settings.
func opener(c *cobra.Command) web.Opener {
	return func(ctx context.Context, onlyRead bool) (state branch.State, setup story.Setup, err error) {
		a := newApp()
		if onlyRead {
			err = a.onlyRead(c, nil)
		}
		if err == nil {
			state, setup, err = a.storyState(ctx)
		}
		if err != nil {
			a.close()
		}
		return state, setup, err
	}
}

// openBrowser opens the page in the user's browser. That may fail, as it does over SSH, so the address is printed too.
func openBrowser(address string) {
	program := proc.Cmd{Path: "xdg-open", Args: []string{address}}
	switch runtime.GOOS {
	case "darwin":
		program.Path = "open"
	case "windows":
		program.Path, program.Args = "rundll32", []string{"url.dll,FileProtocolHandler", address}
	}
	_ = proc.Detach(program) // Ctrl-C must stop the page, and not a browser that was started for it.
}
