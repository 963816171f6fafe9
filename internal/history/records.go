package history

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/branch"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/spec"
	"parecer/internal/store"
	"parecer/internal/verdict"
)

// story is a folder of specs/ as all the branches together have it.
type story struct {
	branch.Story
	touches []*commit // that change the folder, oldest first
	records []*entry
	damage  map[string]bool // by round folder: whether it was removed, not only altered
	older   []string
}

// entry is a stored round, judged by the rules of its base.
type entry struct {
	record.Round
	rules
	review render.Review
	passes bool
}

// folderOf gives the spec folder that a file lies in.
func folderOf(file string) (folder string, ok bool) {
	rest, inSpecs := strings.CutPrefix(file, gate.Specs+"/")
	name, _, inFolder := strings.Cut(rest, "/")
	if !inSpecs || !inFolder {
		return "", false
	}
	return file[:len(gate.Specs)+1+len(name)], true
}

// readStories gives the stories in the order of their issues.
func (a *auditor) readStories(ctx context.Context) ([]*story, error) {
	byFolder := a.touchedFolders()
	if err := a.findDamage(ctx, byFolder); err != nil {
		return nil, err
	}
	// A round that was moved belongs to the folder that was worked on last.
	stories := slices.SortedFunc(maps.Values(byFolder), func(x, y *story) int {
		return cmp.Or(y.latest().index-x.latest().index, cmp.Compare(x.Folder, y.Folder))
	})
	seen := map[string]bool{}
	for _, s := range stories {
		if err := a.readStory(ctx, s, seen); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(stories, func(x, y *story) int {
		m, _ := spec.Issue(x.Folder)
		n, _ := spec.Issue(y.Folder)
		return cmp.Or(cmp.Compare(m, n), cmp.Compare(x.Folder, y.Folder))
	})
	return slices.DeleteFunc(stories, func(s *story) bool {
		return s.Spec == nil && s.Plan == nil && len(s.records)+len(s.damage)+len(s.older) == 0
	}), nil
}

func (s *story) latest() *commit { return s.touches[len(s.touches)-1] }

func (a *auditor) touchedFolders() map[string]*story {
	byFolder := map[string]*story{}
	for _, c := range a.commits {
		for _, change := range c.changes {
			folder, ok := folderOf(change.Path)
			if !ok {
				continue
			}
			s := byFolder[folder]
			if s == nil {
				s = &story{Story: branch.Story{Folder: folder}, damage: map[string]bool{}}
				byFolder[folder] = s
			}
			// Merging the trunk into an old branch is no work on the trunk's stories.
			if len(s.touches) == 0 || s.latest() != c && slices.Contains(c.own, change) {
				s.touches, c.folder = append(s.touches, c), folder
			}
		}
	}
	return byFolder
}

func (a *auditor) findDamage(ctx context.Context, byFolder map[string]*story) error {
	for _, t := range a.tips {
		var commits []git.Commit
		for _, c := range a.commits {
			if t.has[c.index] {
				commits = append(commits, git.Commit{ID: c.id, Changes: c.own})
			}
		}
		damage, err := a.project.DamageAt(ctx, t.tree.ID, commits)
		if err != nil {
			return err
		}
		for _, held := range slices.Concat(damage.Altered, damage.Lost) {
			folder, _ := folderOf(held.Path)
			if s, dir := byFolder[folder], path.Dir(held.Path); s != nil {
				s.damage[dir] = s.damage[dir] || path.Base(held.Path) == store.RoundFile && slices.Contains(damage.Lost, held)
			}
		}
	}
	return nil
}

// readStory takes the spec and the plan from the branch that changed the folder last, and the rounds from all.
func (a *auditor) readStory(ctx context.Context, s *story, seen map[string]bool) (err error) {
	home := a.tips[slices.IndexFunc(a.tips, func(t tip) bool { return t.has[s.latest().index] })]
	if s.Story, err = branch.ReadStory(home.tree, s.Folder); err != nil {
		return err
	}
	if s.older, err = olderVerdicts(home.tree, s.Folder); err != nil {
		return err
	}
	read := map[string]bool{}
	for _, t := range append([]tip{home}, a.tips...) {
		names, err := store.List(t.tree, s.Folder)
		if err != nil {
			return err
		}
		for _, name := range names {
			if read[name.Dir] {
				continue
			}
			read[name.Dir] = true
			if err := a.readRecord(ctx, s, t.tree, name, seen); err != nil {
				return err
			}
		}
	}
	slices.SortFunc(s.records, func(x, y *entry) int {
		return cmp.Or(x.Created.Compare(y.Created), x.Sequence-y.Sequence, cmp.Compare(x.Dir, y.Dir))
	})
	return nil
}

func (a *auditor) readRecord(ctx context.Context, s *story, tree git.Tree, name store.Name, seen map[string]bool) error {
	round, err := store.Read(tree, name.Dir)
	removed, damaged := s.damage[name.Dir]
	altered := damaged && !removed || store.IsAltered(err) || errors.Is(err, fs.ErrNotExist) || msg.Is(err, msg.DiskTooLargeID)
	if altered {
		s.damage[name.Dir] = false
		round = record.Round{Dir: name.Dir, Subject: name.Subject, Number: name.Number, Created: round.Created}
	} else if err != nil {
		return err
	}
	identity := path.Base(name.Dir) + round.Created.UTC().String()
	if seen[identity] {
		return nil
	}
	seen[identity] = true
	r := &entry{Round: round}
	if r.rules, err = a.rulesAt(ctx, a.byID[git.ID(round.Base)]); err != nil {
		return err
	}
	judged := verdict.Judge(round, r.policy.BlockOn)
	r.review, r.passes = render.ReviewOf(round, judged), judged.Passed && r.policy.Admits(round)
	if altered {
		r.review.Result = render.Altered
	}
	s.records = append(s.records, r)
	return nil
}

// olderVerdicts lists the Markdown files of reviews/ that are part of no round.
func olderVerdicts(tree git.Tree, folder string) ([]string, error) {
	files := []string{}
	var walk func(dir string) error
	walk = func(dir string) error {
		entries, err := tree.ReadDir(dir)
		for _, entry := range entries {
			file := dir + "/" + entry.Name()
			if _, isRound := store.ParseName(file); entry.IsDir() && !isRound {
				err = errors.Join(err, walk(file))
			} else if !entry.IsDir() && strings.EqualFold(path.Ext(file), ".md") && !strings.EqualFold(entry.Name(), "README.md") {
				files = append(files, file)
			}
		}
		return err
	}
	if err := walk(path.Join(folder, gate.Reviews)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return files, nil
}
