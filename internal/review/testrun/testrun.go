// Package testrun runs a project's test commands on the content of a round.
//
// The tests run in the work tree while it holds exactly that content. Otherwise they run in a temporary
// checkout, which borrows the installed dependencies and none of the work tree's own code.
package testrun

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// maxOutput is how much of each test command's output is kept, in bytes: its start and its end.
const maxOutput = 32 << 10

// Observer tells the user what is being run.
type Observer interface {
	Text(msg.Message) string
	Note(msg.Message)
	Warn(msg.Message)
}

// Job asks for the tests of some content.
type Job struct {
	State      branch.State
	Paths      []string // the changed files, which select the [[paths]] tables
	WithBase   bool     // also run the base's commands that the branch has replaced or dropped
	InCopy     bool     // never run in the work tree, where a person is still at work
	TempPrefix string   // starts the name of a temporary checkout
	Observer   Observer
}

// Run is what the tests did. The zero value ran none.
type Run struct {
	Result  record.TestRun
	Command string // all that ran, joined by &&
	Summary string // each command, and how it ended
	Output  string
	Before  record.TestRun // for a task: see Job.Before

	Failed     string   // the branch's own command that failed, if one did
	BaseFailed []string // the base's commands that failed
	Differing  string   // a file in which the work tree differs, where the tests ran in a copy
}

// Test runs the branch's commands up to the first that fails. If they all pass, it runs the base's.
func (job Job) Test(ctx context.Context) (Run, error) {
	own, base := job.commands(ctx)
	if len(own)+len(base) == 0 {
		return Run{Result: record.TestsNotRun}, nil
	}
	if job.State.Config.Uninitialised {
		return Run{}, msg.Person(msg.ConsentNeedsInit())
	}
	// This is asked first, since the tests may write files themselves.
	differing, err := workTreeDiffers(ctx, job.State)
	if err != nil {
		return Run{}, err
	}
	if len(differing) == 0 && !job.InCopy {
		run, err := job.runIn(ctx, place{dir: job.State.Repo.Root}, own, base)
		if err != nil {
			return run, err
		}
		differing, err = changedUnderTests(ctx, job.State)
		if err != nil || len(differing) == 0 {
			return run, err
		}
	}
	if len(differing) > 0 {
		job.Observer.Note(msg.ReviewTestsOnCopy(differing[0]))
	}
	checkout, err := job.checkOut(ctx, job.State.Tree.ID)
	defer checkout.discard()
	if err != nil {
		return Run{}, err
	}
	run, err := job.runIn(ctx, checkout, own, base)
	if job.InCopy && err == nil {
		differing, err = workTreeDiffers(ctx, job.State) // what was edited meanwhile may have been loaded too
	}
	if len(differing) == 0 {
		return run, err
	}
	run.Differing = differing[0]
	if run.Result == record.TestsPassed && checkout.mayReach(differing, run.Command) {
		run.Result = record.TestsPassedElsewhere
		job.Observer.Warn(msg.TestsNotApart())
	}
	return run, err
}

// commands lists the test commands of the reviewed content, and those of the base that are not among them.
func (job Job) commands(ctx context.Context) (own, base []string) {
	state := job.State
	cfg := state.Config
	if state.Source != branch.WorkTree {
		// An edit to the settings that is not part of the reviewed content must not choose its tests.
		if committed, err := config.Read(state.Tree); err == nil {
			cfg = committed
		}
	}
	own = commandsOf(cfg, state.Tree, job.Paths)
	baseTree := state.Repo.Tree(ctx, state.Base)
	// A base with no settings that can be read has chosen no tests.
	if baseConfig, err := config.Read(baseTree); job.WithBase && err == nil {
		base = slices.DeleteFunc(commandsOf(baseConfig, baseTree, job.Paths), func(line string) bool { return slices.Contains(own, line) })
	}
	return own, base
}

func commandsOf(cfg config.Config, files fs.FS, paths []string) []string {
	line := cfg.Project.Test
	if line == "" {
		line = config.DetectTest(files)
	}
	var commands []string
	if line != "" {
		commands = append(commands, line)
	}
	for _, rule := range cfg.Touched(paths) {
		if rule.Test != "" && !slices.Contains(commands, rule.Test) {
			commands = append(commands, rule.Test)
		}
	}
	return commands
}

func (job Job) runIn(ctx context.Context, at place, own, base []string) (Run, error) {
	run := Run{Result: record.TestsPassed}
	var ran []string
	for i, line := range slices.Concat(own, base) {
		isOwn, shown := i < len(own), masked(line)
		if isOwn {
			job.Observer.Note(msg.ReviewTesting(shown))
		} else {
			job.Observer.Note(msg.TestsOfBase(shown))
		}
		e, err := job.execute(ctx, at, line)
		if err != nil {
			return Run{}, err
		}
		if isOwn && e.lacksProgram(line) {
			return Run{}, job.Explain(msg.Usage(msg.ReviewTestsNotFound(shown)), e.output)
		}
		ran = append(ran, shown)
		run.Command = strings.Join(ran, " && ")
		run.Summary += fmt.Sprintf("$ %s\n%s\n", shown, e.ending)
		switch {
		case e.code == 0:
			run.Output += e.output + "\n"
		case isOwn:
			run.Result, run.Failed, run.Output = record.TestsFailed, shown, e.output+"\n"+e.ending
			return run, nil
		default:
			// The failure's output goes first, since a small prompt keeps only the start.
			run.Result, run.BaseFailed, run.Output = record.TestsFailed, append(run.BaseFailed, shown), e.output+"\n"+run.Output
			job.Observer.Note(msg.UiText(strings.TrimSpace(e.output + "\n" + e.ending)))
		}
	}
	return run, nil
}

// execution is how one command ended.
type execution struct {
	output, ending string
	code           int
}

func (job Job) execute(ctx context.Context, at place, line string) (execution, error) {
	path := searchPath()
	e, err := job.executeWith(ctx, at, line, path)
	if err != nil || !e.lacksProgram(line) {
		return e, err
	}
	// An editor starts git without the shell's profile, where version managers set PATH.
	if own := loginPath(ctx); own != "" {
		return job.executeWith(ctx, at, line, joinPaths(own, path))
	}
	return e, nil
}

func (job Job) executeWith(ctx context.Context, at place, line, path string) (execution, error) {
	limit := job.State.Config.Review.Timeout
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	kept := proc.NewEnds(maxOutput)
	cmd := at.command(line, proc.CleanEnv("CI=1", "NO_COLOR=1", "PATH="+path))
	cmd.Stdout, cmd.Stderr = kept, kept
	result, err := proc.Run(ctx, cmd)
	printed, _ := kept.Masked()
	output := masked(strings.TrimRight(printed, "\r\n"))
	if errors.Is(err, context.DeadlineExceeded) {
		return execution{output, job.Observer.Text(msg.ReviewTestsTimeout(limit.String())), -1}, nil
	}
	return execution{output, fmt.Sprintf("[exit %d]", result.Code), result.Code}, err
}

func masked(text string) string {
	text, _ = secret.Mask(text)
	return text
}
