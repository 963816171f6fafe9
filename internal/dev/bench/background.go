//go:build unix

package main

import (
	"fmt"
	"strings"
	"time"
)

// backgroundRows measures what a person still waits for with review.background.
func backgroundRows(l *lab) []row {
	const review = 20 * time.Second
	// The push never calls the reviewer, so only the first review needs to take its full time.
	slow := l.reviewedInBackground(review.String())
	slow.prepare()
	start := time.Now()
	slow.run()
	first := figure{float64(time.Since(start)) / float64(time.Millisecond), "ms"}
	pushes := race(l.runs, l.reviewedInBackground("0s"))
	whole := figure{float64(review.Milliseconds()), "ms"}
	return []row{{"`git push` after a finished background review", figure{max(pushes[0].value, first.value), "ms"}, "the review", whole, 0.05}}
}

// reviewedInBackground is a push of one more commit each time, made with the hooks on, whose background review is ready.
func (l *lab) reviewedInBackground(wait string) job {
	p := l.project(small, "review", wait)
	p.run("sh", "-c", `sed 's/^background = .*/background = true/' .agents/config.toml >new && mv new .agents/config.toml`)
	p.commit()
	p.run("git", "push", "-q", "--no-verify", "origin", "main")
	p.run("git", "switch", "-q", "-c", branch)
	push, seed := p.job("git", "push", "-q", "origin", "HEAD"), 0
	push.prepare = func() {
		seed++
		p.write("src/new/pushed.js", code(seed, 20))
		p.run("git", "add", "-A")
		p.run("git", "commit", "-q", "-m", "Change")
		status := p.run("parecer", "status", "--json")
		for ; strings.Contains(status, `"background": "running"`); status = p.run("parecer", "status", "--json") {
			time.Sleep(50 * time.Millisecond)
		}
		if !strings.Contains(status, `"background": "ready"`) {
			p.check(fmt.Errorf("the background review did not finish: %s", status))
		}
	}
	return push
}
