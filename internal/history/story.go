package history

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/spec"
)

func (a *auditor) describeStory(ctx context.Context, s *story, uncovered []render.Commit) (render.Story, error) {
	described := render.Story{
		Folder: path.Base(s.Folder), Spec: render.NoSpec, Audit: render.AuditNotDue, Tasks: s.tasks(), Older: s.older,
		Uncovered: append([]render.Commit{}, uncovered...), Reviews: []render.Review{}, Edits: []render.Commit{}, Damage: []render.Alteration{},
	}
	for _, r := range s.records {
		described.Reviews = append(described.Reviews, r.review)
	}
	for _, dir := range slices.Sorted(maps.Keys(s.damage)) {
		described.Damage = append(described.Damage, render.Alteration{Dir: dir, Removed: s.damage[dir]})
	}
	if s.Spec == nil {
		return described, nil
	}
	described.Title, described.Spec = s.Spec.Title, render.DraftSpec
	if s.Approved() {
		described.Spec = render.ApprovedSpec
	}
	hasWork := len(uncovered)+len(s.older) > 0 || slices.ContainsFunc(s.records, (*entry).reviewsCode)
	described.Audit = s.audit(s.Finished() || hasWork && a.isMerged(ctx, s))
	return described, a.traceSpec(ctx, s, &described)
}

func (s *story) tasks() []render.Task {
	tasks := []render.Task{}
	if s.Plan == nil {
		return tasks
	}
	rounds := map[string]int{}
	for _, r := range s.records {
		rounds[r.Subject.TaskNumber()]++
	}
	for _, t := range s.Plan.Tasks {
		tasks = append(tasks, render.Task{Number: t.Number, Title: t.Title, Done: t.Done, Rounds: rounds[t.Number]})
	}
	return tasks
}

func (r *entry) reviewsCode() bool { return r.Subject.Kind().Series() == record.Change }

// isMerged reports whether a protected branch has the story's spec.
func (a *auditor) isMerged(ctx context.Context, s *story) bool {
	return slices.ContainsFunc(a.project.Tips, func(ref git.Ref) bool {
		_, err := a.repo.Tree(ctx, ref.ID).Find(path.Join(s.Folder, gate.SpecFile))
		return err == nil && a.project.IsProtected(ref.Name)
	})
}

// audit looks for a passing final round, or a waiver, that no later work on its branch has outdated.
func (s *story) audit(due bool) render.AuditState {
	for i, r := range slices.Backward(s.records) {
		outdated := slices.ContainsFunc(s.records[i+1:], func(later *entry) bool {
			return later.Branch == r.Branch && later.passes && later.reviewsCode() && later.Fingerprint != r.Fingerprint
		})
		switch {
		case !r.passes || outdated:
		case r.Waiver == nil && r.Subject.Kind() == record.Final:
			return render.AuditPassed
		case r.Waiver != nil && due:
			return render.AuditWaived
		}
	}
	switch {
	case slices.ContainsFunc(s.older, func(file string) bool { return strings.Contains(strings.ToLower(path.Base(file)), "audit") }):
		return render.AuditUnverified
	case due:
		return render.AuditMissing
	}
	return render.AuditNotDue
}

// traceSpec finds the commit that approved the spec, and those that changed it while it was approved.
func (a *auditor) traceSpec(ctx context.Context, s *story, described *render.Story) error {
	file := path.Join(s.Folder, gate.SpecFile)
	counted := map[string]bool{} // a squash repeats its branch's edit
	for _, c := range s.touches {
		i := slices.IndexFunc(c.own, func(change diff.Change) bool { return change.Path == file })
		if i < 0 {
			continue
		}
		before, after, err := a.specsOf(ctx, c.own[i])
		if err != nil {
			return err
		}
		noted, err := a.note(ctx, c)
		switch {
		case err != nil:
			return err
		case before.Approved && after.Digest != before.Digest && !counted[after.Digest]:
			counted[after.Digest], described.Edits = true, append(described.Edits, noted)
		case after.Approved && described.Approval == nil:
			described.Approval = &noted
		}
	}
	return nil
}

func (a *auditor) specsOf(ctx context.Context, change diff.Change) (before, after spec.Spec, err error) {
	read := func(v diff.Version) spec.Spec {
		if !v.IsFile() || err != nil {
			return spec.Spec{}
		}
		var data []byte
		data, err = a.repo.Blob(ctx, git.ID(v.ID), disk.MaxText)
		return spec.Parse(disk.Text(data))
	}
	before, after = read(change.Old), read(change.New)
	return before, after, err
}
