package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// FindingJSON is a finding, as every --json output has it.
type FindingJSON struct {
	ID        string          `json:"id"`
	Severity  record.Severity `json:"severity"`
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Problem   string          `json:"problem"`
	Fix       string          `json:"fix"`
	Bucket    record.Bucket   `json:"bucket"`
	Blocking  bool            `json:"blocking"`
	Grounded  bool            `json:"grounded"`
	Reviewers []string        `json:"reviewers"`
	Decision  record.Action   `json:"decision,omitempty"`
	Challenge *ChallengeJSON  `json:"challenge,omitempty"`
	Parts     []FindingJSON   `json:"parts,omitempty"` // different problems on one line
}

// FindingsJSON is never nil, so that it encodes as a list.
func FindingsJSON(findings []verdict.Merged) []FindingJSON {
	out := make([]FindingJSON, len(findings))
	for i, f := range findings {
		out[i] = findingJSON(f)
	}
	return out
}

func findingJSON(f verdict.Merged) FindingJSON {
	out := FindingJSON{
		ID: f.ID, Severity: f.Severity, File: f.File, Line: f.Line, Problem: f.Problem, Fix: f.Fix, Bucket: f.Bucket,
		Blocking: f.Blocking, Grounded: f.Grounded, Reviewers: f.Reviewers,
	}
	if f.Decision != nil {
		out.Decision = f.Decision.Action
	}
	if c := f.Challenge; c != nil {
		out.Challenge = &ChallengeJSON{c.Ruling, c.Reason, c.Backend}
	}
	if len(f.Parts) > 0 {
		out.Parts = FindingsJSON(f.Apart())
	}
	return out
}

// ReviewerJSON is who answered for a role.
type ReviewerJSON struct {
	Role    string     `json:"role"`
	Backend string     `json:"backend"`
	Family  string     `json:"family"`
	Model   string     `json:"model"`
	Via     record.Via `json:"via"`
	Remarks string     `json:"remarks,omitempty"` // what it wrote beside its rows, where no model restated that
}

// ReviewersJSON names each reviewer once, however many parts it read.
func ReviewersJSON(r record.Round) []ReviewerJSON {
	out := []ReviewerJSON{}
	var remarks []string
	for _, reply := range r.Replies {
		one := ReviewerJSON{Role: reply.Role, Backend: reply.Backend, Family: reply.Family, Model: reply.Model, Via: reply.Via}
		if !slices.Contains(out, one) {
			out, remarks = append(out, one), append(remarks, "")
		}
		remarks[slices.Index(out, one)] += "\n" + verdict.ReadReply(reply).Rest
	}
	for i := range out {
		out[i].Remarks = strings.TrimSpace(remarks[i])
	}
	return out
}

// remarkLines is the start of what a reviewer wrote beside its rows. The record has all of it.
func remarkLines(remarks string) []string {
	const most = 40
	lines := strings.SplitN(remarks, "\n", most+1)
	if len(lines) > most {
		lines[most] = "..."
	}
	return lines
}

// Title is a round's name in a sentence, as in "Task 3, round 2".
func Title(r record.Round, t msg.Translator) string {
	p := phrases(t)
	return p.say(msg.VerdictTitle(r.Number, p.subject(r.Subject)))
}

// Findings lists findings for a terminal, each line ended.
func Findings(findings []verdict.Merged, t msg.Translator) string {
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&b, "  %s\n", strings.ReplaceAll(FindingText(f, t), "\n", "\n     "))
	}
	return b.String()
}

// FindingText describes one finding for a terminal.
func FindingText(f verdict.Merged, t msg.Translator) string {
	p := phrases(t)
	head := f.ID + " " + p.severity(f.Severity)
	switch {
	case f.Blocking:
		head += " " + p.say(msg.VerdictBlocks())
	case f.Bucket == record.Note:
		head += " " + p.say(msg.VerdictIsNote())
	}
	lines := []string{strings.TrimSpace(head + " " + oneLine(f.Place()))}
	if len(f.Parts) == 0 {
		lines = append(lines, p.findingBody(f)...)
	} else {
		for _, part := range f.Apart() {
			lines = append(lines, part.ID+" "+p.severity(part.Severity)+": "+strings.Join(p.findingBody(part), "\n  "))
		}
	}
	if !f.Grounded && f.File != "" {
		lines = append(lines, p.say(msg.VerdictUngrounded()))
	}
	return strings.Join(lines, "\n")
}

func (p phrases) findingBody(f verdict.Merged) []string {
	lines := []string{oneLine(f.Problem)}
	if f.Fix != "" {
		lines = append(lines, p.say(msg.VerdictSmallestFix(oneLine(f.Fix))))
	}
	if f.Challenge != nil {
		lines = append(lines, p.challenge(f.Challenge, oneLine))
	}
	switch {
	case f.Decision == nil && f.Challenge.Is(record.Refuted):
		lines = append(lines, p.say(msg.ChallengeHowToPromote(f.ID)))
	case f.Rejected():
		lines = append(lines, p.rejection(f.Decision, oneLine))
	case f.Decision != nil:
		lines = append(lines, p.say(msg.VerdictAccepted(oneLine(f.Decision.Who))))
	}
	return lines
}

// Console is a round for a terminal: its findings, who reviewed, what went unread and where it is stored.
func Console(r record.Round, v verdict.Verdict, t msg.Translator) string {
	p := phrases(t)
	var lines []string
	if reviewers := ReviewersJSON(r); len(reviewers) > 0 {
		for _, one := range reviewers {
			if one.Remarks != "" && len(v.Findings) > 0 {
				lines = append(lines, p.say(msg.VerdictAlsoWrote(oneLine(one.Role))), "  "+strings.Join(each(remarkLines(one.Remarks), oneLine), "\n  "))
			}
		}
		names := each(reviewers, func(one ReviewerJSON) string {
			return oneLine(fmt.Sprintf("%s (%s)", one.Role, cmp.Or(one.Model, one.Backend)))
		})
		lines = append(lines, p.say(msg.VerdictReviewedBy(strings.Join(names, ", "))), p.independence(r, oneLine))
	}
	if len(r.Unread) > 0 {
		const most = 5
		names := each(r.Unread[:min(most, len(r.Unread))], func(u record.Unread) string { return oneLine(u.File) })
		if len(r.Unread) > most {
			names = append(names, "...")
		}
		lines = append(lines, p.say(msg.VerdictUnread())+": "+strings.Join(names, ", "))
	}
	if r.Dir != "" {
		lines = append(lines, p.say(msg.VerdictRecord(r.Dir)))
	}
	return Findings(v.Findings, t) + strings.Join(lines, "\n")
}
