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
	stored  map[string]*roundFolder // by round folder
	entries []*entry                // oldest first
	damage  map[string]bool         // by round folder: whether it was removed, not only altered
	hadSpec bool                    // even if it has been removed since

	// These are filled in once the gate has been asked.
	lines       []*line
	uncovered   []Commit
	approval    *coverage.Node // the commit that approved the spec
	audits      []audited
	unaudited   []*work
	unspecified []*work // whose code had no approved spec
}

// roundFolder is where in the history a round's folder is.
type roundFolder struct {
	name    store.Name
	added   *coverage.Node
	written *coverage.Node // the last commit that added or changed a file of it
	changed *coverage.Node // the last that changed or removed one; nil where none has
	files   []git.Entry    // each as it was last written
	version diff.Version   // of its round.toml
	apart   bool           // it lies on the records branch
}

// entry is a stored round, judged by the rules of its base.
type entry struct {
	record.Round
	*roundFolder
	story    *story
	base     *coverage.Node // nil where it was rewritten
	repaidBy *entry         // for a waiver, the round that settled it
	rules    *rules
	lacks    []panel.Lack // the base's reviewers that it did not hear
	review   Review
	passes   bool
}

func (e *entry) reviewsCode() bool { return e.Subject.Kind().Series() == record.Change }

func (e *entry) isAboutCode() bool { return e.reviewsCode() || e.Subject.Kind() == record.Final }

// isNewWork is false for a round that repays a waiver, or only follows a formatter.
func (e *entry) isNewWork() bool { return len(e.Repays) == 0 && e.FormattedFrom == "" }

// distrust forgets what an altered round says, since none of it can be believed. Only its place among the rounds is kept.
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
func (a *analysis) readStories(ctx context.Context) ([]*story, error) {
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
	noteRepaid(stories)
	return stories, nil
}

// noteRepaid finds the round that repaid each waiver. After a merge, it lies in the folder of whichever branch did that.
func noteRepaid(stories []*story) {
	repaying := map[string][]*entry{}
	for _, s := range stories {
		for _, e := range s.entries {
			for _, name := range e.Repays {
				if e.passes {
					repaying[name] = append(repaying[name], e)
				}
			}
		}
	}
	for _, s := range stories {
		for _, waiver := range s.entries {
			// The first of those rounds reads the code, and an audit may have to follow before the waiver is settled.
			rounds := repaying[waiver.Name()]
			if waiver.Waiver != nil && slices.ContainsFunc(rounds, func(e *entry) bool { return e.Settles(waiver.Round) }) {
				waiver.repaidBy = slices.MinFunc(rounds, byAge)
			}
		}
	}
}

func (s *story) latest() *coverage.Node { return s.touches[len(s.touches)-1] }

func (s *story) lastWritten() (index int) {
	for _, round := range s.stored {
		index = max(index, round.written.Index)
	}
	return index
}

// touchedFolders looks at commits' own changes: merging the trunk into an old branch is no work on the trunk's stories.
func (a *analysis) touchedFolders() map[string]*story {
	byFolder := map[string]*story{}
	for _, n := range a.commits {
		for _, change := range n.Own {
			folder, ok := folderOf(change.Path)
			if !ok {
				continue
			}
			if byFolder[folder] == nil {
				byFolder[folder] = &story{
					Story: branch.Story{Folder: folder}, files: map[string]diff.Version{}, stored: map[string]*roundFolder{}, damage: map[string]bool{},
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
		s.hadSpec = s.hadSpec || change.Path == path.Join(s.Folder, gate.SpecFile)
		return
	}
	if s.stored[name.Dir] == nil {
		s.stored[name.Dir] = &roundFolder{name: name, added: n, written: n}
	}
	round := s.stored[name.Dir]
	if change.New.Exists() {
		// Where a squash or a namesake brings the round again, that commit has all of its files.
		if n != round.written && !change.Old.Exists() && slices.ContainsFunc(n.Own, func(c diff.Change) bool { return c.Path == name.Dir+"/"+store.RoundFile }) {
			round.files = nil
		}
		file := git.Entry{Name: path.Base(change.Path), Mode: change.New.Mode, ID: git.ID(change.New.ID)}
		round.written, round.files = n, append(slices.DeleteFunc(round.files, func(e git.Entry) bool { return e.Name == file.Name }), file)
	}
	if path.Base(change.Path) == store.RoundFile && change.New.Exists() {
		round.version = change.New
	}
	if change.Old.Exists() {
		round.changed = n
	}
}

func (a *analysis) readStory(ctx context.Context, s *story, seen map[string]bool) error {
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
	var ids []git.ID
	for _, at := range s.stored {
		for _, file := range at.files {
			if file.Name != store.VerdictFile {
				ids = append(ids, file.ID)
			}
		}
	}
	blobs, err := a.repo.Blobs(ctx, ids)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		e, err := a.readEntry(ctx, s, s.stored[dir], blobs)
		if err != nil {
			return err
		}
		identity := path.Base(dir) + e.Created.UTC().String()
		if !seen[identity] {
			seen[identity], s.entries = true, append(s.entries, e)
		}
	}
	slices.SortFunc(s.entries, byAge)
	return nil
}

// textOf reads a spec or a plan leniently, since one bad file must not hide a student's whole history.
func (a *analysis) textOf(ctx context.Context, v diff.Version) (text string, found bool, err error) {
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

func (a *analysis) readEntry(ctx context.Context, s *story, at *roundFolder, blobs git.Blobs) (*entry, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	round, err := store.Read(blobs.Folder(at.files), at.name.Dir)
	e := &entry{Round: round, roundFolder: at, story: s}
	at.apart = len(a.recordTips) > 0 && !at.added.SetUp
	unreadable := msg.ExitOf(err) == msg.ExitUsage && !msg.Is(err, msg.StoreNewerID)
	if store.IsAltered(err) || errors.Is(err, fs.ErrNotExist) || unreadable {
		s.damage[at.name.Dir] = false
		e.distrust()
		e.rules, err = a.rulesAt(ctx, at.added)
		return e, err
	}
	if err != nil {
		return nil, err
	}
	return e, a.judgeEntry(ctx, e)
}

func (a *analysis) judgeEntry(ctx context.Context, e *entry) (err error) {
	base := a.history.Commit(git.ID(e.Base))
	e.base = base
	// The round's base may be missing: it was rewritten, or the record names one that never existed. That must not put the
	// round under the default settings, which may be looser.
	e.rules, err = a.rulesAt(ctx, cmp.Or(base, a.committedOn(e)))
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
	// The settings that it ran under came with it, or before it.
	then, err := a.rulesAt(ctx, cmp.Or(a.history.Commit(git.ID(e.Head)), e.added))
	now, nowErr := a.rulesAt(ctx, e.added)
	if err := cmp.Or(err, nowErr); err != nil {
		return err
	}
	e.review.Looser = !policy.Passes(e.Round) && (branch.PolicyOf(then.own).Passes(e.Round) || !e.apart && branch.PolicyOf(now.own).Passes(e.Round))
	return nil
}

// committedOn is the commit that a round's record was committed on. For the records branch, the trunk stands in.
func (a *analysis) committedOn(e *entry) *coverage.Node {
	if e.apart {
		return a.history.Commit(a.trunk.ID)
	}
	return e.added.First()
}

// inferKinds fills in what a format 1 round does not say, as far as its commit's settings show it.
func (a *analysis) inferKinds(ctx context.Context, e *entry) error {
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
