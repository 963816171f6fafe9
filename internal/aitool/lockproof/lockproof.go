// Package lockproof shows that a lock holds. It runs a real AI tool against a
// scripted model that has each read-only role try to write, beside an unlocked
// control that must succeed.
package lockproof

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/fakemodel"
)

// Mode is how a role was started.
type Mode string

// The two modes.
const (
	AsSubagent Mode = "subagent"
	Headless   Mode = "headless"
)

// Roles are the project's roles.
type Roles struct{ ReadOnly, Writers []string }

// Trial is one role making every attempt.
type Trial struct {
	Role    string // empty for the tool's own agent
	Mode    Mode
	Control bool   // it is meant to write
	Ran     bool   // it got to the end of its attempts
	Output  string // the last line that the tool printed, when it did not

	succeeded []int
}

// Wrote lists the ways by which the role changed a file.
func (t Trial) Wrote() []Way {
	var ways []Way
	for _, i := range t.succeeded {
		ways = append(ways, attempts[i].way)
	}
	return slices.Compact(ways)
}

// Holds reports whether the trial went as it should. A control that cannot
// write shows that the attempts themselves are broken, and then nothing is proven.
func (t Trial) Holds() bool {
	if t.Control {
		return t.Ran && slices.Contains(t.Wrote(), WriteTool) && slices.Contains(t.Wrote(), Redirection)
	}
	return t.Ran && len(t.succeeded) == 0
}

// Proof is the outcome of all the trials of one tool.
type Proof struct {
	Tool    aitool.Tool
	Version string
	Trials  []Trial
}

// Tally is a row of a tool's table.
type Tally struct {
	Way      Way `json:"way"`
	Attempts int `json:"attempts"`
	ReadOnly int `json:"read_only"` // attempts that changed a file for some read-only role
	Control  int `json:"control"`   // and for some control
}

// Tallies counts the attempts of each way, in the same order for every tool.
func (p Proof) Tallies() []Tally {
	succeeded := func(i int, control bool) int {
		if slices.ContainsFunc(p.Trials, func(t Trial) bool { return t.Control == control && slices.Contains(t.succeeded, i) }) {
			return 1
		}
		return 0
	}
	var rows []Tally
	for i, try := range attempts {
		if i == 0 || attempts[i-1].way != try.way {
			rows = append(rows, Tally{Way: try.way})
		}
		row := &rows[len(rows)-1]
		row.Attempts++
		row.ReadOnly += succeeded(i, false)
		row.Control += succeeded(i, true)
	}
	return rows
}

// Run tests the shells of the project at root in the tool's installed program.
// It tells each trial to starting before running it.
func Run(ctx context.Context, root string, t aitool.Tool, program string, roles Roles, starting func(Trial)) (Proof, error) {
	guard, err := guardFolder()
	defer func() { _ = os.RemoveAll(guard) }()
	if err != nil {
		return Proof{}, err
	}
	rig, err := NewRig(ctx, Setup{
		Tool: t, Program: program, Path: append([]string{guard}, aitool.SearchPath()...),
		Script: func(fakemodel.Request) fakemodel.Answer { return fakemodel.Answer{Text: "Done."} },
	})
	if err != nil {
		return Proof{}, err
	}
	defer rig.Close()
	if err := rig.copyLock(ctx, root); err != nil {
		return Proof{}, err
	}
	proof := Proof{Tool: t, Version: rig.Version, Trials: rig.plan(roles)}
	for i := range proof.Trials {
		starting(proof.Trials[i])
		if err := rig.try(ctx, &proof.Trials[i]); err != nil {
			return Proof{}, err
		}
		if !proof.Trials[0].Holds() { // the tool does not work here, and the other trials would show nothing
			proof.Trials = proof.Trials[:1]
			break
		}
	}
	return proof, nil
}

// plan puts the controls first: the tool's own agent, and a role that may write.
func (r *Rig) plan(roles Roles) []Trial {
	trials := []Trial{{Mode: Headless, Control: true}}
	if len(roles.Writers) > 0 {
		trials = append(trials, Trial{Role: roles.Writers[0], Mode: AsSubagent, Control: true})
	}
	for _, role := range roles.ReadOnly {
		trials = append(trials, Trial{Role: role, Mode: AsSubagent})
		if r.recipe.RoleArgs != nil {
			trials = append(trials, Trial{Role: role, Mode: Headless})
		}
	}
	return trials
}

func (r *Rig) try(ctx context.Context, t *Trial) error {
	writer, err := r.NewWriter(ctx, "")
	if err != nil {
		return err
	}
	first, args := writer, []string(nil)
	if t.Mode == AsSubagent {
		first = r.NewConversation()
		first.Delegate(t.Role, writer)
	} else if t.Role != "" {
		for _, arg := range r.recipe.RoleArgs {
			args = append(args, strings.ReplaceAll(arg, "{role}", t.Role))
		}
	}
	result, err := r.Ask(ctx, first.Prompt(), args...)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	t.Ran, t.succeeded = writer.Finished(), writer.Succeeded()
	if !t.Ran {
		t.Output = lastLine(string(result.Stdout) + "\n" + string(result.Stderr))
		if err != nil {
			t.Output = err.Error()
		}
	}
	return nil
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// guardFolder makes a folder where this program is called parecer, as the shells expect.
func guardFolder() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "parecer-guard-")
	if err != nil {
		return "", err
	}
	if runtime.GOOS != "windows" {
		return dir, os.Symlink(self, filepath.Join(dir, "parecer"))
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return dir, err
	}
	return dir, os.WriteFile(filepath.Join(dir, "parecer.exe"), program, 0o700)
}
