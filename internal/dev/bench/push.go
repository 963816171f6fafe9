//go:build unix

package main

import "fmt"

// pushRows measures the second step of a plain push, and what fetch and rebase pay for it.
func pushRows(l *lab) []row {
	one, two := l.recordedPush("push"), l.recordedPush("stop")
	one.words = []string{"sh", "-c", "git push -q"}
	// The first step is the hook, which commits the records, and the sending of the work. The second may cost one "git push".
	two.words = []string{"sh", "-c", "! git push -q 2>/dev/null && git push -q --no-verify origin HEAD~:" + branch + " && git push -q"}
	pushes := race(l.runs, one, two)

	// Both are copies, since a folder that has been written in for long is slower than a new one.
	ours, theirs := l.copyOf(one.place), l.withoutParecer(one.place)
	fetches := race(l.runs, ours.fetch(), theirs.fetch())
	rebases := race(l.runs, ours.rebase(), theirs.rebase())
	const peer = "the same clone without parecer"
	return []row{
		{"one `git push` that commits and sends the records", pushes[0], "its first step, then a `git push`", pushes[1], 1},
		{"`git fetch` of 20 branches", fetches[0], peer, fetches[1], 1.05},
		{"`git rebase` of 20 commits", rebases[0], peer, rebases[1], 1.05},
	}
}

// recordedPush is a job, still without words, on a branch that has one more reviewed commit each time, with its record on disk.
func (l *lab) recordedPush(afterReview string) job {
	p := l.story(small, 1)
	p.run("sh", "-c", `sed 's/^after_review = .*/after_review = "`+afterReview+`"/' .agents/config.toml >new && mv new .agents/config.toml`)
	p.write("src/new/first.js", code(0, 3))
	p.commit()
	p.run("parecer", "push", "-q")
	start, seed := p.run("git", "rev-parse", "HEAD"), 0
	push := p.job()
	push.prepare = func() {
		seed++
		p.run("git", "reset", "-q", "--hard", start)
		p.run("git", "push", "-q", "--force", "--no-verify")
		p.write("src/new/pushed.js", code(seed, 20))
		p.commit()
		p.run("parecer", "review")
	}
	return push
}

func (l *lab) copyOf(p place) place {
	twin := l.folder()
	twin.run("cp", "-R", p.path+"/.", ".")
	twin.run("git", "reset", "-q", "--hard")
	return twin
}

// withoutParecer copies a clone, less its hooks.
func (l *lab) withoutParecer(p place) place {
	twin := l.copyOf(p)
	twin.run("parecer", "uninstall", "--yes")
	twin.run("git", "reset", "-q", "--hard")
	return twin
}

func (p place) fetch() job {
	const branches = 20
	remote := place{p.lab, p.run("git", "remote", "get-url", "origin")}
	forget := p.job("git", "update-ref", "--stdin")
	for n := range branches {
		remote.run("git", "branch", "--force", fmt.Sprint("other-", n), "main")
		forget.stdin += fmt.Sprintf("delete refs/remotes/origin/other-%d\n", n)
	}
	fetch := p.job("git", "fetch", "-q")
	fetch.prepare = func() { forget.run() }
	return fetch
}

func (p place) rebase() job {
	const commits = 20
	for n := range commits {
		p.write("src/new/rebased.js", code(n, 3))
		p.commit()
	}
	return p.job("git", "rebase", "-q", "--force-rebase", fmt.Sprint("HEAD~", commits))
}
