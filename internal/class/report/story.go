package report

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// describeStory adds a story to the report, with its flags. A folder that holds nothing of a story is left out.
func (a *auditor) describeStory(ctx context.Context, s *story, uncovered []Commit) error {
	described := Story{
		Folder: path.Base(s.Folder), Spec: NoSpec, Audit: AuditNotDue, Tasks: s.tasks(), Older: s.older(),
		Uncovered: append([]Commit{}, uncovered...), Edits: []Commit{}, Damage: a.describeDamage(s), Reviews: a.describeRounds(s),
	}
	if s.Spec == nil && s.Plan == nil && len(s.entries)+len(s.damage)+len(described.Older) == 0 {
		return nil
	}
	if s.Spec != nil {
		described.Title, described.Spec = s.Spec.Title, DraftSpec
	}
	if s.Approved() {
		described.Spec = ApprovedSpec
	}
	if err := a.traceSpec(ctx, s, &described); err != nil {
		return err
	}
	if err := a.describeAudit(ctx, s, &described); err != nil {
		return err
	}
	a.flagUnconfirmed(s)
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

// describeRounds lists the rounds, and flags what people decided in them.
func (a *auditor) describeRounds(s *story) []Review {
	rounds := make([]record.Round, len(s.entries))
	for i, e := range s.entries {
		rounds[i] = e.Round
	}
	reviews := []Review{}
	for _, e := range s.entries {
		if e.Waiver != nil {
			open := verdict.OpenWaivers(rounds, e.rules.judge.Gate.BlockOn)
			e.review.Repaid = !slices.ContainsFunc(open, func(r record.Round) bool { return r.Dir == e.Dir })
		}
		if e.Waiver != nil && !e.review.Repaid && e.isNewWork() {
			a.flagPerson(OpenWaiver, e.added, e.Waiver.Who, msg.FlagWaived(e.Waiver.Reason, path.Base(s.Folder)))
		}
		for _, f := range e.review.Findings {
			if f.Severity == record.Critical && f.Outcome() == Rejected && !f.Carried {
				a.flagPerson(RejectedCritical, e.written, f.Who, msg.FlagCritical(f.Problem, f.Reason.Reason))
			}
		}
		reviews = append(reviews, e.review)
	}
	return reviews
}

// flagUnconfirmed looks at the rounds that passed, if any did: a real reviewer that only ever said no vouches for nothing.
func (a *auditor) flagUnconfirmed(s *story) {
	heard := slices.DeleteFunc(slices.Clone(s.entries), func(e *entry) bool { return len(e.Replies) == 0 })
	if slices.ContainsFunc(heard, func(e *entry) bool { return e.passes }) {
		heard = slices.DeleteFunc(heard, func(e *entry) bool { return !e.passes })
	}
	var backends []string
	for _, e := range heard {
		if !e.review.Unconfirmed {
			return
		}
		for _, reply := range e.Replies {
			backends = append(backends, reply.Backend)
		}
	}
	if len(heard) == 0 {
		return
	}
	slices.Sort(backends)
	last := heard[len(heard)-1]
	a.flagPerson(UnconfirmedReviewer, last.added, last.Who, msg.FlagOnlyUnconfirmed(strings.Join(slices.Compact(backends), ", "), path.Base(s.Folder)))
}

// traceSpec finds the commit that approved the spec, and those that changed its words from then on.
func (a *auditor) traceSpec(ctx context.Context, s *story, described *Story) error {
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
			described.Approval = new(a.commitOf(n))
		}
	}
	return nil
}

// specOf is nil where a version holds no spec. Each version is parsed once.
func (a *auditor) specOf(ctx context.Context, v diff.Version) (*spec.Spec, error) {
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
