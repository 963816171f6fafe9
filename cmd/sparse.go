package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/gate/branch"
	"parecer/internal/text/msg"
)

// guardSparse keeps the commands that write the set-up from taking a file
// that a sparse checkout leaves out for a missing one, and writing over it.
func (a *app) guardSparse(root *cobra.Command) {
	for _, c := range root.Commands() {
		if !slices.Contains([]string{"init", "sync", "upgrade", "uninstall", "import", "tools", "backends"}, c.Name()) {
			continue
		}
		for _, writer := range append([]*cobra.Command{c}, c.Commands()...) {
			run := writer.RunE
			if run == nil || writer.Name() == "list" {
				continue
			}
			writer.RunE = func(c *cobra.Command, args []string) error {
				leftOut, err := a.setupLeftOut(c)
				if err != nil {
					return err
				}
				if len(leftOut) == 0 {
					return run(c, args)
				}
				return a.runSparse(c, leftOut)
			}
		}
	}
}

func (a *app) setupLeftOut(c *cobra.Command) ([]string, error) {
	// Without --shared, backends writes only the local settings.
	if shared, _ := c.Flags().GetBool("shared"); c.Parent().Name() == "backends" && !shared {
		return nil, nil
	}
	repo, err := a.repository(c.Context())
	if err != nil {
		return nil, nil //nolint:nilerr // the command says so itself, or makes the repository
	}
	return branch.SetupLeftOut(c.Context(), repo)
}

// runSparse refuses the command, unless it is a plain init. That still installs the hooks, which a new clone needs.
func (a *app) runSparse(c *cobra.Command, leftOut []string) error {
	_, _, settingsErr := a.configured(c.Context())
	onlyHooks := c.Name() == "init" && settingsErr == nil
	c.Flags().Visit(func(f *pflag.Flag) { onlyHooks = onlyHooks && (f.Name == "yes" || f.Name == "dry-run") })
	// A hook manager's own files would have to be edited.
	managed := slices.ContainsFunc(leftOut, func(file string) bool {
		return strings.Contains(file, "lefthook") || strings.HasPrefix(file, ".husky/") && strings.Contains(a.repo.HooksDir, ".husky")
	})
	if !onlyHooks || managed {
		return msg.Usage(msg.SparseLeftOut(branch.WidenCommand(leftOut), leftOut[0]))
	}
	r := &initRun{app: a, root: a.repo.Root}
	r.yes, _ = c.Flags().GetBool("yes")
	r.dryRun, _ = c.Flags().GetBool("dry-run")
	if _, err := r.installHooks(c.Context()); err != nil {
		return err
	}
	a.ui.Say(msg.SparseHooksOnly(branch.WidenCommand(leftOut)))
	return nil
}
