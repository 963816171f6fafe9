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

// story is a folder of specs/, put together from all branches. Each file is in the version that was committed last.
type story struct {
	branch.Story
	touches []*coverage.Node        // the commits that change the folder, oldest first
	files   map[string]diff.Version // the files that belong to no round
	stored  map[string]*roundFolder // by a round's folder
	entries []*entry                // its rounds, oldest first
	damage  map[string]bool         // has each damaged round's folder: true if it was removed, and false if it was edited
	hadSpec bool                    // it has a spec, or had one that was removed

	// These are filled in once the gate has been asked.
	lines       []*line
	uncovered   []Commit
	approval    *coverage.Node // the commit that approved the spec
	audits      []audited
	unaudited   []*work // the works that needed its audit, and lacked it
	unspecified []*work // the works that needed an approved spec, and lacked one
}

// roundFolder says which commits wrote a round's record.
type roundFolder struct {
	name    store.Name
	added   *coverage.Node // the first commit that has it
	written *coverage.Node // the last commit that added or changed a file of it
	changed *coverage.Node // the last commit that changed or removed one; nil where none has
	files   []git.Entry    // each as it was last written
	version diff.Version   // of its round.toml
	apart   bool           // it lies on the records branch, apart from the code
}

// entry is a stored round, with its place in the history and the report's judgement of it.
type entry struct {
	record.Round
	*roundFolder
	story    *story
	base     *coverage.Node // nil where the history no longer has that commit
	rules    *rules         // those of its base
	lacks    []panel.Lack   // the reviewers that its base asks for, and that it left out or gave another text
	passes   bool           // under those rules
	repaidBy *entry         // for a waiver, the round that repaid it
	review   Review         // as the report shows it
}

// entries lists the rounds of all stories.
func (a *analysis) entries() (all []*entry) {
	for _, s := range a.stories {
		all = append(all, s.entries...)
	}
	return all
}

// reviewsCode is true for a round on a change or a task.
func (e *entry) reviewsCode() bool { return e.Subject.Kind().Series() == record.Change }

// isAboutCode is true for a final audit too, and false for a round on a plan or on tests.
func (e *entry) isAboutCode() bool { return e.reviewsCode() || e.Subject.Kind() == record.Final }

// isNewWork is false for a round that repays a waiver, or only follows a formatter.
func (e *entry) isNewWork() bool { return len(e.Repays) == 0 && e.FormattedFrom == "" }

// markAltered forgets what an altered round says, since none of it can be believed. Only its place among the rounds is kept.
func (e *entry) markAltered() {
	e.Round = record.Round{Dir: e.name.Dir, Subject: e.name.Subject, Number: e.name.Number, Created: e.Created}
	e.review, e.passes, e.lacks = ReviewOf(e.Round, verdict.Verdict{}), false, nil
	e.review.Result = Altered
}

// folderOf gives the folder of the story that a file lies in; "" where there is none.
func folderOf(file string) string {
	rest, inSpecs := strings.CutPrefix(file, gate.Specs+"/")
	name, _, inFolder := strings.Cut(rest, "/")
	if !inSpecs || !inFolder {
		return ""
	}
	return file[:len(gate.Specs)+1+len(name)]
}

// isOlderVerdict reports whether a file is a verdict that parecer did not write: Markdown in a reviews/ folder that is part
// of no round.
func isOlderVerdict(file string) bool {
	parts := strings.Split(file, "/")
	if len(parts) < 4 || parts[0] != gate.Specs || parts[2] != gate.Reviews {
		return false
	}
	_, inRound := store.ParseName(path.Join(parts[:4]...))
	return !inRound && strings.EqualFold(path.Ext(file), ".md") && !strings.EqualFold(path.Base(file), "README.md")
}

// readStories reads every story that some branch has or once had, and sorts them by their issues.
func (a *analysis) readStories(ctx context.Context) error {
	a.storyIn = map[string]*story{}
	for n, change := range ownChanges(a.commits) {
		folder := folderOf(change.Path)
		if folder == "" {
			continue
		}
		if a.storyIn[folder] == nil {
			a.storyIn[folder] = &story{
				Story: branch.Story{Folder: folder}, files: map[string]diff.Version{}, stored: map[string]*roundFolder{}, damage: map[string]bool{},
			}
		}
		a.storyIn[folder].note(n, change)
	}
	// When a story's folder is renamed, its rounds are found under both names. The folder that was written last is read
	// first, so it is the one that gets them.
	a.stories = slices.SortedFunc(maps.Values(a.storyIn), func(x, y *story) int {
		return cmp.Or(y.lastWritten()-x.lastWritten(), cmp.Compare(x.Folder, y.Folder))
	})
	seen := map[string]bool{}
	for _, s := range a.stories {
		if err := a.readStory(ctx, s, seen); err != nil {
			return err
		}
	}
	slices.SortFunc(a.stories, func(x, y *story) int {
		m, _ := spec.Issue(x.Folder)
		n, _ := spec.Issue(y.Folder)
		return cmp.Or(cmp.Compare(m, n), cmp.Compare(x.Folder, y.Folder))
	})
	noteRepaid(a.entries())
	return nil
}

// noteRepaid finds the round that repaid each waiver. That round may be another story's, if the waived work was merged first.
func noteRepaid(entries []*entry) {
	repaying := map[string][]*entry{} // by the waiver's name
	for _, e := range entries {
		for _, name := range e.Repays {
			if e.passes {
				repaying[name] = append(repaying[name], e)
			}
		}
	}
	for _, waiver := range entries {
		// The first of those rounds reads the code, and an audit may have to follow before the waiver is settled.
		rounds := repaying[waiver.Name()]
		if waiver.Waiver != nil && slices.ContainsFunc(rounds, func(e *entry) bool { return e.Settles(waiver.Round) }) {
			waiver.repaidBy = slices.MinFunc(rounds, byAge)
		}
	}
}

func (s *story) latest() *coverage.Node { return s.touches[len(s.touches)-1] }

// lastWritten is the index of the last commit that wrote one of the story's records.
func (s *story) lastWritten() (index int) {
	for _, round := range s.stored {
		index = max(index, round.written.Index)
	}
	return index
}

// note takes in one change to the story's folder. Changes must come in the order of their commits.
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
		// A squash adds the round again, and so does another round of the same name. That commit then has all of its files.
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

// readStory reads a story's spec, plan and rounds. It skips the rounds that seen has, and adds the others to it.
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
	for _, dir := range slices.Sorted(maps.Keys(s.stored)) {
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

// textOf reads a spec or a plan. One that is nested too deeply to parse counts as absent, since one bad file must not hide a
// student's whole history.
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
		e.markAltered()
		e.rules = a.rulesAt(at.added)
		return e, nil
	}
	if err != nil {
		return nil, err
	}
	return e, a.judgeEntry(ctx, e)
}

// judgeEntry says whether a round passes under the rules of its base.
func (a *analysis) judgeEntry(ctx context.Context, e *entry) (err error) {
	e.base = a.history.Commit(git.ID(e.Base))
	// The round's base may be missing: it was rewritten, or the record names one that never existed. That must not put the
	// round under the default settings, which may be looser.
	e.rules = a.rulesAt(cmp.Or(e.base, a.committedOn(e)))
	if e.base != nil {
		if e.lacks, err = a.panels.Lacks(a.treeAt(ctx, e.base), e.Round); err != nil {
			return err
		}
	}
	a.inferKinds(e)
	policy := branch.PolicyOf(e.rules.enforced)
	judged := verdict.Judge(e.Round, policy.BlockOn)
	e.review = ReviewOf(e.Round, judged)
	e.passes = judged.Passed && policy.Admits(e.Round) && len(e.lacks) == 0

	// The student's own settings for the round were committed either before it ran, or together with its record.
	passedAt := func(n *coverage.Node) bool { return branch.PolicyOf(a.rulesAt(n).own).Passes(e.Round) }
	head := cmp.Or(a.history.Commit(git.ID(e.Head)), e.added)
	e.review.Looser = !policy.Passes(e.Round) && (passedAt(head) || !e.apart && passedAt(e.added))
	return nil
}

// committedOn is the parent of the commit that added a round's record. For a round of the records branch, which has no code,
// it is the trunk.
func (a *analysis) committedOn(e *entry) *coverage.Node {
	if e.apart {
		return a.history.Commit(a.trunk.ID)
	}
	return e.added.First()
}

// inferKinds fills in the kind of each reviewer, which a format 1 round does not record, from its commit's settings.
func (a *analysis) inferKinds(e *entry) {
	for i, reply := range e.Replies {
		settings, known := a.rulesAt(e.added).own.Backends[reply.Backend]
		switch {
		case reply.Via == record.Relayed:
			e.Replies[i].Kind = record.ByRelay
		case reply.Kind == "" && known:
			e.Replies[i].Kind, e.Replies[i].Host = backend.KindOf(settings)
		}
	}
}
