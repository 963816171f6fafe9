package branch

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/record/store"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
)

// Story is a branch's folder under specs/ and what it holds.
type Story struct {
	Folder   string     // specs/<issue>-<slug>; it may not exist yet
	Spec     *spec.Spec // nil when there is none
	SpecText string
	Plan     *spec.Plan // nil when there is none
}

// Approved reports whether there is a spec and a person has approved it.
func (s Story) Approved() bool { return s.Spec != nil && s.Spec.Approved }

// Digest identifies the spec; "" when there is none.
func (s Story) Digest() string {
	if s.Spec == nil {
		return ""
	}
	return s.Spec.Wording
}

// Is reports whether a round's spec_digest names this story's spec, or its lack of one.
func (s Story) Is(stored string) bool {
	if s.Spec == nil {
		return stored == ""
	}
	return s.Spec.Is(stored)
}

// Finished reports whether there is a spec, and a plan whose tasks are all ticked.
func (s Story) Finished() bool {
	return s.Spec != nil && s.Plan != nil && len(s.Plan.Tasks) > 0 && s.Plan.Done() == len(s.Plan.Tasks)
}

// Story reads the branch's folder as the viewed content has it.
func (state State) Story() (Story, error) { return state.story() }

// findStoryLater has the story read when it is first asked for. Most hooks never ask.
func (state *State) findStoryLater() {
	project, tree, name := state.Project, state.Tree, state.Branch
	state.story = sync.OnceValues(func() (Story, error) { return project.StoryOf(tree, name) })
}

// StoryOf finds and reads a branch's folder in a work tree or a commit.
func (p *Project) StoryOf(fsys fs.FS, branchName string) (Story, error) {
	dirs, err := store.Folders(fsys)
	if err != nil {
		return Story{}, err
	}
	issue, numbered := p.Config.Gate.Issue(branchName)
	folders := make([]spec.Folder, len(dirs))
	for i, dir := range dirs {
		folders[i].Name = path.Base(dir)
		// Only a folder with the same issue number can hold this branch's spec, so the others are not opened.
		if n, _ := spec.Issue(dir); numbered && n == issue {
			folders[i].HasSpec, err = exists(fsys, path.Join(dir, gate.SpecFile))
			if err != nil {
				return Story{}, err
			}
		}
	}
	name, err := spec.FolderOf(p.Config.Gate.StoryName(branchName), p.Config.Gate.NoSpec.Match(branchName), folders)
	if err != nil {
		return Story{}, err
	}
	return ReadStory(fsys, path.Join(gate.Specs, name))
}

// ReadStory reads a folder's spec and plan.
func ReadStory(fsys fs.FS, folder string) (Story, error) {
	story, err := readSpec(fsys, folder)
	if err != nil {
		return story, err
	}
	story.Plan, err = ReadPlan(fsys, folder)
	return story, err
}

// readSpec is ReadStory without the plan.
func readSpec(fsys fs.FS, folder string) (Story, error) {
	text, err := disk.ReadText(fsys, path.Join(folder, gate.SpecFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Story{Folder: folder}, nil
	}
	if err != nil {
		return Story{Folder: folder}, err
	}
	return Story{Folder: folder, Spec: new(spec.Parse(text)), SpecText: text}, nil
}

// ReadPlan reads a folder's plan; nil when it has none.
func ReadPlan(fsys fs.FS, folder string) (*spec.Plan, error) {
	text, err := disk.ReadText(fsys, path.Join(folder, gate.PlanFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return new(spec.ParsePlan(text)), err
}

// NewSpecCommand is the command that gives a branch its spec, as far as the branch's name tells.
func NewSpecCommand(branchName string) string {
	if issue, numbered := spec.Issue(branchName); numbered {
		return fmt.Sprintf(`parecer spec new %d "TITLE"`, issue)
	}
	return `parecer spec new ISSUE "TITLE"`
}

func exists(fsys fs.FS, name string) (bool, error) {
	_, err := fs.Lstat(fsys, name) // a commit's Stat would read the file
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// NamesStory reports whether what a person typed is a story's folder or the number of its issue.
func NamesStory(name, folder string) bool {
	typed, _ := strconv.Atoi(strings.TrimPrefix(name, "#"))
	issue, numbered := spec.Issue(folder)
	return numbered && issue == typed || path.Base(folder) == path.Base(strings.ReplaceAll(name, `\`, "/"))
}
