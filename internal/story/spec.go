// Package story holds the use cases that take one story from its spec to its pull request.
//
// New starts a branch with a draft spec, and Approve commits that spec. From then on, Status says what to do next. Task
// gives an agent all it needs for one task of the plan, and CommitTask ticks and commits it. Evidence keeps a command's
// output for the reviewers. Explain asks the tutor for a lesson, and Defence gathers what the author must be able to explain.
package story

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/leak"
	"parecer/internal/record/store"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Draft is a story that has just been started.
type Draft struct {
	Branch  string
	Created bool   // the branch is new
	From    string // where it starts, when that is not where the user stood
	Path    string
}

// New starts a story: its branch, unless the user is on one for that issue, and a draft spec.
func New(ctx context.Context, p *branch.Project, issue int, title string, ob Observer) (Draft, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return Draft{}, err
	}
	if head == "" {
		return Draft{}, msg.Usage(msg.SpecNoCommit())
	}
	draft, start := Draft{Branch: branchName}, git.Ref{ID: head}
	if n, _ := p.Config.Gate.Issue(branchName); n != issue || p.Config.Gate.NoSpec.Match(branchName) {
		draft.Branch, draft.Created = p.Config.Gate.BranchName(issue, spec.Slug(title)), true
		start, err = startOf(ctx, p, branchName, head)
		if err != nil {
			return draft, err
		}
		draft.From = start.Name
	}
	draft.Path, err = freePath(ctx, p, draft, start.ID)
	if err != nil {
		return draft, err
	}
	texts, err := draftTexts(ctx, p, issue, title)
	if err != nil {
		return draft, err
	}
	if draft.Created {
		if err := p.Repo.NewBranch(ctx, draft.Branch, start.ID); err != nil {
			return draft, err
		}
	}
	if err := writeFile(ctx, p, draft.Path, []byte(texts.spec), ob); err != nil {
		return draft, err
	}
	planPath := path.Join(path.Dir(draft.Path), gate.PlanFile)
	_, err = fs.Stat(os.DirFS(p.Repo.Root), planPath)
	if texts.plan == "" || !errors.Is(err, fs.ErrNotExist) { // A plan that is there already is the user's.
		return draft, nil
	}
	return draft, writeFile(ctx, p, planPath, []byte(texts.plan), ob)
}

// startOf is where a new story's branch starts. On another story's branch, that is the trunk or protected branch
// that it came from, so that one story's work stays out of the next.
func startOf(ctx context.Context, p *branch.Project, branchName string, head git.ID) (git.Ref, error) {
	here := git.Ref{ID: head}
	if branchName == "" || p.IsShared(branchName) {
		return here, nil
	}
	base, err := p.Base(ctx, branchName, head)
	if err != nil {
		return here, err
	}
	if base == head {
		return here, nil // The branch has no work to keep out.
	}
	for _, tip := range p.TrunkFirst() {
		if _, err := p.Repo.Tree(ctx, tip.ID).Find(config.Path); err != nil {
			continue // A tip from before the set-up would start the story with no gate.
		}
		holds, err := p.Repo.Contains(ctx, tip.ID, base)
		if err != nil {
			return here, err
		}
		if holds {
			return tip, nil
		}
	}
	return here, nil
}

// freePath gives the path of the new spec. It refuses if the issue has a spec or a branch already.
func freePath(ctx context.Context, p *branch.Project, draft Draft, start git.ID) (string, error) {
	var story branch.Story
	for _, fsys := range []fs.FS{p.Repo.Tree(ctx, start), os.DirFS(p.Repo.Root)} {
		var err error
		story, err = p.StoryOf(fsys, draft.Branch)
		if err != nil {
			return "", err
		}
		if story.Spec != nil {
			return "", msg.Usage(msg.SpecExists(path.Join(story.Folder, gate.SpecFile)))
		}
	}
	if draft.Created && slices.ContainsFunc(p.Refs, func(ref git.Ref) bool {
		return ref.Name == git.BranchRef(draft.Branch) || ref.Name == git.TrackingRef("origin", draft.Branch)
	}) {
		return "", msg.Usage(msg.SpecBranchExists(draft.Branch))
	}
	return path.Join(story.Folder, gate.SpecFile), nil
}

// Observer translates messages for the user, and shows progress.
type Observer interface {
	Text(msg.Message) string
	Note(msg.Message)
}

// writeFile writes one file of a story's folder, under the project's lock.
func writeFile(ctx context.Context, p *branch.Project, name string, data []byte, ob Observer) error {
	unlock, err := p.Lock(ctx, func() { ob.Note(msg.ReviewWaitingForLock()) })
	if err != nil {
		return err
	}
	defer unlock()
	root, err := disk.Open(p.Repo.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	return store.Put(root, name, []byte(safe.UTF8(string(data))))
}

// Approval is a spec that a person has approved.
type Approval struct {
	Path      string
	Criteria  int
	Questions []string // those that the spec still lists as open
	Already   bool     // it was approved, and committed as it is
}

// Approve marks the branch's spec as approved, and commits that file alone.
func Approve(ctx context.Context, p *branch.Project, ob Observer) (Approval, error) {
	branchName, head, err := p.Head(ctx)
	if err != nil {
		return Approval{}, err
	}
	work, err := branch.Files(ctx, p.Repo)
	if err != nil {
		return Approval{}, err
	}
	story, err := p.StoryOf(work, branchName)
	if err != nil {
		return Approval{}, err
	}
	if story.Spec == nil || p.IsProtected(branchName) {
		return Approval{}, msg.Usage(msg.SpecNone(branchName, branch.NewSpecCommand(branchName)))
	}
	a := Approval{Path: path.Join(story.Folder, gate.SpecFile), Criteria: len(story.Spec.Criteria)}
	committed, err := disk.ReadText(p.Repo.Tree(ctx, head), a.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return a, err
	}
	a.Already = story.Approved() && committed == story.SpecText
	if a.Already {
		return a, nil
	}
	if err := checkFilledIn(work, story); err != nil {
		return a, err
	}
	a.Questions = spec.OpenQuestions(story.SpecText)
	// This commit skips the hooks, so the one check of theirs that applies to a spec is made here.
	p.LearnOnDisk()
	if err := leak.CheckText(a.Path, story.SpecText); err != nil {
		return a, err
	}
	if !story.Approved() {
		data, err := disk.Read(work, a.Path)
		if err != nil {
			return a, err
		}
		if err := writeFile(ctx, p, a.Path, []byte(spec.Approve(disk.Editable(data))), ob); err != nil {
			return a, err
		}
	}
	return a, p.Repo.CommitPaths(ctx, p.Config.Gate.CommitMessage(ob.Text(msg.SpecCommitMessage(path.Base(story.Folder)))), []string{a.Path})
}

// All lists the stories that the content has a spec for, the highest issue first.
func All(state branch.State) (stories []branch.Story, err error) {
	folders, err := store.Folders(state.Tree)
	if err != nil {
		return nil, err
	}
	for _, folder := range folders {
		story, err := branch.ReadStory(state.Tree, folder)
		if err != nil {
			return nil, err
		}
		if story.Spec != nil {
			stories = append(stories, story)
		}
	}
	issueOf := func(s branch.Story) int {
		issue, _ := spec.Issue(s.Folder)
		return issue
	}
	slices.SortStableFunc(stories, func(a, b branch.Story) int { return issueOf(b) - issueOf(a) })
	return stories, nil
}
