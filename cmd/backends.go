package cmd

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/backend"
	"parecer/internal/backend/connect"
	"parecer/internal/backend/keyring"
	"parecer/internal/config"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

func init() {
	register(groupSetup, func(a *app) *cobra.Command {
		c := &cobra.Command{Use: "backends"}
		c.AddCommand(backendsList(a), backendsAdd(a), backendsRemove(a))
		return c
	})
}

func backendsAdd(a *app) *cobra.Command {
	var request connect.Request
	var keyOnStdin bool
	c := &cobra.Command{
		Use: "add NAME [flags]", Args: cobra.ExactArgs(1), ValidArgs: strings.Split(connect.ServiceNames(), ", "),
		RunE: func(c *cobra.Command, args []string) error {
			ctx := c.Context()
			request.Name = strings.ToLower(args[0])
			project, err := a.backendsToChange(ctx, request.Shared)
			if err != nil {
				return err
			}
			if err := connect.CheckName(request.Name); err != nil {
				return err
			}
			if keyOnStdin {
				request.Key, err = a.readKey(ctx)
				if err != nil {
					return err
				}
			}
			return a.addBackend(ctx, project, request)
		},
	}
	c.Flags().StringVar(&request.BaseURL, "base-url", "", "")
	c.Flags().StringVar(&request.Model, "model", "", "")
	c.Flags().BoolVar(&keyOnStdin, "key-stdin", false, "")
	c.Flags().BoolVar(&request.Shared, "shared", false, "")
	return c
}

func backendsRemove(a *app) *cobra.Command {
	var shared bool
	c := &cobra.Command{Use: "remove NAME [flags]", Args: cobra.ExactArgs(1), RunE: func(c *cobra.Command, args []string) error {
		project, err := a.backendsToChange(c.Context(), shared)
		if err != nil {
			return err
		}
		// "add" writes names in lower case, while a table written by hand may have capitals.
		name := args[0]
		if _, byHand := project.Config.Backends[name]; !byHand {
			name = strings.ToLower(name)
		}
		removed, err := connect.Remove(c.Context(), project, name, shared)
		if err != nil {
			return err
		}
		for _, path := range removed.Changed {
			a.ui.Say(msg.BackendsRemovedFrom(name, path))
		}
		if removed.KeyDeleted {
			a.ui.Say(msg.BackendsKeyDeleted())
		}
		if removed.TeamStillHas {
			a.ui.Say(msg.BackendsTeamStillHas(name))
		}
		return nil
	}}
	c.Flags().BoolVar(&shared, "shared", false, "")
	return c
}

// projectIfAny is the project around the working directory; the zero value outside one.
func (a *app) projectIfAny(ctx context.Context) (connect.Project, error) {
	repo, cfg, err := a.configured(ctx)
	switch {
	case err == nil:
		return connect.Project{Root: repo.Root, Config: cfg}, nil
	case config.IsMissing(err), repo == nil && git.Absent(ctx, "."):
		return connect.Project{}, nil
	}
	return connect.Project{}, err
}

// backendsToChange is projectIfAny for a command that changes the back ends. Inside a project only a person
// may do that, since an agent could otherwise choose who reviews its work.
func (a *app) backendsToChange(ctx context.Context, shared bool) (connect.Project, error) {
	project, err := a.projectIfAny(ctx)
	switch {
	case err != nil:
		return project, err
	case project.Root != "":
		return project, a.caller.RequirePerson(typed())
	case shared:
		return project, msg.Usage(msg.ConfigMissing())
	}
	return project, nil
}

func (a *app) readKey(ctx context.Context) (string, error) {
	if a.ui.Interactive() {
		// Read plainly from a terminal, the key would stay on the screen.
		text, err := backendUser{a.ui, a}.AskKey(ctx, msg.BackendsPasteKey())
		if err != nil {
			return "", err
		}
		return connect.CleanKey(text)
	}
	// UTF-16, as PowerShell may send it, takes two bytes a letter.
	data, err := io.ReadAll(io.LimitReader(a.ui.Input(ctx), 4*connect.MaxKey))
	if err != nil {
		return "", err
	}
	return connect.CleanKey(disk.Text(data))
}

func (a *app) addBackend(ctx context.Context, project connect.Project, request connect.Request) error {
	added, err := connect.Add(ctx, project, request, backendUser{a.ui, a})
	if err != nil {
		return err
	}
	if len(added.Offered) > 1 {
		a.ui.Say(msg.BackendsOffered(connect.FirstFew(added.Offered), request.Name))
	}
	switch added.KeyPlace {
	case keyring.System:
		a.ui.Say(msg.BackendsKeyInKeyring())
	case keyring.File:
		path, _ := keyring.Path() // it has just been written
		a.ui.Say(msg.BackendsKeyInFile(path))
	}
	for _, path := range added.Changed {
		a.ui.Say(msg.BackendsWrote(path))
	}
	b := added.Backend
	a.ui.Say(msg.BackendsAdded(b.Destination(), request.Name))
	if service, ok := backend.ServiceNamed(request.Name); ok && service.NeedsKey() {
		a.ui.Say(msg.BackendsTerms())
	}
	switch {
	case !b.Installed() || b.LacksModel():
		a.ui.Warn(msg.BackendsNotReady(request.Name))
	case project.Root == "":
		a.ui.Say(msg.BackendsNextPreview(request.Name))
	case request.Shared:
		a.ui.Say(msg.BackendsNextShared(request.Name))
	}
	return nil
}
