package cmd

import (
	"context"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"parecer/internal/setup/doctor"
	"parecer/internal/sys/debug"
	"parecer/internal/text/msg"
)

// doctorJSON is the object of doctor --json.
type doctorJSON struct {
	OK     bool        `json:"ok"`
	Checks []checkJSON `json:"checks"`

	Version string `json:"version"`
	OS      string `json:"os"`
	Arch    string `json:"arch"`
	doctor.About
}

type checkJSON struct {
	Check   string       `json:"check"`
	Grade   doctor.Grade `json:"grade"`
	Message string       `json:"message"`
	Details []string     `json:"details,omitempty"`
	Fix     []string     `json:"fix,omitempty"`
}

func init() {
	register(groupAudit, func(a *app) *cobra.Command {
		var asJSON, locks bool
		c := &cobra.Command{Use: "doctor", RunE: func(c *cobra.Command, _ []string) error {
			if locks {
				return a.proveLocks(c.Context(), asJSON)
			}
			return a.runChecks(c.Context(), asJSON)
		}}
		c.Flags().BoolVar(&asJSON, "json", false, "")
		c.Flags().BoolVar(&locks, "prove", false, "")
		return c
	})
}

func (a *app) runChecks(ctx context.Context, asJSON bool) error {
	// This only picks the language, in a sparse checkout too. The checks report any fault in the settings.
	_, _, _ = a.configured(ctx)
	report := a.doctorReport(doctor.Run(ctx))
	if err := ctx.Err(); err != nil {
		return err
	}
	if asJSON {
		report.About = doctor.Describe(ctx)
		if err := a.ui.JSON(report); err != nil {
			return err
		}
	} else {
		a.printDoctorReport(report)
	}
	if !report.OK {
		return exit(msg.ExitBlocked)
	}
	return nil
}

// doctorReport masks secrets, since its texts quote commands and addresses, and are pasted into bug reports.
func (a *app) doctorReport(results []doctor.Result) doctorJSON {
	report := doctorJSON{OK: doctor.Healthy(results), Version: version, OS: runtime.GOOS, Arch: runtime.GOARCH}
	for _, r := range results {
		check := checkJSON{Check: r.Check, Grade: r.Grade, Message: debug.Scrub(a.ui.Describe(r.Found))}
		for _, detail := range r.Found.Details {
			check.Details = append(check.Details, debug.Scrub(a.ui.Text(detail)))
		}
		for _, hint := range a.ui.Hints(r.Found.Message) {
			check.Fix = append(check.Fix, debug.Scrub(hint))
		}
		report.Checks = append(report.Checks, check)
	}
	return report
}

func (a *app) printDoctorReport(report doctorJSON) {
	grades := map[doctor.Grade]msg.Message{
		doctor.OK: msg.DoctorOk(), doctor.Warning: msg.DoctorWarning(), doctor.Fault: msg.DoctorFault(),
	}
	row := func(grade, check, text string) { a.ui.Println(fmt.Sprintf("%-8s %-9s %s", grade, check, text)) }
	faults := 0
	for _, c := range report.Checks {
		row(a.ui.Text(grades[c.Grade]), c.Check, c.Message)
		for _, detail := range c.Details {
			row("", "", "  "+detail)
		}
		for _, fix := range c.Fix {
			row("", "", a.ui.Text(msg.DoctorFix(fix)))
		}
		if c.Grade == doctor.Fault {
			faults++
		}
	}
	a.ui.Println("")
	if faults == 0 {
		a.ui.Say(msg.DoctorHealthy())
	} else {
		a.ui.Say(msg.DoctorFaults(faults))
	}
}
