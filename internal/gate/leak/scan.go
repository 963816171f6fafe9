package leak

import (
	"context"
	"io"
	"maps"
	"slices"

	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

const (
	submodule = "160000"
	// maxHistory is how much of the remote's history is searched for a value, in bytes of
	// patches, newest first. Without a limit, a refusal in a large project would take minutes.
	maxHistory = 32 << 20
)

// leak is a secret, and where it first appears.
type leak struct {
	secret.Found
	path   string // "" in a message
	blob   git.ID
	commit git.ID // "" in work that is not committed, and in a tag's message
	tag    string // the ref whose message holds it
}

// scanner collects the secrets that some changes and messages bring, each value once.
type scanner struct {
	repo   *git.Repo
	leaks  []leak
	marked []leak // on lines that say that they hold no secret
	seen   map[string]bool
}

func newScanner(repo *git.Repo) *scanner { return &scanner{repo: repo, seen: map[string]bool{}} }

// changes reads the new side of each change whole, and keeps the values that no old side has.
func (s *scanner) changes(ctx context.Context, commit git.ID, changes []diff.Change) error {
	replaced := map[string]bool{}
	for _, change := range changes {
		replaced[change.Old.ID] = true
	}
	var found []leak
	for _, change := range changes {
		// A file that was only moved brings nothing new.
		if !hasText(change.New) || replaced[change.New.ID] {
			continue
		}
		inFile, err := s.read(ctx, leak{path: change.Path, blob: git.ID(change.New.ID), commit: commit})
		if err != nil {
			return err
		}
		found = append(found, inFile...)
	}
	wanted := searchFor(found)
	for _, change := range changes {
		if hasText(change.Old) && !wanted.done() {
			if err := s.repo.ReadObject(ctx, git.ID(change.Old.ID), wanted.read); err != nil {
				return err
			}
		}
	}
	s.leaks = append(s.leaks, wanted.missing()...)
	return nil
}

func hasText(version diff.Version) bool { return version.Exists() && version.Mode != submodule }

// message reads a commit or a tag.
func (s *scanner) message(ctx context.Context, where leak) error {
	found, err := s.read(ctx, where)
	s.leaks = append(s.leaks, found...)
	return err
}

// read gives the secrets of one object that the scanner has not met before.
func (s *scanner) read(ctx context.Context, where leak) (fresh []leak, err error) {
	err = s.repo.ReadObject(ctx, where.blob, func(text io.Reader) error {
		found, err := secret.Scan(where.path, text)
		for _, where.Found = range found {
			switch {
			case where.Marked:
				s.marked = append(s.marked, where)
			case !s.seen[where.Value]:
				s.seen[where.Value], fresh = true, append(fresh, where)
			}
		}
		return err
	})
	return fresh, err
}

// excuses are the places where a value may turn out to be no leak.
type excuses struct {
	contents  []git.ID // the work as it will stand, whose marks count
	allowedIn []git.ID // the commits whose history may hold a person's allowance
	base      git.ID   // a commit of the remote's, whose files are all searched
	published []git.ID // the remote's commits, whose history is searched
}

// unexcused gives the leaks that nothing excuses. It asks git only while some are left, the cheapest question first.
func (s *scanner) unexcused(ctx context.Context, e excuses) ([]leak, error) {
	leaks := slices.DeleteFunc(s.leaks, func(l leak) bool {
		return slices.ContainsFunc(s.marked, func(m leak) bool { return m.Value == l.Value && s.stands(ctx, m, e.contents) })
	})
	if len(leaks) == 0 {
		return nil, nil
	}
	allowed, err := s.repo.Trailers(ctx, allowanceTrailer, e.allowedIn)
	if err != nil {
		return nil, err
	}
	wanted := searchFor(slices.DeleteFunc(leaks, func(l leak) bool { return slices.Contains(allowed, l.id()) }))
	if !wanted.done() && e.base != "" {
		if err := s.repo.ReadMatches(ctx, e.base, wanted.pieces(), wanted.read); err != nil {
			return nil, err
		}
	}
	if !wanted.done() {
		err = s.repo.ReadHistory(ctx, e.published, func(history io.Reader) error { return wanted.read(io.LimitReader(history, maxHistory)) })
	}
	return wanted.missing(), err
}

// stands reports whether one of the contents has the very version of the file that holds a mark.
func (s *scanner) stands(ctx context.Context, mark leak, contents []git.ID) bool {
	return slices.ContainsFunc(contents, func(content git.ID) bool {
		entry, err := s.repo.Tree(ctx, content).Find(mark.path)
		return err == nil && entry.ID == mark.blob
	})
}

// search looks for the values of some leaks in other texts.
type search struct {
	leaks   []leak
	set     secret.Set
	unfound map[string]bool
}

func searchFor(leaks []leak) search {
	s := search{leaks, secret.Set{}, map[string]bool{}}
	for _, l := range leaks {
		for _, piece := range secret.Pieces(l.Value) {
			s.set.Add(piece)
			s.unfound[piece] = true
		}
	}
	return s
}

func (s search) done() bool { return len(s.unfound) == 0 }

func (s search) pieces() []string { return slices.Collect(maps.Keys(s.unfound)) }

func (s search) read(text io.Reader) error {
	return secret.Blocks(text, func(block string, _, _ int) bool {
		for _, piece := range s.set.In(block) {
			delete(s.unfound, piece)
		}
		return !s.done()
	})
}

// missing gives the leaks of which some line was in none of the texts.
func (s search) missing() []leak {
	return slices.DeleteFunc(s.leaks, func(l leak) bool {
		return !slices.ContainsFunc(secret.Pieces(l.Value), func(piece string) bool { return s.unfound[piece] })
	})
}
