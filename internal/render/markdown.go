package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/finding"
	"parecer/internal/problem"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// Markdown renders a round's verdict.md.
func Markdown(r record.Round, v verdict.Verdict, t problem.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("# " + d.say("verdict.title", "Subject", d.subject(r.Subject), "Round", strconv.Itoa(r.Number)))
	d.block(d.result(r, v))
	d.list("", d.facts(r))
	d.findings(d.say("verdict.fix"), v.Findings, func(m verdict.Merged) bool { return m.Bucket == finding.Fix })
	d.findings(d.say("verdict.note"), v.Findings, func(m verdict.Merged) bool { return m.Bucket == finding.Note })
	d.reviewers(r.Replies)
	d.list("", d.incidents(r))
	d.list(d.say("verdict.read"), each(r.Files, code))
	d.list(d.say("verdict.unread"), each(r.Unread, d.unread))
	return d.Bytes()
}

// document is Markdown being written.
type document struct {
	phrases
	bytes.Buffer
}

func (d *document) block(text string) {
	if d.Len() > 0 {
		d.WriteString("\n")
	}
	d.WriteString(text + "\n")
}

// list writes items under an optional heading, and nothing when there are none.
func (d *document) list(heading string, items []string) {
	if len(items) == 0 {
		return
	}
	if heading != "" {
		d.block("## " + heading)
	}
	d.block("- " + strings.Join(items, "\n- "))
}

func each[T any](values []T, render func(T) string) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = render(value)
	}
	return texts
}

func (d *document) result(r record.Round, v verdict.Verdict) string {
	switch {
	case r.Waiver != nil:
		return d.say("verdict.waived", "Who", escape(r.Waiver.Who), "Reason", escape(r.Waiver.Reason))
	case !v.Passed:
		return d.count("verdict.changes", len(v.Blocking()))
	case r.NoCall:
		return d.say("verdict.no-call")
	}
	return d.say("verdict.approved")
}

func (d *document) facts(r record.Round) []string {
	facts := []string{
		d.say("verdict.stored", "When", r.Created.UTC().Format("2006-01-02 15:04 UTC"), "Branch", code(r.Branch)),
		d.say("verdict.content", "Fingerprint", code(record.Short(r.Fingerprint)), "Base", code(cmp.Or(shortID(r.Base), "-"))),
		d.tests(r.Tests),
	}
	if len(r.Replies) > 0 {
		facts = append(facts, d.independence(r, code))
	}
	if r.NoEvidence {
		facts = append(facts, d.say("verdict.no-evidence"))
	}
	return facts
}

func shortID(commit string) string { return commit[:min(len(commit), 10)] }

func (p phrases) tests(run record.TestRun) string {
	switch run {
	case record.TestsPassed:
		return p.say("verdict.tests-passed")
	case record.TestsFailed:
		return p.say("verdict.tests-failed")
	case record.TestsPassedElsewhere:
		return p.say("verdict.tests-passed-elsewhere")
	case record.TestsFailedElsewhere:
		return p.say("verdict.tests-failed-elsewhere")
	default:
		return p.say("verdict.tests-not-run")
	}
}

func (p phrases) independence(r record.Round, show func(string) string) string {
	switch {
	case r.Independent():
		return p.say("verdict.independent", "Author", show(r.Author))
	case r.Author == "":
		return p.say("verdict.author-unknown")
	}
	return p.say("verdict.same-family", "Author", show(r.Author))
}

func (d *document) findings(heading string, all []verdict.Merged, wanted func(verdict.Merged) bool) {
	chosen := slices.DeleteFunc(slices.Clone(all), func(m verdict.Merged) bool { return !wanted(m) })
	d.list(heading, each(chosen, d.finding))
}

func (d *document) finding(m verdict.Merged) string {
	head := "**" + m.ID + " " + d.severity(m.Severity) + "**"
	if m.Blocking {
		head += " " + d.say("verdict.blocks")
	}
	if m.File != "" {
		head += " " + code(m.Place())
	}
	lines := []string{head + ": " + escape(m.Problem)}
	if m.Fix != "" {
		lines = append(lines, d.say("verdict.smallest-fix", "Fix", escape(m.Fix)))
	}
	if len(m.Reviewers) > 0 {
		lines = append(lines, d.say("verdict.raised-by", "Reviewers", escape(strings.Join(m.Reviewers, ", "))))
	}
	if !m.Grounded && m.File != "" {
		lines = append(lines, d.say("verdict.ungrounded"))
	}
	if m.Rejected() {
		lines = append(lines, d.say("verdict.rejected", "Who", escape(m.Decision.Who), "Reason", escape(m.Decision.Reason)))
	}
	return strings.Join(lines, "\n  - ")
}

func (d *document) reviewers(replies []record.Reply) {
	if len(replies) == 0 {
		return
	}
	d.block("## " + d.say("verdict.reviewers"))
	d.block(d.say("verdict.reviewer-columns") + "\n|---|---|---|---|---|---|")
	for _, r := range replies {
		_, _ = fmt.Fprintf(d, "| %s | %s | %s | %s | %.0f s | %s |\n",
			cell(r.Role), cell(r.Backend), cell(cmp.Or(r.Model, "?")), cell(cmp.Or(r.Family, "?")), r.Seconds, cell(r.File))
	}
}

// incidents lists what a reader should know about how the replies came.
func (d *document) incidents(r record.Round) []string {
	var lines []string
	for _, reply := range r.Replies {
		file := code(reply.File)
		if reply.Via == record.Relayed {
			lines = append(lines, d.say("verdict.relayed", "File", file))
		}
		if reply.PathCut {
			lines = append(lines, d.say("verdict.path-cut", "File", file))
		}
		if reply.Masked {
			lines = append(lines, d.say("verdict.masked", "File", file))
		}
		if len(reply.Wrote) > 0 {
			lines = append(lines, d.say("verdict.wrote", "Role", code(reply.Role), "Files", strings.Join(each(reply.Wrote, code), ", ")))
		}
	}
	for _, f := range r.Failures {
		lines = append(lines, d.say("verdict.passed-over", "Backend", code(f.Backend), "Role", code(f.Role), "Class", code(string(f.Class))))
	}
	return lines
}

func (d *document) unread(u record.Unread) string {
	file := code(u.File)
	switch u.Why {
	case record.LockFile:
		return d.say("verdict.lock-file", "File", file)
	case record.Binary:
		return d.say("verdict.binary", "File", file)
	case record.Shell:
		return d.say("verdict.shell", "File", file)
	case record.CutContext:
		return d.say("verdict.cut-context", "File", file)
	}
	return file
}
