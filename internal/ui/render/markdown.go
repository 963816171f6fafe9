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
	"parecer/internal/text/safe"
)

// Markdown renders a round's verdict.md.
func Markdown(r record.Round, v verdict.Verdict, t msg.Translator) []byte {
	d := &document{say: t}
	d.block("# " + Title(r, t))
	d.block(d.result(r, v))
	d.list("", d.facts(r))
	d.list(d.say(msg.VerdictFix()), d.findings(v, record.Fix))
	d.list(d.say(msg.VerdictNote()), d.findings(v, record.Note))
	for _, one := range ReviewersJSON(r) {
		if one.Remarks != "" {
			d.block(d.say(msg.VerdictAlsoWrote(safe.Code(one.Role))))
			d.block("> " + strings.Join(each(remarkLines(one.Remarks), safe.Markdown), "\n>\n> "))
		}
	}
	d.list(d.say(msg.ChallengeEarlier()), each(r.EarlierFindings, func(f record.Finding) string {
		return "**" + Severity(f.Severity, d.say) + "** " + safe.Code(cmp.Or(record.Row{File: f.File, Line: f.Line}.Place(), "-")) + ": " + safe.Markdown(f.Problem)
	}))
	d.reviewers(r.AllReplies())
	d.list("", d.incidents(r))
	d.list(d.say(msg.VerdictRead()), each(r.Files, safe.Code))
	d.list(d.say(msg.VerdictUnread()), each(r.Unread, d.unread))
	return d.Bytes()
}

// document is Markdown that is being written.
type document struct {
	bytes.Buffer
	say msg.Translator
}

// timeLayout is how stored pages write a time.
const timeLayout = "2006-01-02 15:04 UTC"

// block writes a paragraph or a heading, with a blank line before it.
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

// fenced writes whole lines as a block of code. Its fence is longer than any in the text, so the text cannot end the block.
func (d *document) fenced(language, lines string) {
	fence := "```"
	for strings.Contains(lines, fence) {
		fence += fence
	}
	d.block(fence + language + "\n" + lines + fence)
}

func (d *document) result(r record.Round, v verdict.Verdict) string {
	switch {
	case r.Waiver != nil:
		return d.say(msg.VerdictWaived(safe.Markdown(r.Waiver.Reason), safe.Markdown(r.Waiver.Who)))
	case !v.Passed:
		return d.say(msg.VerdictChanges(len(v.Blocking())))
	case r.FormattedFrom != "":
		return d.say(msg.PushFormattedVerdict(safe.Markdown(r.FormattedFrom)))
	case r.NoCall:
		return d.say(msg.VerdictNoCall())
	}
	return d.say(msg.VerdictApproved())
}

func (d *document) facts(r record.Round) []string {
	facts := []string{
		d.say(msg.VerdictStored(safe.Code(r.Branch), r.Created.UTC().Format(timeLayout))),
		d.say(msg.VerdictContent(safe.Code(cmp.Or(ShortID(r.Base), "-")), safe.Code(record.Short(r.Fingerprint)))),
		d.say(testResult(r.Tests)),
	}
	if len(r.Replies) > 0 {
		facts = append(facts, independence(r, safe.Code, d.say))
	}
	if r.NoEvidence {
		facts = append(facts, d.say(msg.VerdictNoEvidence()))
	}
	if len(r.JudgeChanged) > 0 {
		facts = append(facts, d.say(msg.VerdictJudgeChanged(codeList(r.JudgeChanged))))
	}
	if len(r.Repays) > 0 {
		facts = append(facts, d.say(msg.VerdictRepays(codeList(r.Repays))))
	}
	return facts
}

func testResult(run record.TestRun) msg.Message {
	switch run {
	case record.TestsPassed:
		return msg.VerdictTestsPassed()
	case record.TestsFailed:
		return msg.VerdictTestsFailed()
	case record.TestsPassedElsewhere:
		return msg.VerdictTestsPassedElsewhere()
	case record.TestsFailedElsewhere:
		return msg.VerdictTestsFailedElsewhere()
	}
	return msg.VerdictTestsNotRun()
}

func independence(r record.Round, show func(string) string, t msg.Translator) string {
	switch {
	case r.Independent():
		return t(msg.VerdictIndependent(show(r.Author)))
	case r.Author == "":
		return t(msg.VerdictAuthorUnknown())
	}
	return t(msg.VerdictSameFamily(show(r.Author)))
}

func (d *document) findings(v verdict.Verdict, bucket record.Bucket) []string {
	return each(slices.DeleteFunc(slices.Clone(v.Findings), func(m verdict.Merged) bool { return m.Bucket != bucket }), d.finding)
}

func (d *document) finding(m verdict.Merged) string {
	head := "**" + m.ID + " " + Severity(m.Severity, d.say) + "**"
	if m.Blocking {
		head += " " + d.say(msg.VerdictBlocks())
	}
	if m.File != "" {
		head += " " + safe.Code(m.Place())
	}
	lines := []string{head + ": " + safe.Markdown(m.Problem)}
	if m.Fix != "" {
		lines = append(lines, d.say(msg.VerdictSmallestFix(safe.Markdown(m.Fix))))
	}
	if len(m.Reviewers) > 0 && len(m.Parts) == 0 {
		lines = append(lines, d.say(msg.VerdictRaisedBy(safe.Markdown(strings.Join(m.Reviewers, ", ")))))
	}
	if !m.Grounded && m.File != "" {
		lines = append(lines, d.say(msg.VerdictUngrounded()))
	}
	if m.Rejected() {
		lines = append(lines, rejection(m.Decision, safe.Markdown, d.say))
	}
	if len(m.Parts) == 0 && m.Challenge != nil {
		lines = append(lines, challenge(m.Challenge, safe.Markdown, d.say))
	}
	for _, part := range m.Parts {
		said := []string{part.ID + ": " + safe.Markdown(part.Problem), d.say(msg.VerdictRaisedBy(safe.Markdown(strings.Join(part.Reviewers, ", "))))}
		if part.Challenge != nil {
			said = append(said, challenge(part.Challenge, safe.Markdown, d.say))
		}
		if part.Rejected() && !m.Rejected() {
			said = append(said, rejection(part.Decision, safe.Markdown, d.say))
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
			safe.Cell(r.Role), safe.Cell(r.Backend), safe.Cell(cmp.Or(r.Model, "?")), safe.Cell(cmp.Or(r.Family, "?")), r.Seconds, safe.Cell(r.File))
	}
}

// incidents lists what a reader should know about how the replies came.
func (d *document) incidents(r record.Round) []string {
	var lines []string
	for _, reply := range r.Replies {
		file := safe.Code(reply.File)
		if reply.Via == record.Relayed {
			lines = append(lines, d.say(msg.VerdictRelayed(file)))
		}
		if reply.Original != nil {
			lines = append(lines, d.say(msg.VerdictRewritten(safe.Code(reply.Original.RewrittenBy), file, safe.Code(reply.Original.File))))
		}
		if reply.PathCut {
			lines = append(lines, d.say(msg.VerdictPathCut(file)))
		}
		if reply.Masked {
			lines = append(lines, d.say(msg.VerdictMasked(file)))
		}
		if len(reply.Wrote) > 0 {
			lines = append(lines, d.say(msg.VerdictWrote(codeList(reply.Wrote), safe.Code(reply.Role))))
		}
	}
	for _, f := range r.Failures {
		lines = append(lines, d.say(msg.VerdictPassedOver(safe.Code(f.Backend), safe.Code(string(f.Class)), safe.Code(f.Role))))
	}
	return lines
}

func (d *document) unread(u record.Unread) string {
	file := safe.Code(u.File)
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

func codeList(names []string) string { return strings.Join(each(names, safe.Code), ", ") }
