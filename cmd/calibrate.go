package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"parecer/internal/config"
	"parecer/internal/review/calibrate"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

type calibrateFlags struct {
	backends  []string
	cases     int
	yes, json bool
}

func init() {
	register(groupAudit, func(a *app) *cobra.Command {
		var f calibrateFlags
		c := &cobra.Command{Use: "calibrate [flags]", RunE: func(c *cobra.Command, _ []string) error { return a.calibrate(c.Context(), f) }}
		backendsFlag(c, &f.backends)
		c.Flags().IntVar(&f.cases, "cases", calibrate.DefaultCases, "")
		c.Flags().BoolVarP(&f.yes, "yes", "y", false, "")
		c.Flags().BoolVar(&f.json, "json", false, "")
		return c
	})
}

func (a *app) calibrate(ctx context.Context, f calibrateFlags) error {
	project, err := a.projectIfAny(ctx)
	if err != nil {
		return err
	}
	if project.Root == "" {
		project.Config = config.Default(ui.SystemLanguage())
	}
	project.Config, err = a.trustedBackends(project.Root, project.Config)
	if err != nil {
		return err
	}
	plan, err := calibrate.NewPlan(project.Config, project.Root, f.backends, f.cases)
	if err != nil {
		return err
	}
	for _, name := range plan.Skipped {
		a.ui.Note(msg.CalibrateSkipped(name))
	}
	for _, b := range plan.Backends {
		a.ui.Note(msg.CalibrateCost(b.Destination(), b.Name, len(plan.Cases)))
	}
	if err := a.consentToCalls(ctx, f.yes); err != nil {
		return err
	}
	tallies, err := plan.Run(ctx, a.ui)
	if err != nil {
		// A local model may take an hour, and the cases that were answered before an interruption are paid for.
		if len(tallies) > 0 && !f.json {
			a.printTallies(tallies)
		}
		return err
	}
	var stopped error
	for _, t := range tallies {
		if t.Stopped != nil {
			stopped = stoppedBy(t.Stopped, msg.CalibrateStopped(t.Backend, len(t.Scored)))
			a.ui.Fail(stopped)
		}
	}
	if f.json {
		err = a.ui.JSON(a.calibrationJSON(tallies))
	} else {
		a.printTallies(tallies)
	}
	if stopped != nil {
		return exit(msg.ExitOf(stopped))
	}
	return err
}

// calibrationJSON is the object of calibrate --json.
type calibrationJSON struct {
	Backends []tallyJSON `json:"backends"`
	Note     string      `json:"note"`
}

type tallyJSON struct {
	Name        string       `json:"name"`
	Cases       int          `json:"cases"`
	Found       int          `json:"found"`
	Missed      int          `json:"missed"`
	Passed      int          `json:"passed"`
	FalseBlocks int          `json:"false_blocks"`
	Unreadable  int          `json:"unreadable"`
	Results     []scoredJSON `json:"results"`
	Error       string       `json:"error,omitempty"`
}

type scoredJSON struct {
	Case   string           `json:"case"`
	Fault  string           `json:"fault"` // its kind; "" for a clean case
	Result calibrate.Result `json:"result"`
}

func (a *app) calibrationJSON(tallies []calibrate.Tally) calibrationJSON {
	report := calibrationJSON{Note: a.ui.Text(msg.CalibrateCaveat())}
	for _, t := range tallies {
		entry := tallyJSON{
			Name: t.Backend, Cases: len(t.Scored), Results: []scoredJSON{},
			Found: t.Count(calibrate.Found), Missed: t.Count(calibrate.Missed),
			Passed: t.Count(calibrate.Passed), FalseBlocks: t.Count(calibrate.FalseBlock), Unreadable: t.Count(calibrate.Unreadable),
		}
		for _, s := range t.Scored {
			entry.Results = append(entry.Results, scoredJSON{s.Name, cmp.Or(s.Fault, new(calibrate.Fault)).Kind, s.Result})
		}
		if t.Stopped != nil {
			entry.Error = a.ui.Describe(t.Stopped)
		}
		report.Backends = append(report.Backends, entry)
	}
	return report
}

func (a *app) printTallies(tallies []calibrate.Tally) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, a.ui.Text(msg.CalibrateColumns()))
	for _, t := range tallies {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\n", t.Backend, len(t.Scored), t.Count(calibrate.Found), t.Count(calibrate.Missed),
			t.Count(calibrate.Passed), t.Count(calibrate.FalseBlock), t.Count(calibrate.Unreadable))
	}
	_ = table.Flush()
	a.ui.Println(text.String())
	a.ui.Say(msg.CalibrateLegend())
	a.ui.Say(msg.CalibrateCaveat())
}
