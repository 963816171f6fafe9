package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/class/report"
	"parecer/internal/gate/branch"
	"parecer/internal/record/store"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupAudit, statsCommand) }

func statsCommand(a *app) *cobra.Command {
	var asJSON bool
	c := &cobra.Command{Use: "stats [--json]", RunE: func(c *cobra.Command, _ []string) error {
		repo, cfg, err := a.configured(c.Context())
		if err != nil {
			return err
		}
		p, err := branch.Open(c.Context(), repo, cfg, "")
		if err != nil {
			return err
		}
		entries, damaged, err := store.ReadLog(p.Repo.CommonDir)
		if err != nil {
			return err
		}
		if damaged > 0 {
			a.ui.Warn(msg.StatsDamaged(store.LogPath(p.Repo.CommonDir), damaged))
		}
		stats, err := report.Stats(c.Context(), p, entries)
		switch {
		case err != nil:
			return err
		case asJSON:
			return a.ui.JSON(stats)
		case len(entries)+len(stats.Backends) == 0:
			a.ui.Say(msg.StatsEmpty())
		default:
			a.ui.Println(render.StatsTable(stats, a.ui.Text))
		}
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	return c
}
