package history

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parecer/internal/branch"
	"parecer/internal/config"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/proc"
	"parecer/internal/record"
	"parecer/internal/store"
)

// clone is a real repository that a test builds up.
type clone struct {
	testing.TB
	dir    string
	rounds int
}

func newClone(tb testing.TB) *clone {
	c := &clone{TB: tb, dir: tb.TempDir()}
	c.git("init", "-q", "-b", "main", "--template=")
	c.commit(config.Path, "format = 1\n")
	return c
}

func (c *clone) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *clone) git(args ...string) string {
	c.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = c.dir, proc.CleanEnv("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c *clone) write(file, text string) {
	file = filepath.Join(c.dir, file)
	c.check(os.MkdirAll(filepath.Dir(file), 0o777))
	c.check(os.WriteFile(file, []byte(text), 0o666))
}

func (c *clone) commit(file, text string) {
	c.write(file, text)
	c.git("add", "-A")
	c.git("commit", "-q", "--allow-empty", "-m", "Change "+file)
}

// review stores a round on the work tree, with the gate's own base and fingerprint.
func (c *clone) review(folder string, subject record.Subject, number int, reply string) {
	repo, err := git.Open(c.Context(), c.dir)
	c.check(err)
	defer repo.Close()
	p, err := branch.Open(c.Context(), repo, config.Default(config.English), "")
	c.check(err)
	view, err := p.Uncommitted(c.Context(), false)
	c.check(err)
	c.rounds++
	round := record.Round{
		Subject: subject, Number: number, Sequence: c.rounds, Created: time.Now(), Branch: view.Branch,
		Base: string(view.Base), Fingerprint: view.Content.Fingerprint, Changed: len(view.Content.Changes),
		Replies: []record.Reply{{Role: "code-reviewer", Text: reply}, {Role: "conformance-reviewer", Text: "NO FINDINGS\n"}},
	}
	store.Seal(&round, folder)
	root, err := disk.Open(c.dir)
	c.check(err)
	defer root.Close()
	c.check(store.Write(root, round, []byte(round.Dir+"\n")))
}

// term fills a clone with 200 commits: eight stories of five tasks, with 56
// rounds, and 15 commits between them that nobody reviewed.
func (c *clone) term() {
	for issue := 1; issue <= 8; issue++ {
		name := fmt.Sprintf("%d-story", issue)
		folder, plan := "specs/"+name, "## Tasks\n"+strings.Repeat("- [ ] a task\n", 5)
		c.git("switch", "-q", "-c", name)
		c.commit(folder+"/spec.md", "---\nstatus: approved\n---\n# "+name+"\n")
		for task := 1; task <= 5; task++ {
			subject, number := record.Subject(fmt.Sprintf("task-%02d", task)), 1
			for step := range 3 {
				c.commit(fmt.Sprintf("src/%s/file%d.go", name, task+step), fmt.Sprint(name, task, step))
			}
			if task == 2 {
				c.review(folder, subject, number, "## Fix\nHigh | src/a.go:4 | the total skips an item | start at zero\n")
				c.write("src/a.go", name)
				number++
			}
			c.review(folder, subject, number, "## Fix\nNone.\n## Note\nLow | src/a.go:9 | the name is vague | rename it\n")
			plan = strings.Replace(plan, "[ ]", "[x]", 1)
			c.commit(folder+"/plan.md", plan)
		}
		c.review(folder, "final", 1, "NO FINDINGS\n")
		c.commit("docs/prd.md", name)
		c.git("switch", "-q", "main")
		c.git("merge", "-q", "--no-ff", "-m", "Merge", name)
		c.commit("src/hotfix.go", name)
		if issue < 8 {
			c.commit("README.md", name)
		}
	}
	c.git("gc", "-q", "--prune=now")
}
