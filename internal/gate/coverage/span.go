package coverage

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// How far the search for a round's change goes. Past these, the work counts as unreviewed.
const (
	maxSpan   = 500 // commits that one change is spread over
	maxPicked = 8   // starts tried that are older than every round's base
	maxTrials = 8   // starts tried for a format 1 round, since each costs processes
)

// candidate is a passing round, with the commit that added its record.
type candidate struct {
	*record.Round
	added *Node // the newest commit, where no commit holds the record
}

// span is a run of commits whose net change has passed a review. It ends at the commit that the search was asked about.
type span struct {
	start  *Node
	rounds []*record.Round
}

// effort says which comparisons a search may use. The cheap one is tried first.
type effort int

const (
	sameFiles  effort = iota // by fingerprints, in memory
	movedFiles               // also where the files differ elsewhere, which asks git
)

// search finds the spans that end at a commit.
type search struct {
	*Graph
	*matcher
	candidates []candidate
}

// start is a commit that a span may begin at, with the change from there.
type start struct {
	*Node
	content gate.Content
}

// find offers the spans that end at a commit until one is taken, and reports whether one was.
func (s search) find(ctx context.Context, end *Node, how effort, take func(span) (bool, error)) (bool, error) {
	if len(s.candidates) == 0 {
		return false, nil
	}
	trials := 0
	for from := range s.starts(end, how) {
		change := netChange{end.ID, s.idOf(from.Node), from.content}
		for _, c := range s.candidates {
			if how == movedFiles && len(c.Steps) == 0 && c.Changed == len(from.content.Changes) {
				// Format 1 has no sums to rule a start out, so only the commit that its record follows is tried.
				if trials == maxTrials || s.lastWork(c.added) != end {
					continue
				}
				trials++
			}
			matched, err := s.matches(ctx, end, from.Node, change, c, how)
			if err != nil {
				return false, err
			}
			if !matched {
				continue
			}
			taken, err := take(span{from.Node, []*record.Round{c.Round}})
			if err != nil {
				return false, err
			}
			if taken {
				return true, nil
			}
		}
	}
	if how == sameFiles {
		return false, nil
	}
	return s.findSquash(ctx, end, take)
}

// matches reports whether the change from one commit to another is a step of a round.
func (s search) matches(ctx context.Context, end, from *Node, change netChange, c candidate, how effort) (bool, error) {
	for _, step := range stepsOf(c.Round) {
		if step.Of == record.CodeStep {
			continue // it leaves out a part of what was reviewed together
		}
		matched := step.Fingerprint == change.content.Fingerprint
		if how == movedFiles {
			if matched || step.Changed != len(change.content.Changes) {
				continue // the first was offered already
			}
			var err error
			matched, err = s.isMoved(ctx, change, c.Round, step)
			if err != nil {
				return false, err
			}
		}
		if matched {
			return s.applies(ctx, end, from, c, step)
		}
	}
	return false, nil
}

// applies tells a change that really is a round's step from one that only has the same edits. There are two such cases.
//
// In the first, the same edit is made again later. The round's record is then already there where the change starts.
//
// In the second, the step was reviewed on top of an earlier round's work, which the branch has since taken back. If that
// earlier record is committed, its change must lie under this one. If it is not, its change must not be among this one's own
// commits.
func (s search) applies(ctx context.Context, end, from *Node, c candidate, step record.Step) (bool, error) {
	before := s.repo.Tree(ctx, s.idOf(from))
	asked, err := s.askedBaseReviewers(ctx, c.Round, before.ID)
	if err != nil {
		return false, err
	}
	if !asked {
		return false, nil
	}
	again, err := before.Has(c.Dir)
	if err != nil {
		return false, err
	}
	if again || step.After == "" {
		return !again, nil
	}
	beneath, err := before.Has(step.After)
	if err != nil {
		return false, err
	}
	present, err := s.repo.Tree(ctx, end.ID).Has(step.After)
	if err != nil {
		return false, err
	}
	if beneath {
		return true, nil
	}
	earlier := search{s.Graph, s.matcher, slices.DeleteFunc(slices.Clone(s.candidates), func(other candidate) bool { return other.Dir != step.After })}
	if present {
		// The earlier round's record may just have been committed late.
		_, found, err := earlier.first(ctx, s.lastWork(from))
		return found, err
	}
	for n := end.from; n != nil && n != from && !n.inBase && (from == nil || n.Index > from.Index); n = n.from {
		if s.lastWork(n) != n {
			continue
		}
		if _, found, err := earlier.first(ctx, n); err != nil || found {
			return false, err
		}
	}
	return true, nil
}

// first gives a span that ends at a commit, one that is cheap to find if there is any.
func (s search) first(ctx context.Context, end *Node) (found span, ok bool, err error) {
	if end == nil || end.inBase {
		return span{}, false, nil
	}
	take := func(offered span) (bool, error) {
		found = offered
		return true, nil
	}
	ok, err = s.find(ctx, end, sameFiles, take)
	if err != nil {
		return span{}, false, err
	}
	if !ok {
		ok, err = s.find(ctx, end, movedFiles, take)
	}
	return found, ok, err
}

// lastWork is the nearest commit, this one or an earlier, that changes something which needs a review.
func (s search) lastWork(n *Node) *Node {
	for n != nil && !n.inBase && !n.isMerge() && len(s.coveredBy(n)) == 0 {
		n = n.from
	}
	return n
}

// starts lists the commits from which the change up to end has as many paths as some step, since no other can match.
// For sameFiles the longest changes come first, since a branch's last round covers the most.
// For movedFiles each try starts processes, so the nearest come first.
func (s search) starts(end *Node, how effort) iter.Seq[start] {
	sizes, bases := map[int]bool{}, map[string]bool{}
	oldest := end.Index // of the rounds' bases; a base that is not loaded may be of any age
	for _, c := range s.candidates {
		bases[c.Base] = true
		oldest = min(oldest, cmp.Or(s.byID[git.ID(c.Base)], s.commits[0]).Index)
		for _, step := range stepsOf(c.Round) {
			sizes[step.Changed] = true
		}
	}
	return func(yield func(start) bool) {
		var later []start
		older := 0
		for from, d := range s.walk(end) {
			// A change starts before its round's base only if it was cherry-picked to an older branch. Such a change is
			// short, so few of these starts are tried.
			if from != nil && from.Index < oldest {
				older++
			}
			if older > maxPicked {
				break
			}
			if len(d) == 0 || !sizes[len(d)] {
				continue
			}
			found := start{from, s.paths.Content(d.changes())}
			likely := from == end.base || from != nil && bases[string(from.ID)]
			if !likely && how == sameFiles {
				later = append(later, found)
			} else if !yield(found) {
				return
			}
		}
		for _, found := range slices.Backward(later) {
			if !yield(found) {
				return
			}
		}
	}
}

// walk gives the difference up to end from its base, and then from ever earlier commits. It reuses the map that it yields.
func (s search) walk(end *Node) iter.Seq2[*Node, difference] {
	return func(yield func(*Node, difference) bool) {
		hasBase := end.base != nil && !end.inBase
		if hasBase && !yield(end.base, between(end.base, end, s.coveredBy)) {
			return
		}
		d, merges := difference{}, 0
		for at, n := end, 0; at != nil && !at.inBase && n < maxSpan; at, n = at.from, n+1 {
			if at.isMerge() {
				merges++
				// Only the latest merge can have brought in the base that a round was measured from.
				other := at.Parents[1]
				mayBeBase := merges == 1 && other != end.base && other.base == end.base
				if mayBeBase && !yield(other, between(other, end, s.coveredBy)) {
					return
				}
				// The change may not start before the trunk was merged in. Otherwise the branch could undo the trunk's work
				// unnoticed.
				if at.base != at.from.base {
					return
				}
			}
			d.extend(s.coveredBy(at))
			from := at.from
			// Of several starts with the same content the earliest is given, which precedes the record.
			distinct := from == nil || from.inBase || from.isMerge() || len(s.coveredBy(from)) > 0
			if distinct && (!hasBase || from != end.base) && !yield(from, d) {
				return
			}
		}
	}
}

// findSquash recognises one commit that holds the work of several branches, each with its records.
func (s search) findSquash(ctx context.Context, end *Node, take func(span) (bool, error)) (bool, error) {
	newest := map[string]*record.Round{}
	for _, c := range s.candidates {
		known := newest[c.Folder()]
		if c.added == end && len(c.Steps) > 0 && (known == nil || known.Sequence < c.Sequence) {
			newest[c.Folder()] = c.Round
		}
	}
	if len(newest) < 2 || len(end.Parents) != 1 {
		return false, nil
	}
	var lines, fromTop, fromBottom uint64
	found := span{start: end.from}
	for _, round := range newest {
		asked, err := s.askedBaseReviewers(ctx, round, end.from.ID)
		if err != nil {
			return false, err
		}
		if !asked {
			return false, nil
		}
		own := ownOf(round)
		lines, fromTop, fromBottom = lines+parseSum(own.Lines), fromTop+parseSum(own.FromTop), fromBottom+parseSum(own.FromBottom)
		found.rounds = append(found.rounds, round)
	}
	slices.SortFunc(found.rounds, byAge)
	together := record.Step{Lines: formatSum(lines), FromTop: formatSum(fromTop), FromBottom: formatSum(fromBottom)}
	matched, err := s.isMoved(ctx, netChange{end.ID, s.idOf(end.from), s.paths.Content(end.Changes)}, nil, together)
	if err != nil {
		return false, err
	}
	if !matched {
		return false, nil
	}
	return take(found)
}

// ownOf is the step of a round that holds its branch's own work.
func ownOf(round *record.Round) record.Step { return stepOf(round, record.OwnStep, wholeOf(round)) }

// codeOf is ownOf without the set-up files.
func codeOf(round *record.Round) record.Step { return stepOf(round, record.CodeStep, ownOf(round)) }

// Follows is the folder of the round whose content a round's diff started from; "" where it started elsewhere.
func Follows(round *record.Round) string { return stepOf(round, record.SentStep, record.Step{}).After }

// stepOf gives a round's step of a kind. A step that equals another is not stored, so the caller names the one that stands
// for it.
func stepOf(round *record.Round, kind record.StepKind, equal record.Step) record.Step {
	if i := slices.IndexFunc(round.Steps, func(step record.Step) bool { return step.Of == kind }); i >= 0 {
		return round.Steps[i]
	}
	return equal
}

// roundsAdded lists the folders of the rounds whose records a commit brings.
func roundsAdded(n *Node) []string {
	var dirs []string
	for _, change := range n.Own {
		if path.Base(change.Path) == store.RoundFile && !change.Old.Exists() {
			dirs = append(dirs, path.Dir(change.Path))
		}
	}
	return dirs
}
