package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/internal/proc"
	"parecer/internal/record"
	"parecer/internal/secret"
)

// maxTestOutput is how much of the tests' output is kept, in bytes: its start and its end.
const maxTestOutput = 32 << 10

// runTests runs the project's tests in the work tree, and stops the round if they fail on the reviewed content.
func (j *job) runTests(ctx context.Context) error {
	state := j.State
	line := cmp.Or(state.Config.Project.Test, config.DetectTest(os.DirFS(state.Repo.Root)))
	if line == "" {
		j.testOutput = "No tests ran: the project has no test command."
		return nil
	}
	// Asked first, since the tests may write files themselves.
	elsewhere, err := j.workTreeDiffers(ctx)
	if err != nil {
		return err
	}
	j.ob.Note(msg.ReviewTesting(line))
	output, passed, err := j.execute(ctx, line)
	if err != nil {
		return err
	}
	j.testOutput = fmt.Sprintf("$ %s\n%s", line, output)
	switch {
	case elsewhere:
		j.round.Tests = record.TestsFailedElsewhere
		if passed {
			j.round.Tests = record.TestsPassedElsewhere
		}
		j.testOutput = "These tests ran on a work tree that differs from the reviewed content.\n" + j.testOutput
		j.ob.Warn(msg.ReviewTestsElsewhere())
	case passed:
		j.round.Tests = record.TestsPassed
	case j.Kind == record.Tests:
		j.round.Tests = record.TestsFailed
	default:
		return msg.Blocked(msg.ReviewTestsFailed(j.Command(), line)).
			With(msg.UiText(output))
	}
	return nil
}

func (j *job) execute(ctx context.Context, line string) (output string, passed bool, err error) {
	limit := j.State.Config.Review.Timeout
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	kept := proc.NewEnds(maxTestOutput)
	cmd := proc.Shell(line)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = j.State.Repo.Root, proc.CleanEnv("CI=1", "NO_COLOR=1"), kept, kept
	result, err := proc.Run(ctx, cmd)
	output, _ = secret.Mask(strings.TrimRight(string(kept.Bytes()), "\r\n"))
	if errors.Is(err, context.DeadlineExceeded) {
		return output + "\n" + j.ob.Text(msg.ReviewTestsTimeout(limit.String())), false, nil
	}
	return fmt.Sprintf("%s\n[exit %d]", output, result.Code), result.Code == 0, err
}

// workTreeDiffers reports whether tracked files differ from the reviewed content.
func (j *job) workTreeDiffers(ctx context.Context) (bool, error) {
	if j.State.Source == branch.WorkTree {
		return false, nil
	}
	tree, err := j.State.Repo.Tracked(ctx)
	if err != nil {
		return false, err
	}
	content, err := j.State.Between(ctx, j.State.Tree.ID, tree)
	return !content.Empty(), err
}
