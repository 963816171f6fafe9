package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	"parecer/internal/aitool"
	"parecer/internal/aitool/lockproof"
	"parecer/internal/text/msg"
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
			a.ui.Say(msg.ProveHeld())
		}
	}
	return cmp.Or(refusal, err)
}

func (a *app) runProofs(ctx context.Context) (proofs []lockproof.Proof, skipped []string, err error) {
	repo, cfg, err := a.configured(ctx)
	if err != nil {
		return nil, nil, err
	}
	// The proof starts the AI tool with the project's hook and roles.
	if cfg.Uninitialised {
		return nil, nil, msg.Person(msg.ConsentNeedsInit())
	}
	var roles lockproof.Roles
	roles.ReadOnly, roles.Writers, err = scaffold.Roles(repo.Root, cfg)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range cfg.Tools {
		t, known := aitool.Get(id)
		program, installed := aitool.Find(t.Programs...)
		if !known || !lockproof.Possible(t) {
			a.ui.Note(msg.ProveImpossible(cmp.Or(t.Name, id)))
			skipped = append(skipped, id)
			continue
		}
		if !installed {
			a.ui.Note(msg.ProveNotInstalled(t.Name))
			skipped = append(skipped, id)
			continue
		}
		proof, err := lockproof.Run(ctx, repo.Root, t, program, roles, func(trial lockproof.Trial) {
			a.ui.Note(msg.ProveTrying(string(trial.Mode), trial.Role, t.Name))
		})
		if err != nil {
			return nil, nil, err
		}
		if t.Lock.Strength == aitool.ByGuard {
			a.ui.Warn(msg.ProveNeedsTrust(t.Name))
		}
		proofs = append(proofs, proof)
	}
	return proofs, skipped, nil
}

func waysWritten(trial lockproof.Trial) string {
	var ways []string
	for _, way := range trial.Wrote() {
		ways = append(ways, string(way))
	}
	return strings.Join(ways, ", ")
}

// proofRefusal is nil only when some tool ran and every trial went as it should.
func proofRefusal(proofs []lockproof.Proof) error {
	if len(proofs) == 0 {
		return msg.Blocked(msg.ProveNothing())
	}
	var faults []msg.Message
	summary := msg.ProveUnproven()
	for _, proof := range proofs {
		for _, trial := range proof.Trials {
			switch {
			case trial.Holds():
			case !trial.Control && trial.Wrote() != nil:
				summary = msg.ProveOpen()
				faults = append(faults, msg.ProveWrote(string(trial.Mode), trial.Role, proof.Tool.Name, waysWritten(trial)))
			case !trial.Ran:
				faults = append(faults, msg.ProveDidNotRun(string(trial.Mode), trial.Output, trial.Role, proof.Tool.Name))
			default:
				faults = append(faults, msg.ProveControlFailed(trial.Role, proof.Tool.Name))
			}
		}
	}
	if faults == nil {
		return nil
	}
	return msg.Blocked(summary).With(faults...)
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
	row := a.ui.Text(msg.ProveColumns())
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
	a.ui.Say(msg.ProveLegend())
}
