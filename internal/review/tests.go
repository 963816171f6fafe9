package review

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/review/testrun"
	"parecer/internal/text/msg"
)

// TestRun is what the project's tests did on the reviewed content. The zero value ran none.
type TestRun struct {
	Result  record.TestRun
	Command string

	before          record.TestRun // of a task's tests, on the code as it was before the task
	summary, output string
	findings        []record.Finding // one for each command of the base that failed
}

func (r TestRun) sections() []prompt.Section {
	sections := []prompt.Section{{Topic: prompt.TestResult, Name: "test result", Text: cmp.Or(r.summary, "No tests ran.")}}
	if r.before == record.TestsPassed {
		sections[0].Text += "The task's new and changed tests also pass on the code as it was before the task."
	}
	if strings.TrimSpace(r.output) != "" {
		sections = append(sections, prompt.Section{Topic: prompt.TestOutput, Name: "test output", Text: r.output})
	}
	return sections
}

// Test runs the project's tests on the reviewed content, and stops the round if the branch's own commands fail.
// A command of the base that fails becomes a finding instead, since the branch may have a good reason to replace it.
func Test(ctx context.Context, b Brief, ob Observer) (TestRun, error) {
	job := testrun.Job{
		State: b.state, Paths: panel.ChangeOf(b.Round).Paths, TempPrefix: copyPrefix(b.state.Repo), Observer: ob, InCopy: b.inBackground,
		WithBase: b.kind() != record.Plan && b.kind() != record.Tests, // rounds of these kinds let no code through
	}
	ran, err := b.testOnce(ctx, job)
	run := TestRun{Result: ran.Result, Command: ran.Command, before: ran.Before, summary: ran.Summary, output: ran.Output}
	switch {
	case err != nil:
		return run, err
	case ran.Failed == "" || b.kind() == record.Tests: // new tests may come before their code
		for _, command := range ran.BaseFailed {
			run.findings = append(run.findings, baseTestFinding(command, ob))
		}
		if run.before == record.TestsPassed {
			ob.Warn(msg.TestsBeforePassed())
		}
		return run, nil
	case ran.Differing != "":
		return run, job.Explain(msg.Blocked(msg.ReviewTestsFailedOnCopy(b.command, ran.Differing, ran.Failed)), ran.Output)
	}
	return run, job.Explain(msg.Blocked(msg.ReviewTestsFailed(b.command, ran.Failed)), ran.Output)
}

// testOnce runs the tests, unless a background review has seen them pass on these very files and this base.
func (b Brief) testOnce(ctx context.Context, job testrun.Job) (ran testrun.Run, err error) {
	name := "tests-" + store.Digest([]byte(b.Round.Tree + b.Round.Base + string(b.kind()) + strings.Join(job.Paths, "\x00")))[:16]
	if data, err := os.ReadFile(filepath.Join(b.repliesDir(), name)); err == nil && json.Unmarshal(data, &ran) == nil {
		return ran, nil
	}
	ran, err = job.Test(ctx)
	if b.kind() == record.Task {
		ran.Before = record.TestsNotRun
		if err == nil && ran.Result == record.TestsPassed {
			ran.Before, err = job.Before(ctx, b.recent.From, b.recent.Changes)
		}
	}
	if err == nil && b.inBackground && ran.Result == record.TestsPassed {
		data, _ := json.Marshal(ran)
		_ = writeState(b.repliesDir(), name, data) // without it, the tests only run again
	}
	return ran, err
}

// baseTestFinding is Critical, so that it blocks whatever severity gate.block_on names.
// Its text holds nothing that changes from run to run, so that a rejection carries over to later rounds.
func baseTestFinding(command string, ob Observer) record.Finding {
	return record.Finding{
		Severity: record.Critical, Bucket: record.Fix, File: config.Path, Reviewers: []string{record.Program}, Backends: []string{},
		Problem: ob.Text(msg.TestsBaseFails(strings.Join(strings.Fields(command), " "))), Fix: ob.Text(msg.TestsBaseFailsFix()),
	}
}
