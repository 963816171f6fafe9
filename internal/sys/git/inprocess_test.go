package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gitIn runs the real git, which is the oracle for everything that this package works out itself.
func gitIn(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	c := exec.Command("git", args...)
	c.Dir, c.Stdin = dir, strings.NewReader(stdin)
	c.Env = append(slices.DeleteFunc(os.Environ(), locatesRepository), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
	out, err := c.Output()
	if err != nil && args[0] != "merge-base" {
		t.Fatalf("git %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// tangle makes commits with merges, skewed dates, and names where a file and a folder sort differently.
func tangle(t *testing.T, random *rand.Rand) (*Repo, []ID) {
	names := []string{"a", "a/b", "a.b", "a-b/c", "a0", "a/b/c", "b", "b/é", "a/b.c"}
	modes := []string{"100644", "100755", "120000"}
	const commits = 40
	var stream strings.Builder
	for n := 1; n <= commits; n++ {
		fmt.Fprintf(&stream, "commit refs/heads/c%02d\nmark :%[1]d\ncommitter T <t@example.com> %d +0000\ndata 0\n", n, 1_700_000_000+n*10+random.IntN(40))
		if n > 2 {
			fmt.Fprintf(&stream, "from :%d\n", n-1-random.IntN(min(n-1, 4)))
		}
		if n > 4 && random.IntN(3) == 0 {
			fmt.Fprintf(&stream, "merge :%d\n", 1+random.IntN(n-1))
		}
		fmt.Fprintf(&stream, "D %s\n", names[random.IntN(len(names))])
		for range 2 {
			fmt.Fprintf(&stream, "M %s inline %s\ndata 1\n%d\n", modes[random.IntN(len(modes))], names[random.IntN(len(names))], random.IntN(3))
		}
	}
	dir := t.TempDir()
	gitIn(t, dir, "", "init", "-q")
	gitIn(t, dir, stream.String(), "fast-import", "--quiet")
	repo, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repo.Close)
	var ids []ID
	for id := range strings.FieldsSeq(gitIn(t, dir, "", "rev-parse", "--branches")) {
		ids = append(ids, ID(id))
	}
	return repo, ids
}

func TestOwnAnswersAreGits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	repo, ids := tangle(t, random)
	pick := func() ID { return ids[random.IntN(len(ids))] }
	answered := 0
	for range 80 {
		from, to, third := pick(), pick(), pick()
		own := comparison{repo: repo}
		ownErr := own.trees(t.Context(), "", from, to)
		want, err := repo.diffTree(t.Context(), from, to)
		if ownErr != nil || err != nil || !slices.Equal(own.changes, want) {
			t.Fatalf("%s..%s: %v (%v), and git says %v (%v)", from, to, own.changes, ownErr, want, err)
		}
		search := baseSearch{repo: repo, seen: map[ID]*visit{}}
		base, err := search.nearestCommon(t.Context(), from, []ID{to, third})
		if err != nil {
			continue
		}
		answered++
		if want := gitIn(t, repo.Root, "", "merge-base", string(from), string(to), string(third)); string(base) != want {
			t.Fatalf("the base of %s with %s and %s is %s, and git says %q", from, to, third, base, want)
		}
	}
	if answered < 40 {
		t.Errorf("only %d merge bases were found without git", answered)
	}
}

func TestTheIndexNamesItsTreeUntilItChanges(t *testing.T) {
	repo, ids := tangle(t, rand.New(rand.NewPCG(3, 4)))
	noted := func() ID {
		index, err := os.ReadFile(repo.Index)
		if err != nil {
			t.Fatal(err)
		}
		for cut := range index {
			cachedTree(index[:cut], 20) // a damaged file must not panic
		}
		return cachedTree(index, 20)
	}
	gitIn(t, repo.Root, "", "read-tree", string(ids[len(ids)-1]))
	for i, layout := range [][]string{{"--index-version=2"}, {"--skip-worktree", "new0"}, {"--index-version=4"}, {"--split-index"}} {
		name := fmt.Sprint("new", i)
		if err := os.WriteFile(filepath.Join(repo.Root, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		gitIn(t, repo.Root, "", "add", name)
		if tree := noted(); tree != "" {
			t.Errorf("%v: a changed index names %s", layout, tree)
		}
		gitIn(t, repo.Root, "", append([]string{"update-index"}, layout...)...)
		if want := gitIn(t, repo.Root, "", "write-tree"); string(noted()) != want {
			t.Errorf("%v: the index names %q, want %s", layout, noted(), want)
		}
	}
}

func TestWhereRefspecsPutARef(t *testing.T) {
	const all = "+refs/heads/*:refs/remotes/origin/*"
	for _, c := range []struct {
		refspecs []string
		want     string
	}{
		{[]string{all}, "refs/remotes/origin/fix/a"},
		{[]string{"refs/heads/fix/a:refs/remotes/one"}, "refs/remotes/one"},
		{[]string{"+refs/heads/main:refs/remotes/origin/main", "refs/heads/*/a:refs/remotes/o/*"}, "refs/remotes/o/fix"},
		{[]string{"+refs/heads/main:refs/remotes/origin/main"}, ""},
		{[]string{all, "^refs/heads/fix/*"}, ""},
		{[]string{"+refs/heads/*:refs/copies/*", all}, ""},
	} {
		if got := mapped(c.refspecs, "refs/heads/fix/a"); got != c.want {
			t.Errorf("%q: %q, want %q", c.refspecs, got, c.want)
		}
	}
}
