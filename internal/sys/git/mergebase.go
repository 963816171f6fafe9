package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// The marks of a commit in the search for a merge base.
const (
	fromHead = 1 << iota
	fromOthers
	behindCommon // an ancestor of a shared commit, and so not the nearest
)

// visit is a commit that the search has read.
type visit struct {
	parents []ID
	time    int64
	marks   int
}

// baseSearch walks down from both sides, newest commit first, as "git merge-base" does.
type baseSearch struct {
	repo  *Repo
	seen  map[ID]*visit
	queue []ID
}

// nearestCommon gives the one nearest shared commit. Where there are several, or none, git decides.
func (s *baseSearch) nearestCommon(ctx context.Context, head ID, others []ID) (ID, error) {
	if s.repo.Shallow {
		return "", errAskGit // a commit's own text names parents that the clone lacks
	}
	if err := s.mark(ctx, []ID{head}, fromHead); err != nil {
		return "", err
	}
	if err := s.mark(ctx, others, fromOthers); err != nil {
		return "", err
	}
	var common []ID
	for id := s.next(); id != ""; id = s.next() {
		marks := s.seen[id].marks
		if marks == fromHead|fromOthers {
			common = append(slices.DeleteFunc(common, func(c ID) bool { return c == id }), id) // a commit may be queued twice
			marks |= behindCommon
		}
		if err := s.mark(ctx, s.seen[id].parents, marks); err != nil {
			return "", err
		}
	}
	if len(common) != 1 {
		return "", errAskGit
	}
	return common[0], nil
}

// next takes the newest commit off the queue; "" once none there could lead to a nearer base.
func (s *baseSearch) next() ID {
	newest, open := 0, false
	for i, id := range s.queue {
		open = open || s.seen[id].marks&behindCommon == 0
		if s.seen[id].time > s.seen[s.queue[newest]].time {
			newest = i
		}
	}
	if !open {
		return ""
	}
	id := s.queue[newest]
	s.queue = append(s.queue[:newest], s.queue[newest+1:]...)
	return id
}

func (s *baseSearch) mark(ctx context.Context, commits []ID, marks int) error {
	for _, id := range commits {
		if s.seen[id] == nil {
			if err := s.read(ctx, id); err != nil {
				return err
			}
		}
		if v := s.seen[id]; v.marks&marks != marks {
			v.marks |= marks
			s.queue = append(s.queue, id)
		}
	}
	return nil
}

func (s *baseSearch) read(ctx context.Context, id ID) error {
	const maxHeader = 64 << 10
	if len(s.seen) >= commitBudget || len(id) != len(s.repo.EmptyTree()) {
		return errAskGit
	}
	data, err := s.repo.Blob(ctx, id, maxHeader)
	if err != nil {
		return err
	}
	header, _, _ := strings.Cut(string(data), "\n\n")
	if !strings.HasPrefix(header, "tree ") {
		return errAskGit // a tag
	}
	v := &visit{}
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			v.parents = append(v.parents, ID(parent))
		}
		if ident, ok := strings.CutPrefix(line, "committer "); ok {
			stamp, _, _ := strings.Cut(strings.TrimSpace(ident[strings.LastIndexByte(ident, '>')+1:]), " ")
			v.time, _ = strconv.ParseInt(stamp, 10, 64) // it only orders the walk
			break
		}
	}
	s.seen[id] = v
	return nil
}
