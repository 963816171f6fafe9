package report

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/backend"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/review/panel"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// story is a folder of specs/ as all the branches together have it: each file as it was last changed.
type story struct {
	branch.Story
	touches []*coverage.Node // that change the folder, oldest first
	files   map[string]diff.Version
	stored  map[string]*stored // by round folder
	entries []*entry           // oldest first
	damage  map[string]bool    // by round folder: whether it was removed, not only altered
}

// stored is where in the history a round's folder is.
type stored struct {
	name    store.Name
	added   *coverage.Node
	written *coverage.Node // the last commit that added or changed a file of it
	changed *coverage.Node // the last that changed or removed one; nil where none has
}

// entry is a stored round, judged by the rules of its base.
type entry struct {
	record.Round
	*stored
	rules  *rules
	lacks  []panel.Lack // the base's reviewers that it did not hear
	review Review
	passes bool
}

func (e *entry) reviewsCode() bool { return e.Subject.Kind().Series() == record.Change }

func (e *entry) covers() bool { return e.passes && e.reviewsCode() }

// isNewWork is false for a round that repays a waiver, or only follows a formatter.
func (e *entry) isNewWork() bool { return len(e.Repays) == 0 && e.FormattedFrom == "" }

// distrust leaves nothing of an altered round but its place.
func (e *entry) distrust() {
	e.Round = record.Round{Dir: e.name.Dir, Subject: e.name.Subject, Number: e.name.Number, Created: e.Created}
	e.review, e.passes, e.lacks = ReviewOf(e.Round, verdict.Verdict{}), false, nil
	e.review.Result = Altered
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

// isOlderVerdict reports whether a file is Markdown in a reviews/ folder, and part of no round.
func isOlderVerdict(file string) bool {
	parts := strings.Split(file, "/")
	if len(parts) < 4 || parts[0] != gate.Specs || parts[2] != gate.Reviews {
		return false
	}
	_, inRound := store.ParseName(path.Join(parts[:4]...))
	return !inRound && strings.EqualFold(path.Ext(file), ".md") && !strings.EqualFold(path.Base(file), "README.md")
}

// readStories gives the stories in the order of their issues.
func (a *auditor) readStories(ctx context.Context) ([]*story, error) {
	// A round that was moved belongs to the folder that was written last.
	stories := slices.SortedFunc(maps.Values(a.touchedFolders()), func(x, y *story) int {
		return cmp.Or(y.lastWritten()-x.lastWritten(), cmp.Compare(x.Folder, y.Folder))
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
	return stories, nil
}

func (s *story) latest() *coverage.Node { return s.touches[len(s.touches)-1] }

func (s *story) lastWritten() (index int) {
	for _, round := range s.stored {
		index = max(index, round.written.Index)
	}
	return index
}

// touchedFolders looks at commits' own changes: merging the trunk into an old branch is no work on the trunk's stories.
func (a *auditor) touchedFolders() map[string]*story {
	byFolder := map[string]*story{}
	for _, n := range a.commits {
		for _, change := range n.Own {
			folder, ok := folderOf(change.Path)
			if !ok {
				continue
			}
			if byFolder[folder] == nil {
				byFolder[folder] = &story{
					Story: branch.Story{Folder: folder}, files: map[string]diff.Version{}, stored: map[string]*stored{}, damage: map[string]bool{},
				}
			}
			byFolder[folder].note(n, change)
		}
	}
	return byFolder
}

func (s *story) note(n *coverage.Node, change diff.Change) {
	if len(s.touches) == 0 || s.latest() != n {
		s.touches = append(s.touches, n)
	}
	name, inRound := store.Owner(change.Path)
	if !inRound {
		s.files[change.Path] = change.New
		return
	}
	if s.stored[name.Dir] == nil {
		s.stored[name.Dir] = &stored{name: name, added: n, written: n}
	}
	round := s.stored[name.Dir]
	if change.New.Exists() {
		round.written = n
	}
	if change.Old.Exists() {
		round.changed = n
	}
}

func (a *auditor) readStory(ctx context.Context, s *story, seen map[string]bool) error {
	var err error
	s.Spec, err = a.specOf(ctx, s.files[path.Join(s.Folder, gate.SpecFile)])
	if err != nil {
		return err
	}
	text, found, err := a.textOf(ctx, s.files[path.Join(s.Folder, gate.PlanFile)])
	if err != nil {
		return err
	}
	if found {
		s.Plan = new(spec.ParsePlan(text))
	}
	dirs := slices.Sorted(maps.Keys(s.stored))
	for _, dir := range dirs {
		e, err := a.readEntry(ctx, s, s.stored[dir])
		if err != nil {
			return err
		}
		identity := path.Base(dir) + e.Created.UTC().String()
		if !seen[identity] {
			seen[identity], s.entries = true, append(s.entries, e)
		}
	}
	slices.SortFunc(s.entries, func(x, y *entry) int {
		return cmp.Or(x.Created.Compare(y.Created), x.Sequence-y.Sequence, cmp.Compare(x.Dir, y.Dir))
	})
	return nil
}

// textOf reads a spec or a plan leniently, since one bad file must not hide a student's whole history.
func (a *auditor) textOf(ctx context.Context, v diff.Version) (text string, found bool, err error) {
	if !v.IsFile() {
		return "", false, nil
	}
	data, err := a.repo.Blob(ctx, git.ID(v.ID), disk.MaxText)
	if err != nil {
		return "", false, err
	}
	text = disk.Text(data)
	parsable := disk.CheckNesting(gate.SpecFile, text) == nil
	return text, parsable, nil
}

func (a *auditor) readEntry(ctx context.Context, s *story, at *stored) (*entry, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	round, err := store.Read(a.treeWith(ctx, s, at), at.name.Dir)
	e := &entry{Round: round, stored: at}
	unreadable := msg.ExitOf(err) == msg.ExitUsage && !msg.Is(err, msg.StoreNewerID)
	if store.IsAltered(err) || errors.Is(err, fs.ErrNotExist) || unreadable {
		s.damage[at.name.Dir] = false
		e.distrust()
		return e, nil
	}
	if err != nil {
		return nil, err
	}
	return e, a.judgeEntry(ctx, e)
}

// treeWith prefers the story's last commit, so that its rounds share the reading of one tree.
func (a *auditor) treeWith(ctx context.Context, s *story, at *stored) git.Tree {
	latest := a.repo.Tree(ctx, s.latest().ID)
	if at.changed == nil && at.written == at.added {
		if _, err := latest.Find(at.name.Dir); err == nil {
			return latest
		}
	}
	return a.repo.Tree(ctx, at.written.ID)
}

func (a *auditor) judgeEntry(ctx context.Context, e *entry) (err error) {
	base := a.coverage.Commit(git.ID(e.Base))
	// A base that was rewritten is gone, and naming one that never was must not buy the default rules.
	e.rules, err = a.rulesAt(ctx, cmp.Or(base, e.added.First()))
	if err != nil {
		return err
	}
	if base != nil {
		e.lacks, err = a.panels.Lacks(a.repo.Tree(ctx, base.ID), e.Round)
		if err != nil {
			return err
		}
	}
	if err := a.inferKinds(ctx, e); err != nil {
		return err
	}
	policy := branch.PolicyOf(e.rules.judge)
	judged := verdict.Judge(e.Round, policy.BlockOn)
	e.review, e.passes = ReviewOf(e.Round, judged), judged.Passed && policy.Admits(e.Round) && len(e.lacks) == 0
	return nil
}

// inferKinds fills in what a format 1 round does not say, as far as its commit's settings show it.
func (a *auditor) inferKinds(ctx context.Context, e *entry) error {
	r, err := a.rulesAt(ctx, e.added)
	if err != nil {
		return err
	}
	for i, reply := range e.Replies {
		settings, shown := r.own.Backends[reply.Backend]
		switch {
		case reply.Via == record.Relayed:
			e.Replies[i].Kind = record.ByRelay
		case reply.Kind == "" && shown:
			e.Replies[i].Kind, e.Replies[i].Host = backend.KindOf(settings)
		}
	}
	return nil
}
