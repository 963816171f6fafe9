package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"parecer/internal/lockproof"
	"parecer/internal/problem"
	"parecer/internal/tool"
	"parecer/scaffold"
)

// proveJSON is the object of doctor --prove --json.
type proveJSON struct {
	OK      bool        `json:"ok"`
	Proofs  []proofJSON `json:"proofs"`
	Skipped []string    `json:"skipped"`
}

type proofJSON struct {
	Tool    string            `json:"tool"`
	Version string            `json:"version"`
	Ways    []lockproof.Tally `json:"ways"`
	Trials  []trialJSON       `json:"trials"`
}

type trialJSON struct {
	Role    string          `json:"role"`
	Mode    lockproof.Mode  `json:"mode"`
	Control bool            `json:"control"`
	Ran     bool            `json:"ran"`
	Wrote   []lockproof.Way `json:"wrote"`
}

func (a *app) proveLocks(ctx context.Context, asJSON bool) error {
	proofs, skipped, err := a.runProofs(ctx)
	if err != nil {
		return err
	}
	refusal := proofRefusal(proofs)
	switch {
	case asJSON:
		err = a.ui.JSON(proofReport(proofs, skipped, refusal == nil))
	case len(proofs) > 0:
		a.printProofs(proofs)
		if refusal == nil {
			a.ui.Say(problem.Say("prove.held"))
		}
	}
	return cmp.Or(refusal, err)
}

func (a *app) runProofs(ctx context.Context) (proofs []lockproof.Proof, skipped []string, err error) {
	repo, cfg, err := a.configured(ctx)
	if err != nil {
		return nil, nil, err
	}
	var roles lockproof.Roles
	if roles.ReadOnly, roles.Writers, err = scaffold.Roles(repo.Root, cfg); err != nil {
		return nil, nil, err
	}
	for _, id := range cfg.Tools {
		t, known := tool.Get(id)
		program, installed := tool.Find(t.Programs...)
		if !known || !lockproof.Possible(t) {
			a.ui.Note(problem.Say("prove.impossible", "Tool", cmp.Or(t.Name, id)))
			skipped = append(skipped, id)
			continue
		}
		if !installed {
			a.ui.Note(problem.Say("prove.not-installed", "Tool", t.Name))
			skipped = append(skipped, id)
			continue
		}
		proof, err := lockproof.Run(ctx, repo.Root, t, program, roles, func(trial lockproof.Trial) {
			a.ui.Note(problem.Say("prove.trying", trialArgs(t, trial)...))
		})
		if err != nil {
			return nil, nil, err
		}
		if t.Lock.Strength == tool.ByGuard {
			a.ui.Warn(problem.Say("prove.needs-trust", "Tool", t.Name))
		}
		proofs = append(proofs, proof)
	}
	return proofs, skipped, nil
}

func trialArgs(t tool.Tool, trial lockproof.Trial) []string {
	var ways []string
	for _, way := range trial.Wrote() {
		ways = append(ways, string(way))
	}
	return []string{
		"Tool", t.Name, "Role", trial.Role, "Mode", string(trial.Mode), "Output", trial.Output, "Ways", strings.Join(ways, ", "),
	}
}

// proofRefusal is nil only when some tool ran and every trial went as it should.
func proofRefusal(proofs []lockproof.Proof) error {
	if len(proofs) == 0 {
		return problem.New(problem.Blocked, "prove.nothing")
	}
	var faults []problem.Message
	id := "prove.unproven"
	for _, proof := range proofs {
		for _, trial := range proof.Trials {
			switch args := trialArgs(proof.Tool, trial); {
			case trial.Holds():
			case !trial.Control && trial.Wrote() != nil:
				id, faults = "prove.open", append(faults, problem.Say("prove.wrote", args...))
			case !trial.Ran:
				faults = append(faults, problem.Say("prove.did-not-run", args...))
			default:
				faults = append(faults, problem.Say("prove.control-failed", args...))
			}
		}
	}
	if faults == nil {
		return nil
	}
	return problem.New(problem.Blocked, id).With(faults...)
}

func proofReport(proofs []lockproof.Proof, skipped []string, ok bool) proveJSON {
	report := proveJSON{OK: ok, Proofs: []proofJSON{}, Skipped: append([]string{}, skipped...)}
	for _, proof := range proofs {
		entry := proofJSON{Tool: proof.Tool.ID, Version: proof.Version, Ways: proof.Tallies()}
		for _, t := range proof.Trials {
			entry.Trials = append(entry.Trials, trialJSON{t.Role, t.Mode, t.Control, t.Ran, append([]lockproof.Way{}, t.Wrote()...)})
		}
		report.Proofs = append(report.Proofs, entry)
	}
	return report
}

func (a *app) printProofs(proofs []lockproof.Proof) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	row := a.ui.Text(problem.Say("prove.columns"))
	for _, proof := range proofs {
		row += "\t" + proof.Tool.Name + " " + proof.Version
	}
	_, _ = fmt.Fprintln(table, row)
	for i, first := range proofs[0].Tallies() {
		row = fmt.Sprintf("%s\t%d", first.Way, first.Attempts)
		for _, proof := range proofs {
			cell := proof.Tallies()[i]
			row += fmt.Sprintf("\t%d (%d)", cell.ReadOnly, cell.Control)
		}
		_, _ = fmt.Fprintln(table, row)
	}
	_ = table.Flush()
	a.ui.Println(text.String())
	a.ui.Say(problem.Say("prove.legend"))
}
