package story

import (
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// move is a step, the catalogue key that explains it, and its command.
type move struct {
	step    render.Step
	why     msg.Message
	command string
}

func (s *standing) setUp(ctx context.Context) (*move, error) {
	if !s.setup.Hooked {
		return &move{render.StepSetup, msg.StatusWhyNoHooks(), "parecer init"}, nil
	}
	if len(s.Merging) > 0 {
		return &move{render.StepSetup, msg.StatusWhyMerging(), "git commit"}, nil
	}
	if s.Repo.Rebasing() != "" {
		return &move{render.StepSetup, msg.StatusWhyRebasing(), "git rebase --continue"}, nil
	}
	committed, err := branch.VersionIn(s.Repo.Tree(ctx, s.Head), config.Path)
	if err != nil {
		return nil, err
	}
	if !committed.Exists() {
		return s.commit(ctx, render.StepSetup, msg.StatusWhyNotCommitted()), nil
	}
	if s.State.Branch == "" {
		return &move{render.StepSetup, msg.StatusWhyDetached(), "git switch " + s.Config.Gate.Trunk}, nil
	}
	return nil, nil
}

// mend covers an altered record, which every commit and push refuses.
func (s *standing) mend(ctx context.Context) (*move, error) {
	damage, err := s.Damage(ctx)
	if err != nil {
		return nil, err
	}
	if len(damage.Altered) > 0 {
		return &move{render.StepSetup, msg.StatusWhyAltered(), damage.Altered[0].PutBack()}, nil
	}
	return nil, s.CheckRecords(s.Changes)
}

// commit is the next of the two commands that commit everything.
func (s *standing) commit(ctx context.Context, step render.Step, why msg.Message) *move {
	// An index with conflicts has no tree, and needs "git add" too.
	if staged, _ := s.Repo.Staged(ctx); staged != s.Tree.ID {
		return &move{step, why, "git add -A"}
	}
	return &move{step, why, "git commit"}
}

// start covers a branch that cannot take work yet, or no longer can.
func (s *standing) start(ctx context.Context) (*move, error) {
	branchName := s.State.Branch
	if s.IsProtected(branchName) {
		return s.leaveProtected(ctx)
	}
	merged, err := s.merged(ctx)
	if err != nil {
		return nil, err
	}
	// A branch that must have a spec is told so before any code is written.
	unstarted := s.NeedsSpec(branchName) && s.Content.Empty() && len(s.Bases) == 1
	switch {
	case merged:
		return &move{render.StepMerged, msg.StatusWhyMerged(), "git switch " + s.Config.Gate.Trunk}, nil
	case s.Spec == nil && (s.assessed.Decision == gate.NoSpec || unstarted):
		return &move{render.StepNewSpec, msg.StatusWhyNewSpec(), branch.NewSpecCommand(branchName)}, nil
	case s.Spec != nil && !s.Spec.Approved:
		return &move{render.StepApproveSpec, msg.StatusWhyApproveSpec(), "parecer spec approve"}, nil
	}
	return nil, nil
}

// leaveProtected first settles what the branch does take directly.
func (s *standing) leaveProtected(ctx context.Context) (*move, error) {
	own, err := s.OwnChanges(ctx)
	if err != nil {
		return nil, err
	}
	fits, err := s.FitsShared(ctx, own)
	if err != nil {
		return nil, err
	}
	if fits {
		return s.commit(ctx, render.StepSetup, msg.StatusWhyCommit()), nil
	}
	ahead := s.Head != s.Base && len(own) == 0
	if ahead && s.assessed.Decision == gate.Allowed && !s.Local {
		return &move{render.StepSetup, msg.StatusWhyPush(), "parecer push"}, nil
	}
	switch content := s.Paths.Content(own); {
	case !content.Empty() && !content.HasCode:
		return &move{render.StepNewSpec, msg.StatusWhyUpkeep(), "git switch -c chore/NAME"}, nil
	case !s.Config.Gate.RequireSpec:
		return &move{render.StepNewSpec, msg.StatusWhyNewBranch(), "git switch -c NAME"}, nil
	}
	return &move{render.StepNewSpec, msg.StatusWhyNewSpec(), branch.NewSpecCommand("")}, nil
}

// merged reports whether the trunk has this branch's work, by a merge or a squash.
func (s *standing) merged(ctx context.Context) (bool, error) {
	if s.IsShared(s.State.Branch) {
		return false, nil
	}
	if !s.Content.Empty() {
		return s.Landed(ctx)
	}
	inBase, err := branch.VersionIn(s.Repo.Tree(ctx, s.Base), s.Folder+"/"+gate.PlanFile)
	if err != nil {
		return false, err
	}
	names, err := s.Names(s.Folder)
	if err != nil {
		return false, err
	}
	finished := !inBase.Exists() || s.story.Finished()
	return s.Base == s.Head && len(s.Changes) == 0 && len(names) > 0 && finished, nil
}

// repair covers a round that failed.
func (s *standing) repair(context.Context) (*move, error) {
	if s.failed == nil {
		return nil, nil
	}
	undecided := slices.ContainsFunc(s.Findings, func(f verdict.Merged) bool { return f.Decision == nil })
	unchanged := s.failed.Fingerprint == s.Content.Fingerprint
	switch kind := s.failed.Subject.Kind(); {
	case s.capped && (unchanged || kind != record.Tests):
		return &move{render.StepTriage, msg.StatusWhyCapped(), "parecer triage"}, nil
	case unchanged && undecided:
		return &move{render.StepTriage, msg.StatusWhyTriage(), "parecer triage"}, nil
	case unchanged && kind == record.Plan:
		return &move{render.StepPlan, msg.StatusWhyFix(), "parecer review --plan"}, nil
	case unchanged && (kind.Series() == record.Change || s.nextTask() == nil):
		return &move{render.StepReview, msg.StatusWhyFix(), s.reviewCommand()}, nil
	}
	return nil, nil
}

func (s *standing) nextTask() *spec.Task {
	if s.Plan == nil {
		return nil
	}
	return s.Plan.Next()
}

// passedTask is the number of the task whose round the content ends with; "" where it is no task's.
func (s *standing) passedTask() string {
	rounds := s.assessed.Rounds
	if len(rounds) == 0 || path.Dir(path.Dir(rounds[len(rounds)-1].Dir)) != s.Folder {
		return ""
	}
	return rounds[len(rounds)-1].Subject.TaskNumber()
}

// reviewCommand names the task that the new work is for: the one whose round failed, else the next.
func (s *standing) reviewCommand() string {
	if s.failed != nil && s.failed.Subject.Kind() == record.Task {
		return "parecer review --task " + s.failed.Subject.TaskNumber()
	}
	if task := s.nextTask(); task != nil {
		return "parecer review --task " + task.Number
	}
	return "parecer review"
}

// build covers the work itself.
func (s *standing) build(ctx context.Context) (*move, error) {
	task := s.nextTask()
	switch {
	case !s.Status.Reviewed:
		return &move{render.StepReview, msg.StatusWhyReview(), s.reviewCommand()}, nil
	case s.Spec != nil && s.Content.Empty() && isUnplanned(s.Tree, s.Plan):
		issue, _ := spec.Issue(s.Folder)
		return &move{render.StepPlan, msg.StatusWhyPlan(), "/" + s.setup.Prefix + "-issue " + strconv.Itoa(issue)}, nil
	case task != nil && s.passedTask() == task.Number:
		return s.commit(ctx, render.StepCommit, msg.StatusWhyTick()), nil
	}
	own, err := s.OwnChanges(ctx)
	if err != nil {
		return nil, err
	}
	// Records are left to the next commit or push, which takes them along.
	if slices.ContainsFunc(own, func(c diff.Change) bool { _, record := store.Owner(c.Path); return !record }) {
		return s.commit(ctx, render.StepCommit, msg.StatusWhyCommit()), nil
	}
	if task != nil {
		return &move{render.StepTask, msg.StatusWhyTask(), "/" + s.setup.Prefix + "-task " + task.Number}, nil
	}
	return nil, nil
}

// deliver covers finished work.
func (s *standing) deliver(ctx context.Context) (*move, error) {
	// Another story's audit is run on its own branch, and does not hold up this one's push.
	if s.assessed.AuditDue && !s.assessed.Audited {
		return &move{render.StepFinal, msg.StatusWhyFinal(), "parecer review --final"}, nil
	}
	head, err := s.Repo.TreeOf(ctx, s.Head)
	if err != nil {
		return nil, err
	}
	pushed := head == s.Tree.ID && slices.ContainsFunc(s.Refs, func(ref git.Ref) bool {
		return ref.ID == s.Head && strings.HasPrefix(ref.Name, "refs/remotes/") && strings.HasSuffix(ref.Name, "/"+s.State.Branch)
	})
	switch {
	case len(s.Changes) == 0:
		return &move{render.StepWork, msg.StatusWhyWork(), "parecer review"}, nil
	case pushed && !s.IsShared(s.State.Branch):
		return &move{render.StepPR, msg.StatusWhyPr(), "parecer pr"}, nil
	}
	return &move{render.StepPush, msg.StatusWhyPush(), "parecer push"}, nil
}
