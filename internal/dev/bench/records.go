//go:build unix

package main

import (
	"fmt"
	"path"
	"strings"
	"time"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/record/store"
)

// recordsRows measures what a records branch costs a push, when it is new and when it is long.
func recordsRows(l *lab) []row {
	few, many := l.withRounds(10), l.withRounds(10_000)
	pushes := race(l.runs, many.newWork(), few.newWork())
	verifies := race(l.runs, many.job("parecer", "verify"), few.job("parecer", "verify"))

	// Both have had their review. The second has sent its record already, by a dry run, and makes another push in its place.
	sending, twice := l.withRounds(10).newWork(), l.withRounds(10).newWork()
	commitOne, commitOther := sending.prepare, twice.prepare
	sending.prepare = func() { commitOne(); sending.place.run("parecer", "review") }
	twice.prepare = func() { commitOther(); twice.place.run("git", "push", "-q", "--dry-run", "origin", "HEAD") }
	sending.words = []string{"sh", "-c", "git push -q origin HEAD"}
	twice.words = []string{"sh", "-c", `git push -q origin HEAD && git push -q origin "HEAD:$(git branch --show-current)-again"`}
	sent := race(l.runs, sending, twice)
	return []row{
		{"`git push` that sends a record to the records branch", sent[0], "one with no record to send, then a `git push`", sent[1], 1},
		{"`git push` with its review, beside 10,000 stored rounds", pushes[0], "beside 10", pushes[1], 2},
		{"`verify`, beside 10,000 stored rounds", verifies[0], "beside 10", verifies[1], 2},
	}
}

// newWork is the push of a branch that has other work each time.
func (p place) newWork() job {
	push, seed := p.job("git", "push", "-q", "origin", "HEAD"), 0
	push.prepare = func() {
		seed++
		p.run("git", "switch", "-q", "-c", fmt.Sprint("work-", seed), "main")
		p.write("src/new/pushed.js", code(seed, 20))
		p.commit()
	}
	return push
}

// withRounds is a project whose records branch holds some rounds, two to a folder, and ten to a commit.
func (l *lab) withRounds(count int) place {
	p := l.project(small, "review", "0s")
	base := p.run("git", "rev-parse", "HEAD")
	var stream, message, files strings.Builder
	for n := range count {
		round := record.Round{
			Format: record.Format, Subject: record.Subject(record.Change), Number: n%2 + 1, Sequence: n%2 + 1, Created: time.Now(), Base: base,
			Fingerprint: store.Digest(fmt.Append(nil, n)), Replies: []record.Reply{{Role: "code-reviewer", Text: "NO FINDINGS"}},
		}
		round.Steps = []record.Step{{Of: record.WholeStep, Fingerprint: round.Fingerprint, Lines: round.Fingerprint[:16]}}
		store.Seal(&round, fmt.Sprint("specs/000-earlier-", n/2))
		encoded, err := store.Encode(round, []byte(round.Dir))
		l.check(err)
		message.WriteString(store.IndexLine(round))
		for name, data := range encoded.Files {
			fmt.Fprintf(&files, "M 644 inline %s\ndata %d\n%s\n", path.Join(round.Dir, name), len(data), data)
		}
		if n%10 == 9 {
			fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter Bench <bench@example.com> now\ndata %d\n%s%s", config.DefaultRecordsBranch, message.Len(), &message, &files)
			message.Reset()
			files.Reset()
		}
	}
	remote := place{l, p.run("git", "remote", "get-url", "origin")}
	load := remote.job("git", "fast-import", "--quiet", "--date-format=now")
	load.stdin = stream.String()
	load.run()
	remote.run("git", "gc", "-q")
	p.run("git", "fetch", "-q")
	return p
}
