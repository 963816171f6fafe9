package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// gitIn runs the real git in a process of its own.
func gitIn(t *testing.T, dir, stdin string, args ...string) string {
	t.Helper()
	c := exec.Command("git", args...)
	c.Dir, c.Stdin = dir, strings.NewReader(stdin)
	c.Env = append(slices.DeleteFunc(os.Environ(), locatesRepository), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
	out, err := c.Output()
	if err != nil {
		t.Fatalf("git %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// tangle makes commits with merges, skewed dates, and names where a file and a folder sort differently.
func tangle(t *testing.T, random *rand.Rand) (*Repo, []ID) {
	names := []string{"a", "a/b", "a.b", "a-b/c", "a0", "a/b/c", "b", "b/é", "a/b.c", `"\nnew line"`, ":colon"}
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

func TestOneRunningGitGivesEachDifferenceAsANewOneWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	repo, ids := tangle(t, random)
	ids = append(ids, repo.EmptyTree())
	for range 40 {
		from, to := ids[random.IntN(len(ids))], ids[random.IntN(len(ids))]
		got, err := repo.Changes(t.Context(), from, to)
		want := parseRaw(gitIn(t, repo.Root, "", slices.Concat([]string{"diff-tree"}, rawFlags, []string{string(from), string(to)})...))[0].Changes
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s..%s: %v (%v), want %v", from, to, got, err, want)
		}
	}
}

func TestAMissingFolderIsAnErrorAndNotAnEmptyDifference(t *testing.T) {
	repo, ids := tangle(t, rand.New(rand.NewPCG(3, 4)))
	absent := strings.Repeat("1", len(repo.EmptyTree()))
	broken := gitIn(t, repo.Root, "040000 tree "+absent+"\tlost\n", "mktree", "--missing")
	for _, to := range []string{absent, broken} {
		if changes, err := repo.Changes(t.Context(), ids[0], ID(to)); err == nil {
			t.Errorf("%s gave %v", to, changes)
		}
	}
	if changes, err := repo.Changes(t.Context(), repo.EmptyTree(), ids[0]); err != nil || len(changes) == 0 {
		t.Errorf("the next question gave %v (%v)", changes, err)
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
