package store

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
)

// The first release of format 2 stored a reply with the spaces at the ends of its lines, which a fixer later removes.
func TestAnUntidyReplyOfAnEarlierReleaseMayBeTrimmed(t *testing.T) {
	const untidy = "Low | a.js:1 | a vague name | rename it  \nLow | a.js:2 | a long line | split it\n\n"
	round := record.Round{Subject: "change", Number: 1, Base: strings.Repeat("a", 40), Fingerprint: strings.Repeat("b", 64), Replies: []record.Reply{{Role: "code", Text: untidy}}}
	Seal(&round, "specs/001-a")
	round.Replies[0].Text, round.Replies[0].Digest = untidy, Digest([]byte(untidy))
	round.FindingsDigest = findingsDigest(round)

	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	commit := func() {
		for _, args := range []string{"init -q", "add -A", "-c user.name=T -c user.email=t@example.com commit -qm Change"} {
			c := exec.Command("git", strings.Fields(args)...)
			c.Dir, c.Env = dir, proc.CleanEnv("GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null")
			must(c.Run())
		}
	}
	root, err := disk.Open(dir)
	must(err)
	defer root.Close()
	must(Write(root, round, nil))
	commit()
	repo, err := git.Open(t.Context(), dir)
	must(err)
	defer repo.Close()

	for _, c := range []struct {
		text    string
		altered bool
	}{{tidy(untidy), false}, {strings.Replace(tidy(untidy), "vague", "clear", 1), true}} {
		must(root.Write(path.Join(round.Dir, "code.md"), []byte(c.text), 0o666))
		commit()
		head, err := repo.Position(t.Context())
		must(err)
		for name, place := range map[string]fs.FS{"the commit": repo.Tree(t.Context(), head.Head), "the work tree": repo.OnDisk(t.Context())} {
			if _, err := Read(place, round.Dir); IsAltered(err) != c.altered || err != nil && !c.altered {
				t.Errorf("%q in %s: %v", c.text, name, err)
			}
		}
		if _, err := Read(os.DirFS(dir), round.Dir); !IsAltered(err) {
			t.Errorf("with no history to vouch for %q: %v", c.text, err)
		}
	}
}
