//go:build unix

package main

import "fmt"

// stack is a project whose checked-out story stands on others, each reviewed and audited on its own branch.
func (l *lab) stack(stories int) place {
	p := l.project(small, "course", "0s")
	for n := stories; n > 0; n-- {
		name := fmt.Sprintf("%d-work", n) // the last one is the benchmarks' branch
		p.run("git", "switch", "-q", "-c", name)
		p.write("specs/"+name+"/spec.md", "---\nstatus: approved\n---\n# Work\n\n## Acceptance criteria\n\n- It adds up\n")
		p.write(fmt.Sprintf("src/new/%d.js", n), code(n, 20))
		p.run("parecer", "review")
		p.run("parecer", "review", "--final")
		p.commit()
	}
	return p
}

// amendBottom amends and reviews a stack's first story, and restacks the others, so that no round has seen the whole.
func (p place) amendBottom(stories int) place {
	bottom := fmt.Sprintf("%d-work", stories)
	p.run("git", "switch", "-q", bottom)
	was := p.run("git", "rev-parse", "HEAD")
	p.write("src/new/amended.js", code(0, 20))
	p.run("parecer", "review")
	p.run("parecer", "review", "--final")
	p.run("git", "add", "-A")
	p.run("git", "-c", "core.hooksPath=/dev/null", "commit", "-q", "--amend", "--no-edit")
	p.run("git", "rebase", "-q", "--onto", bottom, was, branch)
	return p
}

func stackRows(l *lab) []row {
	const stories = 10
	one, tall, restacked := l.stack(1), l.stack(stories), l.stack(stories).amendBottom(stories)
	push := race(l.runs, one.prePush(), tall.prePush(), restacked.prePush())
	verify := race(l.runs, one.job("parecer", "verify"), tall.job("parecer", "verify"), restacked.job("parecer", "verify"))
	const baseline = "one branch"
	return []row{
		{"pre-push of a stack of 10 reviewed branches", push[1], baseline, push[0], 3},
		{"the same, restacked on an amended first", push[2], baseline, push[0], 3},
		{"`verify` of the stack", verify[1], baseline, verify[0], 3},
		{"`verify` of the restacked", verify[2], baseline, verify[0], 3},
	}
}
