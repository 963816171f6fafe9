package cmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/importer"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
	"parecer/scaffold"
)

// switchRun is one run of tools switch.
type switchRun struct {
	*app
	bring, yes bool
}

func switchToolCommand(a *app) *cobra.Command {
	r := &switchRun{app: a}
	c := toolCommand(a, "switch TOOL [--import] [--yes]", r.run)
	c.Flags().BoolVar(&r.bring, "import", false, "")
	c.Flags().BoolVarP(&r.yes, "yes", "y", false, "")
	return c
}

func (r *switchRun) run(ctx context.Context, was config.Config, id string) (config.Config, error) {
	others := slices.DeleteFunc(slices.Clone(was.Tools), func(other string) bool { return other == id })
	keep, err := r.keepsForPartners(ctx, others)
	if err != nil {
		return was, err
	}
	shared, err := r.change(importer.Choices{SwitchTo: id, Keep: keep})
	if err != nil {
		return was, err
	}
	for _, t := range aitool.Among(others) {
		if keep {
			r.ui.Say(msg.ToolsKept(t.ID, t.Name))
		} else {
			r.ui.Say(msg.ToolsGone(t.ID, t.Name))
		}
	}
	return shared, nil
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
	const keep = "keep"
	options := []ui.Option{{Label: r.ui.Text(msg.ToolsOptionKeep()), Value: keep}, {Label: r.ui.Text(msg.ToolsOptionRemove()), Value: "remove"}}
	answer := keep
	err = r.ui.Form(ctx, r.ui.OneOf(msg.ToolsAskKeep(partners[0], strings.Join(others, ", ")), options, &answer))
	return answer == keep, err
}

func (r *switchRun) change(choices importer.Choices) (config.Config, error) {
	if r.bring {
		shared, _, err := r.bringIn(r.repo.Root, choices, false)
		return shared, err
	}
	// The search comes first: afterwards the manifest no longer tells our files from the user's.
	_, _, items, searchErr := scaffold.Import(r.repo.Root, choices)
	change := scaffold.SwitchTool
	if choices.Keep {
		change = scaffold.AddTool
	}
	shared, err := r.changeTools(r.repo.Root, choices.SwitchTo, change)
	if err != nil {
		return shared, err
	}
	if searchErr != nil {
		r.ui.Warn(msg.ImportNotSearched(r.ui.Describe(searchErr)))
	}
	t, _ := aitool.Get(choices.SwitchTo)
	r.sayLeftBehind(items, t)
	return shared, nil
}
