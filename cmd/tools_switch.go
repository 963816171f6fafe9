package cmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/scaffold"
)

// switchRun is one run of tools switch.
type switchRun struct {
	*app
	withImport, yes bool
}

func switchToolCommand(a *app) *cobra.Command {
	r := &switchRun{app: a}
	c := toolCommand(a, "switch TOOL [--import] [--yes]", r.run)
	c.Flags().BoolVar(&r.withImport, "import", false, "")
	c.Flags().BoolVarP(&r.yes, "yes", "y", false, "")
	return c
}

func (r *switchRun) run(ctx context.Context, was config.Config, id string) (*scaffold.Job, error) {
	others := slices.DeleteFunc(slices.Clone(was.Tools), func(other string) bool { return other == id })
	keep, err := r.keepsForPartners(ctx, others)
	if err != nil {
		return nil, err
	}
	change := scaffold.SwitchTool(id)
	if keep {
		change = scaffold.AddTool(id)
	}
	job, err := r.apply(change, id)
	if err != nil {
		return nil, err
	}
	for _, t := range aitool.Among(others) {
		if keep {
			r.ui.Say(msg.ToolsKept(t.ID, t.Name))
		} else {
			r.ui.Say(msg.ToolsGone(t.ID, t.Name))
		}
	}
	return job, nil
}

// keepsForPartners reports whether the other tools stay. The shells are committed, so removing
// one removes it for everyone. Where others work in the repository, that takes the user's yes.
func (r *switchRun) keepsForPartners(ctx context.Context, others []string) (bool, error) {
	if r.yes || len(others) == 0 {
		return false, nil
	}
	partners, err := r.repo.OtherAuthors(ctx)
	if err != nil || len(partners) == 0 || !r.ui.Interactive() {
		return len(partners) > 0, err
	}
	question := msg.ToolsAskKeep(partners[0], strings.Join(others, ", "))
	remove, err := r.askToChange(ctx, question, msg.ToolsOptionKeep(), msg.ToolsOptionRemove())
	return !remove, err
}

// apply makes the change with an import, or else names what an import would have copied.
func (r *switchRun) apply(change scaffold.ToolChange, id string) (*scaffold.Job, error) {
	choices := scaffold.ImportChoices{Change: change}
	if r.withImport {
		return r.runImport(choices, false)
	}
	// The search comes first: afterwards the manifest no longer tells our files from the user's.
	_, items, searchErr := scaffold.Import(r.repo.Root, choices)
	job, err := r.changeTools(change)
	if err != nil {
		return nil, err
	}
	if searchErr != nil {
		r.ui.Warn(msg.ImportNotSearched(r.ui.Describe(searchErr)))
	}
	t, _ := aitool.Get(id)
	r.sayLeftBehind(items, t)
	return job, nil
}
