package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/due"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/prompt"
)

// earlierRounds are the branch's rounds whose decisions bear on this one. Plan and code are kept apart.
func (b Brief) earlierRounds(ctx context.Context, state branch.State) ([]record.Round, error) {
	if !b.stores() {
		return nil, nil // a second opinion starts afresh
	}
	rounds, err := state.Rounds().Fresh(ctx, b.story.Folder)
	return slices.DeleteFunc(rounds, func(r record.Round) bool {
		return (r.Subject.Kind() == record.Plan) != (b.kind() == record.Plan)
	}), err
}

// remembered lists the base's rejections in the files that the branch changes, and in those of some findings.
func (b Brief) remembered(ctx context.Context, findings []record.Finding, earlier []record.Round) ([]verdict.Open, error) {
	files := due.WholeBranch(b.state).Paths()
	for _, f := range findings {
		files = append(files, f.File)
	}
	slices.Sort(files)
	return b.memory.Rejections(ctx, slices.Compact(files), earlier)
}

// What reviewers are told of the base's rejections is bounded, since those pile up over the years.
const (
	maxRemembered     = 20
	maxRememberedText = 300 // characters of a problem, and of a reason
)

// earlierFindings lists what blocked in replies that made no round, what the failed rounds since the last pass found,
// what people accepted, and the rejections of the branch and of the base. A second opinion starts with none of it.
func (b Brief) earlierFindings(ctx context.Context) (string, error) {
	if !b.stores() {
		return "", nil
	}
	rounds, err := b.earlierRounds(ctx, b.state)
	if err != nil {
		return "", err
	}
	standing, err := b.state.Standing(ctx, b.kind())
	if err != nil {
		return "", err
	}
	unfixed, err := b.state.OpenFindings(ctx)
	if err != nil {
		return "", err
	}
	// A finding that a later round repeated is listed under that round, with the decision that it inherits.
	accepted := map[[2]string]*record.Decision{}
	for _, o := range unfixed {
		if o.Accepted() {
			accepted[[2]string{o.Round.Dir, o.ID}] = o.Decision
		}
	}
	var lines []string
	seen := map[string]bool{}
	// The newest word on a finding is the one that holds, so they are added newest first.
	add := func(f record.Row, state string) {
		if line := fmt.Sprintf("- %s, at %s: %s", f.Severity, f.Place(), f.Problem); state != "" && !seen[line] {
			seen[line], lines = true, append(lines, line+" ["+state+"]")
		}
	}
	for _, f := range b.unrecordedFindings(rounds) {
		add(record.Row{Severity: f.Severity, File: f.File, Line: f.Line, Problem: f.Problem}, prompt.ToCheck)
	}
	for _, round := range slices.Backward(rounds) {
		open := slices.ContainsFunc(standing.Failed, func(r record.Round) bool { return r.Dir == round.Dir })
		for _, merged := range verdict.Judge(round, b.Config.Gate.BlockOn).Findings {
			for _, f := range merged.Apart() {
				decision, unfixed := accepted[[2]string{round.Dir, f.ID}]
				if unfixed {
					f.Decision = decision
				}
				add(f.Row, b.stateOf(f, open, unfixed))
			}
		}
	}
	remembered, err := b.remembered(ctx, nil, rounds)
	remembered = slices.DeleteFunc(remembered, func(o verdict.Open) bool { return !slices.Contains(b.Round.Files, o.File) })
	for _, o := range slices.Backward(remembered[max(0, len(remembered)-maxRemembered):]) {
		o.Problem = fmt.Sprintf("%.*s", maxRememberedText, o.Problem)
		add(o.Row, fmt.Sprintf("%s%.*s", rejectedBecause, maxRememberedText, o.Decision.Reason))
	}
	return strings.Join(lines, "\n"), err
}

const rejectedBecause = "REJECTED by a person: "

// stateOf gives the label that tells a reviewer what to do with an earlier finding. It gives "" for one that need not be
// mentioned. open says that no round has passed since, and unfixed that a person accepted it and its code is unchanged.
func (b Brief) stateOf(f verdict.Merged, open, unfixed bool) string {
	// The final auditor is the last who can notice that a fix was undone, so it gets every
	// accepted finding. So does a round that repays a waiver, which may have passed over one.
	stillOwed := open || unfixed || b.kind() == record.Final || len(b.Round.Repays) > 0
	switch {
	case f.Rejected() && f.Decision.Remembered:
		return "" // it is listed with the base's, for as long as its line is unchanged
	case f.Rejected():
		return rejectedBecause + f.Decision.Reason
	case f.Decision != nil && stillOwed:
		return prompt.ToCheck + "; a person chose to " + string(f.Decision.Action) + " it"
	case !open:
		return ""
	case f.Blocking:
		return prompt.ToCheck
	}
	return "not blocking"
}
