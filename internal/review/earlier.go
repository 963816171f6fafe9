package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/review/prompt"
)

// earlierRounds are the branch's rounds whose decisions bear on this one. Plan and code are kept apart.
func (b Brief) earlierRounds(ctx context.Context, state *branch.State) ([]record.Round, error) {
	rounds, err := state.Fresh(ctx, b.story.Folder)
	return slices.DeleteFunc(rounds, func(r record.Round) bool {
		return (r.Subject.Kind() == record.Plan) != (b.kind() == record.Plan)
	}), err
}

// earlierFindings lists what the failed rounds since the last pass found, what
// people accepted, and every rejection. A second opinion starts with none of it.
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
	for _, round := range slices.Backward(rounds) {
		open := slices.ContainsFunc(standing.Failed, func(r record.Round) bool { return r.Dir == round.Dir })
		for _, merged := range verdict.Judge(round, b.Config.Gate.BlockOn).Findings {
			for _, f := range merged.Apart() {
				decision, unfixed := accepted[[2]string{round.Dir, f.ID}]
				if unfixed {
					f.Decision = decision
				}
				line := fmt.Sprintf("- %s, at %s: %s", f.Severity, f.Place(), f.Problem)
				// The newest round's word on a finding is the one that holds.
				if state := b.stateOf(f, open, unfixed); state != "" && !seen[line] {
					seen[line], lines = true, append(lines, line+" ["+state+"]")
				}
			}
		}
	}
	return strings.Join(lines, "\n"), nil
}

// stateOf says what a reviewer should make of an earlier finding; "" where it is no longer news.
func (b Brief) stateOf(f verdict.Merged, open, unfixed bool) string {
	// The final auditor is the last who can notice that a fix was undone, so it gets every
	// accepted finding. So does a round that repays a waiver, which may have passed over one.
	stillOwed := open || unfixed || b.kind() == record.Final || len(b.Round.Repays) > 0
	switch {
	case f.Rejected():
		return "REJECTED by a person: " + f.Decision.Reason
	case f.Decision != nil && stillOwed:
		return prompt.ToCheck + "; a person chose to " + string(f.Decision.Action) + " it"
	case !open:
		return ""
	case f.Blocking:
		return prompt.ToCheck
	}
	return "not blocking"
}
