package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// Markdown renders a round's verdict.md.
func Markdown(r record.Round, v verdict.Verdict, t msg.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("# " + d.say(msg.VerdictTitle(r.Number, d.subject(r.Subject))))
	d.block(d.result(r, v))
	d.list("", d.facts(r))
	d.findings(d.say(msg.VerdictFix()), v.Findings, func(m verdict.Merged) bool { return m.Bucket == record.Fix })
	d.findings(d.say(msg.VerdictNote()), v.Findings, func(m verdict.Merged) bool { return m.Bucket == record.Note })
	for _, one := range ReviewersJSON(r) {
		if one.Remarks != "" {
			d.block(d.say(msg.VerdictAlsoWrote(code(one.Role))))
			d.block("> " + strings.Join(each(remarkLines(one.Remarks), escape), "\n>\n> "))
		}
	}
	d.list(d.say(msg.ChallengeEarlier()), each(r.EarlierFindings, func(f record.Finding) string {
		return "**" + d.severity(f.Severity) + "** " + code(cmp.Or(record.Row{File: f.File, Line: f.Line}.Place(), "-")) + ": " + escape(f.Problem)
	}))
	d.reviewers(r.AllReplies())
	d.list("", d.incidents(r))
	d.list(d.say(msg.VerdictRead()), each(r.Files, code))
	d.list(d.say(msg.VerdictUnread()), each(r.Unread, d.unread))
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

func each[T, Out any](values []T, render func(T) Out) []Out {
	texts := make([]Out, len(values))
	for i, value := range values {
		texts[i] = render(value)
	}
	return texts
}

func (d *document) result(r record.Round, v verdict.Verdict) string {
	switch {
	case r.Waiver != nil:
		return d.say(msg.VerdictWaived(escape(r.Waiver.Reason), escape(r.Waiver.Who)))
	case !v.Passed:
		return d.say(msg.VerdictChanges(len(v.Blocking())))
	case r.FormattedFrom != "":
		return d.say(msg.PushFormattedVerdict(escape(r.FormattedFrom)))
	case r.NoCall:
		return d.say(msg.VerdictNoCall())
	}
	return d.say(msg.VerdictApproved())
}

func (d *document) facts(r record.Round) []string {
	facts := []string{
		d.say(msg.VerdictStored(code(r.Branch), r.Created.UTC().Format("2006-01-02 15:04 UTC"))),
		d.say(msg.VerdictContent(code(cmp.Or(shortID(r.Base), "-")), code(record.Short(r.Fingerprint)))),
		d.tests(r.Tests),
	}
	if len(r.Replies) > 0 {
		facts = append(facts, d.independence(r, code))
	}
	if r.NoEvidence {
		facts = append(facts, d.say(msg.VerdictNoEvidence()))
	}
	if len(r.JudgeChanged) > 0 {
		facts = append(facts, d.say(msg.VerdictJudgeChanged(strings.Join(each(r.JudgeChanged, code), ", "))))
	}
	if len(r.Repays) > 0 {
		facts = append(facts, d.say(msg.VerdictRepays(strings.Join(each(r.Repays, code), ", "))))
	}
	return facts
}

func shortID(commit string) string { return commit[:min(len(commit), 10)] }

func (p phrases) tests(run record.TestRun) string {
	switch run {
	case record.TestsPassed:
		return p.say(msg.VerdictTestsPassed())
	case record.TestsFailed:
		return p.say(msg.VerdictTestsFailed())
	case record.TestsPassedElsewhere:
		return p.say(msg.VerdictTestsPassedElsewhere())
	case record.TestsFailedElsewhere:
		return p.say(msg.VerdictTestsFailedElsewhere())
	default:
		return p.say(msg.VerdictTestsNotRun())
	}
}

func (p phrases) independence(r record.Round, show func(string) string) string {
	switch {
	case r.Independent():
		return p.say(msg.VerdictIndependent(show(r.Author)))
	case r.Author == "":
		return p.say(msg.VerdictAuthorUnknown())
	}
	return p.say(msg.VerdictSameFamily(show(r.Author)))
}

func (d *document) findings(heading string, all []verdict.Merged, wanted func(verdict.Merged) bool) {
	chosen := slices.DeleteFunc(slices.Clone(all), func(m verdict.Merged) bool { return !wanted(m) })
	d.list(heading, each(chosen, d.finding))
}

func (d *document) finding(m verdict.Merged) string {
	head := "**" + m.ID + " " + d.severity(m.Severity) + "**"
	if m.Blocking {
		head += " " + d.say(msg.VerdictBlocks())
	}
	if m.File != "" {
		head += " " + code(m.Place())
	}
	lines := []string{head + ": " + escape(m.Problem)}
	if m.Fix != "" {
		lines = append(lines, d.say(msg.VerdictSmallestFix(escape(m.Fix))))
	}
	if len(m.Reviewers) > 0 && len(m.Parts) == 0 {
		lines = append(lines, d.say(msg.VerdictRaisedBy(escape(strings.Join(m.Reviewers, ", ")))))
	}
	if !m.Grounded && m.File != "" {
		lines = append(lines, d.say(msg.VerdictUngrounded()))
	}
	if m.Rejected() {
		lines = append(lines, d.rejection(m.Decision, escape))
	}
	if len(m.Parts) == 0 && m.Challenge != nil {
		lines = append(lines, d.challenge(m.Challenge, escape))
	}
	for _, part := range m.Parts {
		said := []string{part.ID + ": " + escape(part.Problem), d.say(msg.VerdictRaisedBy(escape(strings.Join(part.Reviewers, ", "))))}
		if part.Challenge != nil {
			said = append(said, d.challenge(part.Challenge, escape))
		}
		if part.Rejected() && !m.Rejected() {
			said = append(said, d.rejection(part.Decision, escape))
		}
		lines = append(lines, strings.Join(said, "\n    - "))
	}
	return strings.Join(lines, "\n  - ")
}

func (d *document) reviewers(replies []*record.Reply) {
	if len(replies) == 0 {
		return
	}
	d.block("## " + d.say(msg.VerdictReviewers()))
	d.block(d.say(msg.VerdictReviewerColumns()) + "\n|---|---|---|---|---|---|")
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
			lines = append(lines, d.say(msg.VerdictRelayed(file)))
		}
		if reply.Original != nil {
			lines = append(lines, d.say(msg.VerdictRewritten(code(reply.Original.RewrittenBy), file, code(reply.Original.File))))
		}
		if reply.PathCut {
			lines = append(lines, d.say(msg.VerdictPathCut(file)))
		}
		if reply.Masked {
			lines = append(lines, d.say(msg.VerdictMasked(file)))
		}
		if len(reply.Wrote) > 0 {
			lines = append(lines, d.say(msg.VerdictWrote(strings.Join(each(reply.Wrote, code), ", "), code(reply.Role))))
		}
	}
	for _, f := range r.Failures {
		lines = append(lines, d.say(msg.VerdictPassedOver(code(f.Backend), code(string(f.Class)), code(f.Role))))
	}
	return lines
}

func (d *document) unread(u record.Unread) string {
	file := code(u.File)
	switch u.Why {
	case record.LockFile:
		return d.say(msg.VerdictLockFile(file))
	case record.Binary:
		return d.say(msg.VerdictBinary(file))
	case record.Shell:
		return d.say(msg.VerdictShell(file))
	case record.Generated:
		return d.say(msg.VerdictGenerated(file))
	case record.CutContext:
		return d.say(msg.VerdictCutContext(file))
	}
	return file
}
