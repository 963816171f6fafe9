package testrun

import (
	"context"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Before runs a task's tests on the code as it was before the task. If they fail there, they were red before they were green.
// from is the tree that the task started at, and changes are the task's. Call it only once the tests pass on the task's own code.
func (job Job) Before(ctx context.Context, from git.ID, changes []diff.Change) (record.TestRun, error) {
	var tests []diff.Change
	var code []string
	for _, change := range changes {
		if diff.IsTest(change.Path) {
			tests = append(tests, change)
		} else {
			code = append(code, change.Path)
		}
	}
	switch {
	case !slices.ContainsFunc(tests, func(c diff.Change) bool { return c.New.Exists() }):
		return record.TestsNotRun, nil
	case len(code) == 0:
		return record.TestsPassed, nil // the code is the same as before, and they have just passed on it
	}
	tree, err := job.State.Repo.Overlay(ctx, from, tests)
	if err != nil {
		return record.TestsNotRun, err
	}
	checkout, err := job.checkOut(ctx, tree)
	defer checkout.discard()
	if err != nil {
		return record.TestsNotRun, err
	}
	job.Observer.Note(msg.TestsBefore())
	own, _ := job.commands(ctx)
	for _, line := range own {
		e, err := job.execute(ctx, checkout, line)
		switch {
		case err != nil || e.lacksProgram(line):
			return record.TestsNotRun, err
		case e.code != 0:
			return record.TestsFailed, nil
		case checkout.mayReach(code, line):
			return record.TestsNotRun, nil
		}
	}
	return record.TestsPassed, nil
}
