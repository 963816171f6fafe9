//go:build linux

package cmd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A mishap befalls a command in a project where the user has staged, unstaged,
// untracked and stashed work. None of that may change, no half round may exist,
// and the next run must finish the job. Chance picks the moment of a kill; what
// is asserted holds for every moment.

// job is a command, the sh scripts that lead to it, and what shows that it is done.
type job struct {
	name, prepare string
	command, next string // next is "" when it is command again
	done          string
}

const (
	existingProject = `
git init -q --bare ../remote.git && git init -q && git remote add origin ../remote.git
for f in staged.txt unstaged.txt stashed.txt .gitignore CLAUDE.md; do echo "mine-$f" >$f; done
printf 'commit-msg:\n  jobs:\n    - run: "true"\n' >lefthook.yml
printf '#!/bin/sh\n# mine-hook\n' >.git/hooks/pre-commit && chmod +x .git/hooks/pre-commit
git add -A && git commit -qm Start && git push -qu origin main
`
	initialise = `parecer init --yes --tools claude,opencode`
	setUp      = existingProject + initialise + `
printf '%s' "$FAKE_CONFIG" >.agents/config.local.toml
git add -A && git commit -qm 'Set up' && git push -q
`
	taskDone = setUp + `
parecer spec new 12 Login
printf -- '---\nstatus: draft\n---\n# Login\n\n## Acceptance criteria\n\n- [ ] Signs in\n' >specs/12-login/spec.md
parecer spec approve
printf '## Tasks\n\n- [ ] Task 1: sign in\n- [ ] Task 2: sign out\n' >specs/12-login/plan.md
git add -A && git commit -qm Plan
echo 'signIn()' >login.js && git add login.js
`
	workInProgress = `
echo edit >>stashed.txt && git stash push -q -- stashed.txt
echo staged >>staged.txt && git add staged.txt && echo unstaged >>staged.txt
echo unstaged >>unstaged.txt && echo new >untracked.txt
`
	// usersWork prints all that must not change. Parecer adds to three of the files, so only their own lines count.
	usersWork = `
cat staged.txt unstaged.txt stashed.txt untracked.txt
grep -h mine- .gitignore CLAUDE.md && grep -h 'run: "true"' lefthook.yml && cat .git/hooks/pre-commit* | grep mine-hook | uniq
git ls-files --stage -- . ':!specs/*/reviews/*'
git stash list --format=%H
`
	wholeRounds = `
for round in specs/*/reviews/* specs/*/reviews/.[!.]*; do
	[ ! -e "$round" ] || for f in round.toml verdict.md code-reviewer.md conformance-reviewer.md; do test -s "$round/$f"; done
done
`
	nothingStray = `git fsck --no-dangling && test -z "$(git status --porcelain --ignored -uall | grep parecer-tmp)"`
	oneRound     = `test "$(ls specs/12-login/reviews | wc -l)" = 1`
)

func jobs() []job {
	return []job{
		{name: "init", prepare: existingProject, command: initialise,
			done: `parecer sync --check && test -z "$(parecer init --yes --dry-run | grep hooks:)" && test -s .agents/agents/tutor.md`},
		{name: "sync", prepare: setUp + `rm -r .claude .opencode && echo 'One more rule.' >>.agents/rules/parecer-rules.md`,
			command: "parecer sync", done: `parecer sync --check && test -s .claude/agents/tutor.md`},
		{name: "review", prepare: taskDone, command: "parecer review", done: oneRound},
		{name: "pre-commit", prepare: taskDone + `sed -i '3s/\[ \]/[x]/' specs/12-login/plan.md && git add specs`,
			command: "git commit -q --allow-empty -m 'Sign in'", done: oneRound + ` && git show HEAD:login.js && git ls-tree -r HEAD | grep round.toml`},
		{name: "pre-push", prepare: taskDone + `git commit -qm 'Sign in'`,
			command: "git push -q origin HEAD", next: "parecer push -q origin HEAD", done: oneRound + ` && git ls-tree -r origin/12-login | grep round.toml`},
	}
}

// fixture is a job, ready to run, and what the user's work looks like there.
type fixture struct {
	job
	site
	work string
}

func eachJob(t *testing.T, test func(f fixture)) {
	slow(t)
	for _, j := range jobs() {
		t.Run(j.name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.must("preparing", j.prepare+workInProgress)
			test(fixture{j, s, s.must("reading the user's work", usersWork)})
		})
	}
}

// suffer runs a mishap on a copy of the fixture under parent, and checks what it leaves.
func (f fixture) suffer(parent, what string, mishap func(s site)) {
	f.t.Helper()
	s := f.copyTo(f.t, parent)
	intact := func(when string) {
		f.t.Helper()
		if work := s.must(when, usersWork); work != f.work {
			f.t.Fatalf("%s, the user's work is\n%s\nand was\n%s", when, work, f.work)
		}
		s.must(when+", a round is not whole", wholeRounds)
	}
	mishap(s)
	intact("after " + what)
	s.must("the run after "+what, cmp.Or(f.next, f.job.command))
	intact("after the run after " + what)
	s.must("the job is not done after "+what, f.done+"\n"+nothingStray)
}

func TestNothingIsLostToAKill(t *testing.T) {
	t.Parallel()
	runs := 4
	if thorough() {
		runs = 200 / len(jobs())
	}
	signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM}
	eachJob(t, func(f fixture) {
		parent := f.t.TempDir()
		var whole time.Duration
		f.suffer(parent, "no mishap", func(s site) {
			start := time.Now()
			_ = s.command(f.job.command).Run()
			whole = time.Since(start)
		})
		random := rand.New(rand.NewPCG(1, uint64(len(f.name))))
		for i := range runs {
			signal, share := signals[i%len(signals)], random.Float64()
			f.suffer(parent, fmt.Sprintf("signal %d at %.2f of the run", signal, share), func(s site) {
				s.kill(f.job.command, signal, time.Duration(share*float64(whole)))
			})
		}
	})
}

// kill signals a command and all that is in its process group, as a closed terminal would.
func (s site) kill(command string, signal syscall.Signal, after time.Duration) {
	c := s.command("exec " + command)
	// Wait returns when the last holder of this pipe has gone, hooks included.
	c.Stderr = new(bytes.Buffer)
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := c.Start(); err != nil {
		s.t.Fatal(err)
	}
	time.Sleep(after)
	_ = syscall.Kill(-c.Process.Pid, signal)
	_ = c.Wait()
	s.removeGitLocks()
}

// removeGitLocks does what git tells a user to do after git itself has been killed.
func (s site) removeGitLocks() {
	_ = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "parecer":
			return fs.SkipDir
		case strings.HasSuffix(path, ".lock"):
			s.t.Logf("git left %s", entry.Name())
			_ = os.Remove(path)
		}
		return nil
	})
}

// A reader such as "head" closes the pipe long before the command is done.
func TestAClosedPipeStopsNoJob(t *testing.T) {
	t.Parallel()
	eachJob(t, func(f fixture) {
		f.suffer(f.t.TempDir(), "a closed pipe", func(s site) {
			r, w, err := os.Pipe()
			if err != nil {
				f.t.Fatal(err)
			}
			_ = r.Close()
			defer func() { _ = w.Close() }()
			c := s.command(cmp.Or(f.next, f.job.command))
			c.Stdout, c.Stderr = w, w
			if err := c.Run(); err != nil {
				f.t.Fatalf("with nobody reading: %v", err)
			}
			s.must("the job is not done with nobody reading", f.done)
		})
	})
}

func TestNothingIsLostToAFailedWrite(t *testing.T) {
	t.Parallel()
	eachJob(t, func(f fixture) {
		stride := 1
		// Init and sync write many files alike, and scaffold's own tests fail each of those writes.
		if !thorough() || f.name == "init" || f.name == "sync" {
			stride = 7
		}
		parent, steps := f.t.TempDir(), 0
		for step := 1; ; step += stride {
			died := false
			f.suffer(parent, fmt.Sprintf("dying at write %d", step), func(s site) {
				trace := filepath.Join(parent, "trace")
				_ = os.Remove(trace)
				c := s.command(f.job.command, fmt.Sprintf("DIE_AT_WRITE=%d", step), "GIT_TRACE2="+trace)
				_ = c.Run()
				// Git hides a hook's exit code, except in its trace.
				events, _ := os.ReadFile(trace)
				died = c.ProcessState.ExitCode() == 137 || bytes.Contains(events, []byte(" code:137"))
			})
			if !died {
				break
			}
			steps++
			f.suffer(parent, fmt.Sprintf("failing write %d", step), func(s site) {
				_ = s.command(f.job.command, fmt.Sprintf("FAIL_WRITE=%d", step)).Run()
			})
		}
		if f.t.Logf("%d write steps", steps); steps == 0 {
			f.t.Error("no fault was injected")
		}
	})
}

func TestNothingIsLostToAFullDisk(t *testing.T) {
	t.Parallel()
	eachJob(t, func(f fixture) {
		disk := f.t.TempDir()
		if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=8m"); err != nil {
			f.t.Skipf("cannot mount a small disk: %v", err)
		}
		defer func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) }()
		for _, pages := range []int{0, 1, 2, 3, 5, 8, 13, 21, 34} {
			f.suffer(disk, fmt.Sprintf("a disk with %d pages free", pages), func(s site) {
				ballast := filepath.Join(disk, "ballast")
				if err := os.WriteFile(ballast, make([]byte, 8<<20), 0o666); !errors.Is(err, syscall.ENOSPC) {
					f.t.Fatalf("the disk did not fill: %v", err)
				}
				s.must("making room", fmt.Sprintf("truncate -s -%d '%s'", pages*os.Getpagesize(), ballast))
				if err := s.command(f.job.command).Run(); err == nil && pages == 0 {
					f.t.Error("success was reported with no room to write")
				}
				s.must("freeing the disk", "rm '"+ballast+"'")
			})
		}
	})
}
