package coverage

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// script is a history for git fast-import. Commits are numbered from 1, as its marks are.
type script struct {
	strings.Builder
	count int
}

func (s *script) commit(ref string, parents []int, files ...string) int {
	s.count++
	_, _ = fmt.Fprintf(s, "reset refs/heads/%s\ncommit refs/heads/%[1]s\nmark :%d\ncommitter T <t@example.com> %[2]d +0000\ndata 0\n", ref, s.count)
	for i, parent := range parents {
		_, _ = fmt.Fprintf(s, "%s :%d\n", []string{"from", "merge"}[min(i, 1)], parent)
	}
	s.WriteString(strings.Join(files, ""))
	return s.count
}

func put(file, text string) string {
	return fmt.Sprintf("M 644 inline %s\ndata %d\n%s\n", file, len(text), text)
}

// load gives the history, and a way to ask git itself.
func (s *script) load(t *testing.T) (*Graph, func(args ...string) []string) {
	t.Helper()
	dir := t.TempDir()
	run := func(stdin string, args ...string) []string {
		env := proc.CleanEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		result, err := proc.Run(t.Context(), proc.Cmd{Path: "git", Args: args, Dir: dir, Env: env, Stdin: strings.NewReader(stdin)})
		if err != nil || result.Code > 1 {
			t.Fatalf("git %v: %v\n%s", args, err, result.Stderr)
		}
		return strings.Fields(string(result.Stdout))
	}
	run("", "init", "-q", "-b", "main")
	run(s.String(), "fast-import", "--quiet")
	repo, err := git.Open(t.Context(), dir)
	must(t, err)
	t.Cleanup(repo.Close)
	refs, err := repo.Refs(t.Context())
	must(t, err)
	var tips []git.ID
	for _, ref := range refs {
		tips = append(tips, ref.ID)
	}
	c, err := History(t.Context(), repo, tips)
	must(t, err)
	return c, func(args ...string) []string { return run("", args...) }
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sortedIDs(nodes []*Node) []string {
	var ids []string
	for _, n := range nodes {
		ids = append(ids, string(n.ID))
	}
	return slices.Sorted(slices.Values(ids))
}

func TestTheGraphAgreesWithGit(t *testing.T) {
	var s script
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 30 {
		var parents []int
		for _, i := range random.Perm(n)[:min(n, random.IntN(7)%4)] {
			parents = append(parents, i+1)
		}
		file := []string{"a", "a/b", "c", "ç d"}[random.IntN(4)]
		change := "D " + file + "\n"
		if version := random.IntN(3); version > 0 {
			change = put(file, fmt.Sprint(version))
		}
		s.commit(fmt.Sprint("b", n), parents, change)
	}
	c, ask := s.load(t)
	byPath := func(a, b diff.Change) int { return strings.Compare(a.Path, b.Path) }
	for range 40 {
		a, b := c.commits[random.IntN(len(c.commits))], c.commits[random.IntN(len(c.commits))]
		want, err := c.git.Changes(t.Context(), a.ID, b.ID)
		must(t, err)
		slices.SortFunc(want, byPath)
		if got := slices.SortedFunc(slices.Values(between(a, b, allChanges).changes()), byPath); !slices.Equal(got, want) {
			t.Fatalf("from %s to %s:\n got %v\nwant %v", a.ID, b.ID, got, want)
		}
		onlyB, forks := c.diverge(a, b)
		if want := slices.Sorted(slices.Values(ask("rev-list", string(b.ID), "^"+string(a.ID)))); !slices.Equal(sortedIDs(onlyB), want) {
			t.Fatalf("%s has %v beyond %s, want %v", b.ID, sortedIDs(onlyB), a.ID, want)
		}
		if want := len(ask("rev-list", string(b.ID), "^"+string(a.ID))) == 0; c.Contains(a, b) != want || c.Descent(b)[a.Index] != want {
			t.Fatalf("%s contains %s: %v, and Contains or Descent says otherwise", a.ID, b.ID, want)
		}
		if want := slices.Sorted(slices.Values(ask("merge-base", "--all", string(a.ID), string(b.ID)))); !slices.Equal(sortedIDs(forks), want) {
			t.Fatalf("%s and %s fork at %v, want %v", a.ID, b.ID, sortedIDs(forks), want)
		}
	}
}
