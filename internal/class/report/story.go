package report

import (
	"context"
	"maps"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/gate/coverage"
	"parecer/internal/story/spec"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// describeStory adds a story to the report, with its flags. A folder that holds nothing of a story is left out.
func (a *analysis) describeStory(ctx context.Context, s *story) error {
	reviews, err := a.describeRounds(ctx, s)
	if err != nil {
		return err
	}
	described := Story{
		Folder: path.Base(s.Folder), Spec: NoSpec, Tasks: s.tasks(), Older: s.olderVerdicts(), Criteria: []string{}, Authors: []string{},
		Uncovered: append([]Commit{}, s.uncovered...), Edits: []Commit{}, Damage: a.describeDamage(s), Reviews: reviews,
	}
	if s.Spec == nil && s.Plan == nil && len(s.entries)+len(s.damage)+len(described.Older) == 0 {
		return nil
	}
	if s.Spec != nil {
		described.Title, described.Spec = s.Spec.Title, DraftSpec
		described.Criteria = append(described.Criteria, s.Spec.Criteria...)
	}
	if s.Approved() {
		described.Spec = ApprovedSpec
	}
	if err := a.traceSpec(ctx, s, &described); err != nil {
		return err
	}
	described.Audit = a.auditOf(s)
	specFile := path.Join(s.Folder, gate.SpecFile)
	described.handedOut = len(s.lines) == 0 && a.Policy.has(specFile, s.files[specFile])
	commits := map[*coverage.Node]bool{s.approval: true}
	for _, l := range s.lines {
		described.Lines.add(l.state)
		commits[l.writtenIn()] = true
	}
	for n := range commits {
		if n != nil {
			described.Authors = append(described.Authors, a.commitOf(n).Author)
		}
	}
	slices.Sort(described.Authors)
	described.Authors = slices.Compact(described.Authors)
	a.flagUnconfirmed(s)
	a.flagSpecAfterCode(s)
	a.result.Stories = append(a.result.Stories, described)
	return nil
}

func (s *story) tasks() []Task {
	tasks := []Task{}
	if s.Plan == nil {
		return tasks
	}
	rounds := map[string]int{}
	for _, e := range s.entries {
		rounds[e.Subject.TaskNumber()]++
	}
	for _, t := range s.Plan.Tasks {
		tasks = append(tasks, Task{Number: t.Number, Title: t.Title, Done: t.Done, Rounds: rounds[t.Number]})
	}
	return tasks
}

// olderVerdicts lists the verdicts that parecer did not write.
func (s *story) olderVerdicts() []string {
	files := []string{}
	for _, file := range slices.Sorted(maps.Keys(s.files)) {
		if s.files[file].Exists() && isOlderVerdict(file) {
			files = append(files, file)
		}
	}
	return files
}

// traceSpec finds the commit that approved the spec, and those that changed its words from then on.
func (a *analysis) traceSpec(ctx context.Context, s *story, described *Story) error {
	file := path.Join(s.Folder, gate.SpecFile)
	// A squash repeats its branch's edit, so each new wording is counted once.
	counted := map[string]bool{}
	// A spec that was approved and then made a draft again still counts as approved, or that would hide the edit that follows.
	reopened := map[diff.Version]bool{}
	for n, change := range ownChanges(s.touches) {
		if change.Path != file {
			continue
		}
		before, err := a.specOf(ctx, change.Old)
		if err != nil {
			return err
		}
		after, err := a.specOf(ctx, change.New)
		if err != nil {
			return err
		}
		if after == nil {
			continue // The spec was moved or reverted with its story.
		}
		wasApproved := before != nil && (before.Approved || reopened[change.Old])
		reopened[change.New] = wasApproved && !after.Approved
		switch {
		case wasApproved && after.Wording != before.Wording && !counted[after.Wording]:
			counted[after.Wording], described.Edits = true, append(described.Edits, a.commitOf(n))
			if afterSetUp(n) {
				a.flag(SpecEdited, n, msg.FlagSpecChanged(described.Folder))
			}
		case after.Approved && described.Approval == nil:
			s.approval, described.Approval = n, new(a.commitOf(n))
		}
	}
	return nil
}

// specOf parses a version of a spec, once. It gives nil where the version holds none.
func (a *analysis) specOf(ctx context.Context, v diff.Version) (*spec.Spec, error) {
	if parsed, known := a.specs[v]; known {
		return parsed, nil
	}
	text, found, err := a.textOf(ctx, v)
	if err != nil {
		return nil, err
	}
	if found {
		a.specs[v] = new(spec.Parse(text))
	}
	return a.specs[v], nil
}
