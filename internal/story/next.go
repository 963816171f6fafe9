package story

import (
	"context"
	"slices"
	"strconv"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/integrity"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// Each "needs" method below gives the next step for one kind of situation, or nil where the branch is not in it.
// statusOf asks them in order, and takes the first answer.

// nextStep is a step, the reason for it, and its command.
type nextStep struct {
	step    render.Step
	why     msg.Message
	command string
}

func (s *statusReader) needsSetup(ctx context.Context) (*nextStep, error) {
	if !s.setup.Hooked {
		return &nextStep{render.StepSetup, msg.StatusWhyNoHooks(), "parecer init"}, nil
	}
	if len(s.Merging) > 0 {
		return &nextStep{render.StepSetup, msg.StatusWhyMerging(), "git commit"}, nil
	}
	if s.Repo.Rebasing() != "" {
		return &nextStep{render.StepSetup, msg.StatusWhyRebasing(), "git rebase --continue"}, nil
	}
	committed, err := s.Repo.Tree(ctx, s.Head).Version(config.Path)
	if err != nil {
		return nil, err
	}
	if !committed.Exists() && !s.PredatesSetUp() {
		return s.commit(ctx, render.StepSetup, msg.StatusWhyNotCommitted()), nil
	}
	if s.State.Branch == "" {
		return &nextStep{render.StepSetup, msg.StatusWhyDetached(), "git switch " + s.Config.Gate.Trunk}, nil
	}
	return nil, nil
}

// needsRecordBack gives the step for an altered record. Every commit and push is refused until it is restored.
func (s *statusReader) needsRecordBack(ctx context.Context) (*nextStep, error) {
	damage, err := s.Damage(ctx)
	if err != nil {
		return nil, err
	}
	if len(damage.Altered) > 0 {
		return &nextStep{render.StepSetup, msg.StatusWhyAltered(), integrity.RestoreCommand}, nil
	}
	return nil, integrity.CheckRounds(s.Tree, s.Changes)
}

// commit gives "git add -A" while something is not staged, and then "git commit".
func (s *statusReader) commit(ctx context.Context, step render.Step, why msg.Message) *nextStep {
	// An index with conflicts has no tree, and needs "git add" too.
	if staged, _ := s.Repo.Staged(ctx); staged != s.Tree.ID {
		return &nextStep{step, why, "git add -A"}
	}
	return &nextStep{step, why, "git commit"}
}

// needsStory gives the step for a branch that cannot take work yet, or no longer can.
func (s *statusReader) needsStory(ctx context.Context) (*nextStep, error) {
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
		return &nextStep{render.StepMerged, msg.StatusWhyMerged(), "git switch " + s.Config.Gate.Trunk}, nil
	case s.Spec == nil && (s.assessed.Decision == gate.NoSpec || unstarted):
		return &nextStep{render.StepNewSpec, msg.StatusWhyNewSpec(), branch.NewSpecCommand(branchName)}, nil
	case s.Spec != nil && !s.Spec.Approved:
		return &nextStep{render.StepApproveSpec, msg.StatusWhyApproveSpec(), "parecer spec approve"}, nil
	}
	return nil, nil
}

// leaveProtected sends the person to a new branch. Changes that a protected branch takes, such as documents, are committed and pushed first.
func (s *statusReader) leaveProtected(ctx context.Context) (*nextStep, error) {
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
		return &nextStep{render.StepSetup, msg.StatusWhyPush(), "parecer push"}, nil
	}
	switch content := s.Paths.Content(own); {
	case !content.Empty() && !content.HasCode:
		return &nextStep{render.StepNewSpec, msg.StatusWhyUpkeep(), "git switch -c chore/NAME"}, nil
	case !s.Config.Gate.RequireSpec:
		return &nextStep{render.StepNewSpec, msg.StatusWhyNewBranch(), "git switch -c NAME"}, nil
	}
	return &nextStep{render.StepNewSpec, msg.StatusWhyNewSpec(), branch.NewSpecCommand("")}, nil
}

// merged reports whether the trunk has this branch's work, by a merge or a squash.
func (s *statusReader) merged(ctx context.Context) (bool, error) {
	if s.IsShared(s.State.Branch) {
		return false, nil
	}
	if !s.Content.Empty() {
		return s.Landed(ctx)
	}
	inBase, err := s.Repo.Tree(ctx, s.Base).Version(s.Folder + "/" + gate.PlanFile)
	if err != nil {
		return false, err
	}
	if s.Base != s.Head || len(s.Changes) > 0 || inBase.Exists() && !s.story.Finished() {
		return false, nil
	}
	// The branch is at its base and has no changes. It was merged if the base has one of its rounds. If only the branch has
	// them, they were about work that is gone, as after a stash.
	names, err := s.Rounds().Names(s.Folder)
	if err != nil {
		return false, err
	}
	fresh, err := s.Rounds().Fresh(ctx, s.Folder)
	return len(names) > len(fresh), err
}

// needsAnswerToFindings gives the step for a round that failed.
func (s *statusReader) needsAnswerToFindings(context.Context) (*nextStep, error) {
	if s.failed == nil {
		return nil, nil
	}
	undecided := slices.ContainsFunc(s.Findings, func(f verdict.Merged) bool { return f.Decision == nil })
	unchanged := s.failed.Fingerprint == s.Content.Fingerprint
	switch kind := s.failed.Subject.Kind(); {
	case s.Capped && (unchanged || kind != record.Tests):
		return &nextStep{render.StepTriage, msg.StatusWhyCapped(), "parecer triage"}, nil
	case unchanged && undecided:
		return &nextStep{render.StepTriage, msg.StatusWhyTriage(), "parecer triage"}, nil
	case unchanged && kind == record.Plan:
		return &nextStep{render.StepPlan, msg.StatusWhyFix(), "parecer review --plan"}, nil
	case unchanged && (kind.Series() == record.Change || s.nextTask() == nil):
		return &nextStep{render.StepReview, msg.StatusWhyFix(), s.reviewCommand()}, nil
	}
	return nil, nil
}

func (s *statusReader) nextTask() *spec.Task {
	if s.Plan == nil {
		return nil
	}
	return s.Plan.Next()
}

// passedTask is the number of the task that the last covering round was about; "" if that round was about no task of this
// story.
func (s *statusReader) passedTask() string {
	rounds := s.assessed.Rounds
	if len(rounds) == 0 || rounds[len(rounds)-1].Folder() != s.Folder {
		return ""
	}
	return rounds[len(rounds)-1].Subject.TaskNumber()
}

// currentTask is the number of the task that the next step is about; "" when there is none.
func (s *statusReader) currentTask() string {
	switch next := s.nextTask(); {
	case s.failed != nil && s.failed.Subject.Kind() == record.Task:
		return s.failed.Subject.TaskNumber()
	case len(s.Owed) > 0:
		return s.Owed[len(s.Owed)-1]
	case next != nil:
		return next.Number
	}
	return ""
}

func (s *statusReader) reviewCommand() string {
	if s.Task != "" {
		return "parecer review --task " + s.Task
	}
	return "parecer review"
}

// needsWork gives the step for the work itself.
func (s *statusReader) needsWork(ctx context.Context) (*nextStep, error) {
	task := s.nextTask()
	switch {
	case len(s.Owed) > 0:
		return &nextStep{render.StepReview, msg.StatusWhyOwed(), s.reviewCommand()}, nil
	case !s.Reviewed:
		return &nextStep{render.StepReview, msg.StatusWhyReview(), s.reviewCommand()}, nil
	case s.Spec != nil && s.Content.Empty() && isUnplanned(s.Tree, s.Plan):
		issue, _ := spec.Issue(s.Folder)
		return &nextStep{render.StepPlan, msg.StatusWhyPlan(), "/" + s.setup.Prefix + "-issue " + strconv.Itoa(issue)}, nil
	case task != nil && s.passedTask() == task.Number:
		return &nextStep{render.StepCommit, msg.StatusWhyTick(), "parecer task --commit"}, nil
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
		return &nextStep{render.StepTask, msg.StatusWhyTask(), "/" + s.setup.Prefix + "-task " + task.Number}, nil
	}
	return nil, nil
}

// needsDelivery gives the step for finished work.
func (s *statusReader) needsDelivery(ctx context.Context) (*nextStep, error) {
	// Another story's audit is run on its own branch, and does not hold up this one's push.
	if s.assessed.AuditDue && !s.assessed.Audited {
		return &nextStep{render.StepFinal, msg.StatusWhyFinal(), "parecer review --final"}, nil
	}
	head, err := s.Repo.TreeOf(ctx, s.Head)
	if err != nil {
		return nil, err
	}
	pushed := head == s.Tree.ID && slices.ContainsFunc(s.Refs, func(ref git.Ref) bool {
		return ref.ID == s.Head && ref.OfRemote() != "" && ref.Branch() == s.State.Branch
	})
	switch {
	case len(s.Changes) == 0:
		return &nextStep{render.StepWork, msg.StatusWhyWork(), "parecer review"}, nil
	case pushed && !s.IsShared(s.State.Branch):
		return &nextStep{render.StepPR, msg.StatusWhyPr(), "parecer pr"}, nil
	}
	return &nextStep{render.StepPush, msg.StatusWhyPush(), "parecer push"}, nil
}
