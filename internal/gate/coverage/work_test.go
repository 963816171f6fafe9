package coverage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/sys/git"
)

// A history is drawn as chains of commits. Each chain starts at a commit that is there already, or at the root, M0.
//
//	A:ab    a commit that writes the lines a and b
//	A:B     a capital takes that line away again
//	X+M1    a merge of M1; "X+M1:c" also slips in the line c
//
// The lines a to p lie far apart in one file. Each of q to z is a file of its own, and y and z are pictures.
// "B/M0" is the content at B, measured from the base M0.
var histories = []struct {
	rule      string
	drawing   string
	rounds    string // what passed, oldest first
	ask       string
	uncovered string // the lines that a reviewer has yet to see
}{
	{"no round covers nothing", "M0 A:a B:q", "", "B/M0", "aq"},
	{"a round covers its content", "M0 A:a B:b", "B/M0", "B/M0", ""},
	{"only what is new is uncovered", "M0 A:a B:b", "A/M0", "B/M0", "b"},
	{"rounds add up", "M0 A:a B:b C:c", "A/M0 B/M0", "C/M0", "c"},
	{"taking a reviewed line away is a change", "M0 A:ab B:A", "A/M0", "B/M0", "a"},
	{"going back to reviewed content is none", "M0 A:a B:b C:B", "A/M0", "C/M0", ""},
	{"a squash keeps the review", "M0 A:a B:b; M0 S:ab", "B/M0", "S/M0", ""},
	{"a part of a reviewed change is not reviewed", "M0 A:ab; M0 S:a", "A/M0", "S/M0", "a"},
	{"files that came and went do not count", "M0 A:aqrstuvwx B:QRSTUVWX C:b", "B/M0", "C/M0", "b"},
	{"a rebase over other files keeps the review", "M0 A:a; M0 M1:q R:a", "A/M0", "R/M1", ""},
	{"a rebase over the same file keeps the review", "M0 A:a; M0 M1:p R:a", "A/M0", "R/M1", ""},
	{"work after a rebase is all that is new", "M0 A:a; M0 M1:p R:a C:c", "A/M0", "C/M1", "c"},
	{"a rebase that undoes the trunk's work does not", "M0 A:a; M0 M1:p R:aP", "A/M0", "R/M1", "ap"},
	{"merging the trunk keeps the review", "M0 M1:p; M0 A:a X+M1", "A/M0", "X/M1", ""},
	{"an edit inside a merge is new", "M0 M1:p; M0 A:a X+M1:c", "A/M0", "X/M1", "c"},
	{"a merge that drops the trunk's work is new", "M0 M1:p; M0 A:a X+M1:P", "A/M0", "X/M1", "p"},
	{"two reviewed branches merge for free", "M0 B:b; M0 A:a X+B", "A/M0 B/M0", "X/M0", ""},
	{"an unreviewed branch that is merged in is new", "M0 B:b; M0 A:a X+B", "A/M0", "X/M0", "b"},
	{"a cherry-pick brings its review", "M0 B:b; M0 A:a P:b", "A/M0 B/M0", "P/M0", ""},
	{"a reviewed change vouches for nothing under it", "M0 B:b; M0 A:a P:b", "B/M0", "P/M0", "a"},
	{"a stack keeps its review when its parent lands", "M0 A:a B:b", "B/M0", "B/A", ""},
	{"a review from a later base vouches for nothing before it", "M0 A:a B:b", "B/A", "B/M0", "a"},
	{"a picture needs no round", "M0 A:z", "", "A/M0", ""},
	{"nor does one on top of reviewed work", "M0 A:a B:z", "A/M0", "B/M0", ""},
	{"but it hides no code", "M0 A:a B:b C:z", "A/M0", "C/M0", "bz"},
}

func TestCover(t *testing.T) {
	var s script
	for i, h := range histories {
		draw(&s, fmt.Sprint(i), h.drawing)
	}
	graph, _ := s.load(t)
	for i, h := range histories {
		var passing []record.Round
		for n, at := range strings.Fields(h.rounds) {
			passing = append(passing, pass(t, workAt(t, graph.git, i, at), n, passing))
		}
		w := workAt(t, graph.git, i, h.ask)
		c, err := w.Cover(t.Context(), passing)
		must(t, err)
		got := ""
		if !c.Whole {
			got = linesThatDiffer(t, graph.git, c.From, w.Tree)
		}
		if got != h.uncovered || c.Whole != (got == "") {
			t.Errorf("%s (%s): whole is %v and %q is uncovered, want %q", h.rule, h.drawing, c.Whole, got, h.uncovered)
		}
	}
}

// draw adds a history to the script. Each commit gets a branch, such as "3/A".
func draw(s *script, prefix, drawing string) {
	marks := map[string]int{"M0": s.commit(prefix+"/M0", nil, files("")...)}
	lines := map[string]string{}
	for chain := range strings.SplitSeq(drawing, ";") {
		commits := strings.Fields(chain)
		parent := commits[0]
		for _, commit := range commits[1:] {
			names, edits, _ := strings.Cut(commit, ":")
			name, merged, isMerge := strings.Cut(names, "+")
			parents, has := []int{marks[parent]}, lines[parent]+lines[merged]+edits
			if isMerge {
				parents = append(parents, marks[merged])
			}
			for _, edit := range edits {
				if gone := strings.ToLower(string(edit)); gone != string(edit) {
					has = strings.NewReplacer(gone, "", string(edit), "").Replace(has)
				}
			}
			marks[name], lines[name], parent = s.commit(prefix+"/"+name, parents, files(has)...), has, name
		}
	}
}

// files are the content that has these lines.
func files(has string) []string {
	var shared strings.Builder
	all := []string{"deleteall\n"}
	for line := 'a'; line <= 'z'; line++ {
		switch on := strings.ContainsRune(has, line); {
		case line <= 'p':
			_, _ = fmt.Fprintf(&shared, "above %[1]c\n%[1]c %v\nbelow %[1]c\n\n", line, on)
		case on && line >= 'y':
			all = append(all, put(string(line), "\x89\x00\x01"))
		case on:
			all = append(all, put(string(line), string(line)))
		}
	}
	return append(all, put("shared", shared.String()))
}

func linesThatDiffer(t *testing.T, repo Git, a, b git.ID) (lines string) {
	t.Helper()
	has := func(content git.ID, line rune) bool {
		tree := repo.Tree(t.Context(), content)
		own, err := tree.Has(string(line))
		must(t, err)
		shared, err := tree.Version("shared")
		must(t, err)
		text, err := repo.Blob(t.Context(), git.ID(shared.ID), 1<<10)
		must(t, err)
		return own || slices.Contains(strings.Split(string(text), "\n"), string(line)+" true")
	}
	for line := 'a'; line <= 'z'; line++ {
		if has(a, line) != has(b, line) {
			lines += string(line)
		}
	}
	return lines
}

func workAt(t *testing.T, repo Git, history int, at string) *Work {
	t.Helper()
	var ids []git.ID
	for name := range strings.SplitSeq(at, "/") {
		id, err := repo.Commit(t.Context(), fmt.Sprint("refs/heads/", history, "/", name))
		must(t, err)
		ids = append(ids, id)
	}
	changes, err := repo.Changes(t.Context(), ids[1], ids[0])
	must(t, err)
	nothing := func(string) bool { return false }
	return New(t.Context(), repo, Range{Tree: ids[0], Head: ids[0], Bases: ids[1:], Changes: changes, Paths: gate.Paths{Exempt: nothing, Shell: nothing}})
}

// pass makes the round that a review of some work would store.
func pass(t *testing.T, w *Work, number int, earlier []record.Round) record.Round {
	t.Helper()
	before, err := w.Reviewed(t.Context(), earlier)
	must(t, err)
	steps, err := w.Steps(t.Context(), earlier, w.base(), before.From)
	must(t, err)
	return record.Round{
		Format: record.Format, Subject: "change", Dir: fmt.Sprint("specs/x/reviews/", number), Sequence: number, Steps: steps,
		Base: string(w.base()), Head: string(w.Head), Fingerprint: w.Content.Fingerprint, Changed: len(w.Content.Changes),
	}
}
