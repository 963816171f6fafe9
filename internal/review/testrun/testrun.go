package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/internal/panel"
	"parecer/internal/proc"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// maxTestOutput is how much of each test command's output is kept, in bytes: its start and its end.
const maxTestOutput = 32 << 10

// TestRun is what the project's tests did on the reviewed content. The zero value ran none.
type TestRun struct {
	Result  record.TestRun
	Command string

	summary, output string
	failing         string // the command that failed
}

func (r TestRun) sections() []section {
	sections := []section{{theTestResult, "test result", cmp.Or(r.summary, "No tests ran.")}}
	if strings.TrimSpace(r.output) != "" {
		sections = append(sections, section{theTestOutput, "test output", r.output})
	}
	return sections
}

// Test runs the project's tests on the reviewed content, and stops the round if they fail.
// They run in the work tree while it holds that content, and otherwise in a copy.
func Test(ctx context.Context, b Brief, ob Observer) (TestRun, error) {
	t := tester{commands: b.testCommands(), limit: b.Config.Review.Timeout, ob: ob}
	if len(t.commands) == 0 {
		return TestRun{Result: record.TestsNotRun}, nil
	}
	run, differing, err := t.onContent(ctx, b)
	switch {
	case err != nil:
		return run, err
	case run.Result == record.TestsPassed, b.kind() == record.Tests: // new tests may come before their code
		return run, nil
	}
	refusal := msg.Blocked(msg.ReviewTestsFailed(b.command, run.failing))
	if differing != "" {
		refusal = msg.Blocked(msg.ReviewTestsFailedOnCopy(b.command, differing, run.failing))
	}
	return run, refusal.With(msg.UiText(run.output))
}

// testCommands are the project's and those of [[paths]], as the reviewed content has them.
func (b Brief) testCommands() []string {
	cfg := b.Config
	if b.state.Source != branch.WorkTree {
		// An uncommitted edit to the settings is as stray as any other.
		if own, err := config.Read(b.state.Tree); err == nil {
			cfg = own
		}
	}
	var commands []string
	if line := cmp.Or(cfg.Project.Test, config.DetectTest(b.state.Tree)); line != "" {
		commands = append(commands, line)
	}
	for _, rule := range cfg.Touched(panel.ChangeOf(b.Round).Paths) {
		if rule.Test != "" && !slices.Contains(commands, rule.Test) {
			commands = append(commands, rule.Test)
		}
	}
	return commands
}

type tester struct {
	commands []string
	limit    time.Duration // for each command
	ob       Observer
}

// onContent also names a file in which the work tree differs, where that sent the tests to a copy.
func (t tester) onContent(ctx context.Context, b Brief) (run TestRun, differing string, err error) {
	// Asked first, since the tests may write files themselves.
	differing, err = workTreeDiffers(ctx, b.state)
	if err != nil {
		return run, "", err
	}
	if differing == "" {
		run, err = t.in(ctx, b.state.Repo.Root)
		if err != nil {
			return run, "", err
		}
		differing, err = changedUnderTests(ctx, b.state)
		if err != nil {
			return run, "", err
		}
		if differing == "" {
			return run, "", nil
		}
	}
	t.ob.Note(msg.ReviewTestsOnCopy(differing))
	checkouts := testCopies(ctx, b.state)
	defer checkouts.discard()
	dir, err := checkouts.make()
	if err != nil {
		return run, "", err
	}
	run, err = t.in(ctx, dir)
	return run, differing, err
}

// in runs the commands in a folder, up to the first that fails.
func (t tester) in(ctx context.Context, dir string) (TestRun, error) {
	run := TestRun{Result: record.TestsPassed}
	var ran []string
	for _, line := range t.commands {
		t.ob.Note(msg.ReviewTesting(line))
		e, err := t.execute(ctx, dir, line)
		if err != nil {
			return run, err
		}
		ran = append(ran, line)
		run.summary += fmt.Sprintf("$ %s\n%s\n", line, e.ending)
		if e.code != 0 {
			run.Result, run.failing, run.output = record.TestsFailed, line, e.output+"\n"+e.ending
			break
		}
		run.output += e.output + "\n"
	}
	run.Command, _ = secret.Mask(strings.Join(ran, " && "))
	run.summary, _ = secret.Mask(run.summary)
	return run, nil
}

// execution is how one command ended.
type execution struct {
	output, ending string
	code           int
}

func (t tester) execute(ctx context.Context, dir, line string) (execution, error) {
	path := searchPath()
	e, err := t.executeWith(ctx, dir, line, path)
	if err != nil {
		return e, err
	}
	if !e.lacksProgram(line) {
		return e, nil
	}
	// An editor starts git without the shell's profile, where version managers set PATH.
	if own := loginPath(ctx); own != "" {
		e, err = t.executeWith(ctx, dir, line, joinPaths(own, path))
		if err != nil {
			return e, err
		}
	}
	if e.lacksProgram(line) {
		return e, msg.Usage(msg.ReviewTestsNotFound(line)).With(msg.UiText(e.output))
	}
	return e, nil
}

func (t tester) executeWith(ctx context.Context, dir, line, path string) (execution, error) {
	ctx, cancel := context.WithTimeout(ctx, t.limit)
	defer cancel()
	kept := proc.NewEnds(maxTestOutput)
	cmd := proc.Shell(line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, proc.CleanEnv("CI=1", "NO_COLOR=1", "PATH="+path), kept, kept
	result, err := proc.Run(ctx, cmd)
	output, _ := secret.Mask(strings.TrimRight(string(kept.Bytes()), "\r\n"))
	if errors.Is(err, context.DeadlineExceeded) {
		return execution{output, t.ob.Text(msg.ReviewTestsTimeout(t.limit.String())), -1}, nil
	}
	return execution{output, fmt.Sprintf("[exit %d]", result.Code), result.Code}, err
}
