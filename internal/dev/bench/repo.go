//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const branch = "1-work"

// size is a trunk's.
type size struct{ files, commits int }

var small = size{files: 100, commits: 20}

// repository makes a repository whose trunk has one commit of all the files, then commits of one file each.
func (l *lab) repository(s size) place {
	var stream strings.Builder
	for commit := range s.commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata 6\nChange\n", 1_700_000_000+commit)
		first, end := commit%s.files, commit%s.files+1
		if commit == 0 {
			end = s.files
		}
		for file := first; file < end; file++ {
			fmt.Fprintf(&stream, "M 644 inline src/%d/%d.js\ndata <<END\n%sEND\n", file/100, file, code(commit*s.files+file, 3))
		}
	}
	p := l.folder()
	p.run("git", "init", "-q", "-b", "main")
	p.run("git", "config", "gc.auto", "0")
	p.run("git", "config", "maintenance.auto", "false")
	load := p.job("git", "fast-import", "--quiet")
	load.stdin = stream.String()
	load.run()
	p.run("git", "reset", "-q", "--hard")
	return p
}

// code gives lines of source that differ for each seed.
func code(seed, lines int) string {
	var b strings.Builder
	for line := range lines {
		fmt.Fprintf(&b, "export function total%d_%d(items) { return items.reduce((sum, item) => sum + item.price, %d); }\n", seed, line, line)
	}
	return b.String()
}

// commit commits everything without the hooks, which are what we measure later.
func (p place) commit() {
	p.run("git", "add", "-A")
	p.run("git", "-c", "core.hooksPath=/dev/null", "commit", "-q", "-m", "Change")
}

// publish gives the repository a remote that has its trunk.
func (p place) publish() {
	remote := p.folder()
	p.run("git", "clone", "-q", "--bare", ".", remote.path)
	p.run("git", "remote", "add", "origin", remote.path)
	p.run("git", "fetch", "-q", "origin")
	p.run("git", "remote", "set-head", "origin", "main")
}

// project is a published repository under parecer, with a reviewer that takes a given time.
func (l *lab) project(s size, preset, wait string) place {
	p := l.repository(s)
	p.run("parecer", "init", "--yes", "--preset", preset, "--tools", "claude,cursor,opencode")
	p.write(".agents/config.local.toml", fmt.Sprintf(
		"[review]\nbackends = [\"bench\"]\n[backends.bench]\ncommand = [\"reviewer\", %q]\nmax_input = 400000\n", wait))
	p.commit()
	p.publish()
	return p
}

// story is a project on a branch with an approved spec, and five commits for each passing round.
func (l *lab) story(s size, rounds int) place {
	const commitsPerRound = 5
	p := l.project(s, "course", "0s")
	p.run("git", "switch", "-q", "-c", branch)
	p.write("specs/"+branch+"/spec.md", "---\nstatus: approved\n---\n# Work\n\n## Acceptance criteria\n\n- It adds up\n")
	for n := range rounds * commitsPerRound {
		p.write(fmt.Sprintf("src/new/%d.js", n), code(n, 20))
		if (n+1)%commitsPerRound == 0 {
			p.run("parecer", "review")
		}
		p.commit()
	}
	if stored, _ := filepath.Glob(p.path + "/specs/*/reviews/*"); len(stored) != rounds {
		p.check(fmt.Errorf("%d rounds were stored, not %d", len(stored), rounds))
	}
	return p
}

// underLefthook is a repository like a small story, whose hooks are lefthook's. Pre-commit runs one command, and pre-push does nothing.
func (l *lab) underLefthook(command string) place {
	p := l.repository(small)
	p.write("lefthook.yml", fmt.Sprintf("pre-commit:\n  jobs:\n    - run: %q\npre-push:\n  jobs:\n    - run: \"true\"\n", command))
	p.commit()
	p.publish()
	p.run("lefthook", "install")
	p.run("git", "switch", "-q", "-c", branch)
	p.write("src/new/0.js", code(0, 20))
	p.commit()
	return p
}

// prePush is the hook as git would call it for the branch's first push.
func (p place) prePush() job {
	head := p.run("git", "rev-parse", "HEAD")
	hook := p.job(p.path+"/.git/hooks/pre-push", "origin", p.run("git", "remote", "get-url", "origin"))
	hook.stdin = fmt.Sprintf("refs/heads/%s %s refs/heads/%[1]s %[3]s\n", branch, head, strings.Repeat("0", len(head)))
	return hook
}

// preCommit is the hook with a new file staged.
func (p place) preCommit() job {
	p.write("src/new/staged.js", code(1, 20))
	p.run("git", "add", "-A")
	p.run("git", "write-tree") // as "git commit" does before it runs the hook
	return p.job(p.path + "/.git/hooks/pre-commit")
}
