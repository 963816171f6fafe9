//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/config"
	"parecer/internal/sys/disk"
)

// generated holds the folders of roles and commands, but for OpenCode's commands, which the two name differently.
var generated = []string{".claude/agents", ".claude/commands", ".cursor/agents", ".cursor/commands", ".opencode/agents"}

func syncRows(l *lab) []row {
	ours := l.project(small, "course", "0s").job("parecer", "sync")
	theirs := rulesyncTwin(ours.place).job("rulesync", "generate",
		"--targets", "claudecode,cursor,opencode", "--features", "rules,commands,subagents")
	unchanged := race(l.runs, ours, theirs)

	ours.prepare, theirs.prepare = ours.removeGenerated, theirs.removeGenerated
	written := race(l.runs, ours, theirs)
	const peer = "`rulesync generate`"
	return []row{
		{"`sync`, nothing changed", unchanged[0], peer, unchanged[1], 1.0 / 20},
		{"`sync`, writing the roles and commands", written[0], peer, written[1], 1.0 / 20},
		{"`sync`, peak memory", ours.peak(), peer, theirs.peak(), 1.0 / 4},
	}
}

// rulesyncTwin makes a rulesync project with the same rules, roles and commands.
func rulesyncTwin(project place) place {
	twin := project.folder()
	for from, to := range map[string]string{"rules": "rules", "agents": "subagents", "workflows": "commands"} {
		files, _ := filepath.Glob(filepath.Join(project.path, ".agents", from, "*.md"))
		for _, file := range files {
			data, err := os.ReadFile(file)
			twin.check(err)
			doc, err := config.ParseDocument(file, disk.Text(data))
			twin.check(err)
			header := fmt.Sprintf("targets: [\"*\"]\ndescription: %q\n", doc.Header.Description)
			switch from {
			case "rules":
				header += "root: true\n"
			case "agents":
				header += "name: " + doc.Header.Name + "\n"
			}
			twin.write(filepath.Join(".rulesync", to, filepath.Base(file)), "---\n"+header+"---\n"+doc.Body+"\n")
		}
	}
	return twin
}

// removeGenerated also checks that the last run did write the folders.
func (p place) removeGenerated() {
	for _, name := range generated {
		_, err := os.Stat(filepath.Join(p.path, name))
		p.check(err)
	}
	for _, name := range append(generated, ".opencode/command", ".opencode/commands") {
		p.check(os.RemoveAll(filepath.Join(p.path, name)))
	}
}

func hookRows(l *lab) []row {
	ours, theirs := l.story(small, 1), l.underLefthook("true")
	for _, hook := range []job{theirs.prePush(), theirs.preCommit()} {
		if out := hook.run(); strings.Contains(out, "(skip)") {
			l.check(fmt.Errorf("lefthook did not run its job:\n%s", out))
		}
	}
	push := race(l.runs, ours.prePushAfterCommit(), ours.firstPrePush(), theirs.prePush())
	scanning := l.underLefthook("gitleaks git --pre-commit --staged --no-banner")
	commit := race(l.runs, ours.preCommit(), theirs.preCommit(), scanning.preCommit())

	guard := ours.job("parecer", "guard")
	guard.stdin = `{"agent_type":"implementer","tool_name":"Bash","tool_input":{"command":"npm test > out.txt && git status"}}`
	call := race(l.runs, guard, theirs.job("lefthook", "run", "pre-commit"))
	const peer = "lefthook, one empty job"
	return []row{
		{"pre-push on reviewed work", push[0], peer, push[2], 1},
		{"the same, as a clone's first hook", push[1], peer, push[2], 1},
		{"pre-commit with no review due", commit[0], peer, commit[1], 1.25},
		{"the same", commit[0], "lefthook running gitleaks", commit[2], 0.5},
		{"`guard`", call[0], peer, call[1], 0.4},
	}
}

// prePushAfterCommit is pre-push as it follows commits that were made with the hooks on. It has
// the note that pre-commit left about the records, and has to scan each of the branch's commits for secrets.
func (p place) prePushAfterCommit() job {
	// The last two commits are made again: one of code alone, and one that holds the round.
	commits := strings.Fields(p.run("git", "rev-parse", "HEAD~", "HEAD"))
	p.run("git", "reset", "-q", "--hard", "HEAD~2")
	for _, commit := range commits {
		p.run("git", "cherry-pick", "--no-commit", commit)
		p.run("git", "commit", "-qm", "Change")
	}
	notes := filepath.Join(p.path, ".git", "parecer")
	checkpoint, err := os.ReadFile(filepath.Join(notes, "whole-records"))
	p.check(err)
	push := p.prePush()
	push.prepare = func() {
		p.check(os.WriteFile(filepath.Join(notes, "whole-records"), checkpoint, 0o600))
		p.check(os.RemoveAll(filepath.Join(notes, "clean-scan")))
	}
	return push
}

// firstPrePush is pre-push in a new clone: no earlier hook has noted how far
// the records were whole and the commits free of secrets, so it reads them all.
func (p place) firstPrePush() job {
	first := p.prePush()
	first.prepare = func() {
		for _, note := range []string{"whole-records", "clean-scan"} {
			p.check(os.RemoveAll(filepath.Join(p.path, ".git", "parecer", note)))
		}
	}
	return first
}

func largeRows(l *lab) []row {
	times := race(l.runs, l.story(size{files: 50_000, commits: 5_000}, 1).prePushAfterCommit(), l.story(small, 1).prePushAfterCommit())
	return []row{{"pre-push at 50,000 files and 5,000 commits", times[0], "100 files, 20 commits", times[1], 2}}
}

func longRows(l *lab) []row {
	long, short := l.story(small, 100), l.story(small, 10)
	push := race(l.runs, long.prePush(), short.prePush())
	first := race(l.runs, long.firstPrePush(), short.firstPrePush())
	commit := race(l.runs, long.preCommit(), short.preCommit())
	for _, p := range []place{long, short} {
		p.run("git", "reset", "-q", "--hard")
		p.run("parecer", "review", "--final")
		p.commit()
	}
	verify := race(l.runs, long.job("parecer", "verify"), short.job("parecer", "verify"))
	const baseline = "50 commits, 10 rounds"
	return []row{
		{"pre-push of 500 commits and 100 rounds", push[0], baseline, push[1], 2},
		{"the same, as a clone's first hook", first[0], baseline, first[1], 10},
		{"pre-commit on the same", commit[0], baseline, commit[1], 2},
		{"`verify` of the same", verify[0], baseline, verify[1], 10},
	}
}

func panelRows(l *lab) []row {
	const maxRuns = 5
	p := l.project(small, "panel", "2s")
	p.run("git", "switch", "-q", "-c", branch)
	review, seed := p.job("parecer", "review"), 0
	// The same content would get its stored round back.
	review.prepare = func() {
		seed++
		p.write("src/new.js", code(seed, 20))
	}
	times := race(min(l.runs, maxRuns), review, p.job("reviewer", "2s"))
	return []row{{"`review` with six reviewers of 2 s", times[0], "one reviewer alone", times[1], 1.08}}
}

func diffRows(l *lab) []row {
	p := l.project(small, "panel", "0s")
	p.run("git", "switch", "-q", "-c", branch)
	for n, written := 0, 0; written < 5<<20; n++ {
		text := code(n, 500)
		p.write(fmt.Sprintf("src/new/%d.js", n), text)
		written += len(text)
	}
	return []row{{"`review` of a 5 MB diff, peak memory", p.job("parecer", "review").peak(), "the limit", figure{200, "MB"}, 1}}
}
