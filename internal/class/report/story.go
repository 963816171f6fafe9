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
		Folder: path.Base(s.Folder), Spec: NoSpec, Tasks: s.tasks(), Older: s.older(), Criteria: []string{},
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
	described.Authors = []string{}
	for n := range commits {
		if n != nil && !slices.Contains(described.Authors, a.commitOf(n).Author) {
			described.Authors = append(described.Authors, a.commitOf(n).Author)
		}
	}
	slices.Sort(described.Authors)
	a.flagUnconfirmed(s)
	a.flagSpecAfterCode(s)
	a.found.Stories = append(a.found.Stories, described)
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

// older lists the verdicts that parecer did not write.
func (s *story) older() []string {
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
	counted := map[string]bool{}        // a squash repeats its branch's edit
	reopened := map[diff.Version]bool{} // made a draft again, which must not hide the edit that follows
	for _, n := range s.touches {
		i := slices.IndexFunc(n.Own, func(change diff.Change) bool { return change.Path == file })
		if i < 0 {
			continue
		}
		before, err := a.specOf(ctx, n.Own[i].Old)
		if err != nil {
			return err
		}
		after, err := a.specOf(ctx, n.Own[i].New)
		if err != nil {
			return err
		}
		if after == nil {
			continue // it was moved or reverted with its story
		}
		wasApproved := before != nil && (before.Approved || reopened[n.Own[i].Old])
		reopened[n.Own[i].New] = wasApproved && !after.Approved
		switch {
		case wasApproved && after.Wording != before.Wording && !counted[after.Wording]:
			counted[after.Wording], described.Edits = true, append(described.Edits, a.commitOf(n))
			if isGated(n) {
				a.flag(SpecEdited, n, msg.FlagSpecChanged(described.Folder))
			}
		case after.Approved && described.Approval == nil:
			s.approval, described.Approval = n, new(a.commitOf(n))
		}
	}
	return nil
}

// specOf is nil where a version holds no spec. Each version is parsed once.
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
