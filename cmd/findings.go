package cmd

import (
	"github.com/spf13/cobra"

	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

func init() { register(groupWork, findingsCommand) }

func findingsCommand(a *app) *cobra.Command {
	var asJSON, asSARIF, asRDJSON, asCodeQuality bool
	c := &cobra.Command{Use: "findings", PreRunE: a.onlyRead, RunE: func(c *cobra.Command, _ []string) error {
		state, err := a.uncommitted(c.Context(), false)
		if err != nil {
			return err
		}
		open, err := state.OpenFindings(c.Context())
		if err != nil {
			return err
		}
		switch {
		case asJSON:
			return a.ui.JSON(struct {
				Findings []render.OpenFindingJSON `json:"findings"`
			}{render.OpenFindingsJSON(open)})
		case asSARIF:
			return a.ui.JSON(render.SARIF(open, version, a.ui.Text))
		case asRDJSON:
			return a.ui.JSON(render.RDJSON(open, a.ui.Text))
		case asCodeQuality:
			return a.ui.JSON(render.CodeQuality(open, a.ui.Text))
		case len(open) == 0:
			a.ui.Note(msg.FindingsNone())
		}
		for _, line := range render.FindingLines(open, a.ui.Text) {
			a.ui.Println(line)
		}
		return nil
	}}
	c.Flags().BoolVar(&asJSON, "json", false, "")
	c.Flags().BoolVar(&asSARIF, "sarif", false, "")
	c.Flags().BoolVar(&asRDJSON, "rdjson", false, "")
	c.Flags().BoolVar(&asCodeQuality, "codequality", false, "")
	c.MarkFlagsMutuallyExclusive("json", "sarif", "rdjson", "codequality")
	return c
}
