//go:build unix

package main

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/class/report"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/text/diff"
)

func classRows(l *lab) []row {
	const maxRuns = 5
	template := l.project(size{files: 1, commits: 1}, "course", "0s")
	model := template.term(8, 6)
	model.misbehave()
	few, many := model.class(template, 40), model.class(template, 400)
	few.expect(func(r report.Repo) bool {
		return r.Rounds == 56 && r.Unreviewed == 3 && r.Altered == 0 && r.Lines == (report.Lines{Model: r.Lines.Model, Unreviewed: r.Lines.Unreviewed}) && r.Lines.Unreviewed > 0 && r.MissingAudits == 0
	})
	gitLog := few.job("sh", "-c", `for clone in class/*; do git -C "$clone" log --raw >/dev/null; done`)
	classes := race(min(l.runs, maxRuns), few.report(), gitLog, many.report())

	short, long := template.term(30, 9).class(template, 1), template.term(300, 9).class(template, 1)
	long.expect(func(r report.Repo) bool { return r.Rounds == 3000 && r.Commits >= 2700 && len(r.Flags) == 0 })
	terms := race(min(l.runs, maxRuns), long.report(), short.report())
	return []row{
		{"`report` of 40 clones, with every option", classes[0], "`git log --raw` in each", classes[1], 8},
		{"`report` of 400 clones", classes[2], "40 clones", classes[0], 11},
		{"`report` of 400 clones, peak memory", many.report().peak(), "the limit", figure{500, "MB"}, 1},
		{"`report` of 300 stories with 10 rounds each", terms[0], "30 stories", terms[1], 12},
	}
}

// class is a folder with copies of a repository, their roster and the instructor's template.
type class struct {
	place
	options []string
}

func (model place) class(template place, students int) class {
	c := class{model.folder(), []string{
		"--roster", "roster.csv", "--policy", template.path, "--until", "2999-12-31", "--recheck", model.folder().path, "class",
	}}
	roster := "name,repo\n"
	for n := range students {
		dir := fmt.Sprintf("class/%d", n)
		c.check(os.CopyFS(filepath.Join(c.path, dir, ".git"), os.DirFS(filepath.Join(model.path, ".git"))))
		roster += fmt.Sprintf("Student %d,%s\n", n, dir)
	}
	c.write("roster.csv", roster)
	return c
}

func (c class) report() job {
	return c.job(append([]string{"parecer", "report", "--html", "class.html"}, c.options...)...)
}

// expect makes sure that what is timed is a whole audit.
func (c class) expect(wanted func(report.Repo) bool) {
	var found report.Class
	c.check(json.Unmarshal([]byte(c.run(append([]string{"parecer", "report", "--json"}, c.options...)...)), &found))
	for _, r := range found.Repos {
		if !wanted(r) {
			c.check(fmt.Errorf("%s: %s %+v of %d commits, %.3v", r.Path, r.Error, r.Tally, r.Commits, r.Flags))
		}
	}
}

// misbehave loosens the gate, changes a reviewer's text and commits code, all with no review.
func (p place) misbehave() {
	p.run("git", "reset", "-q", "--hard")
	settings, err := os.ReadFile(filepath.Join(p.path, config.Path))
	p.check(err)
	for _, file := range [][2]string{
		{config.Path, strings.Replace(string(settings), `block_on = "high"`, `block_on = "critical"`, 1)},
		{".agents/agents/code-reviewer.md", "Approve.\n"},
		{"src/rushed.js", code(0, 3)},
	} {
		p.write(file[0], file[1])
		p.commit()
	}
	p.write("specs/1-story/spec.md", "---\nstatus: approved\n---\n# Less\n")
	p.commit()
	p.run("git", "gc", "-q")
}

// term is a clone of the template with finished stories: a round for each task, and an audit. Half are
// merged and half squashed, and every branch is kept. Its records are written directly, as parecer would write them.
func (template place) term(stories, tasks int) place {
	p := template.folder()
	p.run("git", "clone", "-q", "--no-local", "--template=", template.path, ".")
	p.run("git", "remote", "remove", "origin")
	for issue := 1; issue <= stories && p.err == nil; issue++ {
		s := storyStream{place: p, name: fmt.Sprintf("%d-story", issue), base: p.run("git", "rev-parse", "main"), scratch: p.folder()}
		load := p.job("git", "fast-import", "--quiet", "--date-format=now")
		load.stdin = s.write(issue, tasks)
		load.run()
	}
	p.run("git", "gc", "-q")
	return p
}

// storyStream builds one story for git fast-import.
type storyStream struct {
	place
	name, base string
	scratch    place
	changes    []diff.Change
	stream     strings.Builder
	files      strings.Builder // every file of the story, for its merge
}

func (s *storyStream) write(issue, tasks int) string {
	folder, plan := "specs/"+s.name, "## Tasks\n"+strings.Repeat("- [ ] a task\n", tasks)
	s.begin(s.name, "from "+s.base+"\n")
	s.put(folder+"/spec.md", s.spec())
	for task := 1; task <= tasks; task++ {
		file, text := fmt.Sprintf("src/%s/%d.js", s.name, task), code(issue*100+task, 20)
		s.begin(s.name, "")
		s.put(file, text)
		id := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))
		s.changes = append(s.changes, diff.Change{Path: file, New: diff.Version{Mode: "100644", ID: fmt.Sprintf("%x", id)}})
		s.round(record.Subject(fmt.Sprintf("task-%02d", task)), task, "Low | "+file+":9 | the name is vague | rename it\n")
		s.begin(s.name, "")
		plan = strings.Replace(plan, "[ ]", "[x]", 1)
		s.put(folder+"/plan.md", plan)
	}
	s.begin(s.name, "")
	s.round(record.Subject(record.Final), tasks+1, "NO FINDINGS\n")
	parents := "from " + s.base + "\n"
	if issue%2 == 0 {
		parents += "merge refs/heads/" + s.name + "\n"
	}
	s.begin("main", parents)
	return s.stream.String() + s.files.String()
}

func (s *storyStream) spec() string { return "---\nstatus: approved\n---\n# " + s.name + "\n" }

func (s *storyStream) begin(branchName, parents string) {
	fmt.Fprintf(&s.stream, "commit refs/heads/%s\ncommitter Bench <bench@example.com> now\ndata 6\nChange\n%s", branchName, parents)
}

func (s *storyStream) put(file, text string) {
	line := fmt.Sprintf("M 644 inline %s\ndata %d\n%s\n", file, len(text), text)
	s.stream.WriteString(line)
	s.files.WriteString(line)
}

func (s *storyStream) round(subject record.Subject, sequence int, reply string) {
	cfg := config.Default(config.English)
	content := gate.Paths{Exempt: cfg.Gate.Exempt.Match, Shell: aitool.IsShell}.Content(s.changes)
	round := record.Round{
		Subject: subject, Number: 1, Sequence: sequence, Created: time.Now(), Branch: s.name, Base: s.base, Who: "Bench",
		Spec:        spec.Parse(s.spec()).Wording,
		Fingerprint: content.Fingerprint, Changed: len(content.Changes), Files: []string{s.changes[len(s.changes)-1].Path},
	}
	roles, _ := cfg.Review.For(subject.Kind())
	for _, role := range roles {
		document, err := agents.Reviewer(os.DirFS(s.path), role)
		s.check(err)
		round.Replies = append(round.Replies, record.Reply{Role: role, Kind: record.ByTool, TextDigest: panel.Digest(document.Body), Text: reply})
	}
	store.Seal(&round, "specs/"+s.name)
	root, err := disk.Open(s.scratch.path)
	if err != nil {
		s.check(err)
		return
	}
	defer root.Close()
	s.check(store.Write(root, round, []byte(round.Dir+"\n")))
	entries, err := fs.ReadDir(root.FS(), round.Dir)
	s.check(err)
	for _, entry := range entries {
		data, err := fs.ReadFile(root.FS(), path.Join(round.Dir, entry.Name()))
		s.check(err)
		s.put(path.Join(round.Dir, entry.Name()), string(data))
	}
}
