package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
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
func FindingsJSON(findings []verdict.Merged) []FindingJSON { return each(findings, findingJSON) }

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
	Remarks string     `json:"remarks,omitempty"` // what it wrote besides its findings, unless a model restated its reply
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

// remarkLines is the start of what a reviewer wrote besides its findings. The record has all of it.
func remarkLines(remarks string) []string {
	const most = 40
	lines := strings.SplitN(remarks, "\n", most+1)
	if len(lines) > most {
		lines[most] = "..."
	}
	return lines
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
	head := f.ID + " " + Severity(f.Severity, t)
	switch {
	case f.Blocking:
		head += " " + t(msg.VerdictBlocks())
	case f.Bucket == record.Note:
		head += " " + t(msg.VerdictIsNote())
	}
	lines := []string{strings.TrimSpace(head + " " + safe.Line(f.Place()))}
	if len(f.Parts) == 0 {
		lines = append(lines, findingBody(f, t)...)
	} else {
		for _, part := range f.Apart() {
			lines = append(lines, part.ID+" "+Severity(part.Severity, t)+": "+strings.Join(findingBody(part, t), "\n  "))
		}
	}
	if !f.Grounded && f.File != "" {
		lines = append(lines, t(msg.VerdictUngrounded()))
	}
	return strings.Join(lines, "\n")
}

func findingBody(f verdict.Merged, t msg.Translator) []string {
	lines := []string{safe.Line(f.Problem)}
	if f.Fix != "" {
		lines = append(lines, t(msg.VerdictSmallestFix(safe.Line(f.Fix))))
	}
	if f.Challenge != nil {
		lines = append(lines, challenge(f.Challenge, safe.Line, t))
	}
	switch {
	case f.Decision == nil && f.Challenge.Is(record.Refuted):
		lines = append(lines, t(msg.ChallengeHowToPromote(f.ID)))
	case f.Rejected():
		lines = append(lines, rejection(f.Decision, safe.Line, t))
	case f.Decision != nil:
		lines = append(lines, t(msg.VerdictAccepted(safe.Line(f.Decision.Who))))
	}
	return lines
}

// Console is a round for a terminal: its findings, who reviewed, what went unread and where it is stored.
func Console(r record.Round, v verdict.Verdict, t msg.Translator) string {
	var lines []string
	if reviewers := ReviewersJSON(r); len(reviewers) > 0 {
		for _, one := range reviewers {
			if one.Remarks != "" && len(v.Findings) > 0 {
				lines = append(lines, t(msg.VerdictAlsoWrote(safe.Line(one.Role))), "  "+strings.Join(each(remarkLines(one.Remarks), safe.Line), "\n  "))
			}
		}
		names := each(reviewers, func(one ReviewerJSON) string {
			return safe.Line(fmt.Sprintf("%s (%s)", one.Role, cmp.Or(one.Model, one.Backend)))
		})
		lines = append(lines, t(msg.VerdictReviewedBy(strings.Join(names, ", "))), independence(r, safe.Line, t))
	}
	if len(r.Unread) > 0 {
		const most = 5
		names := each(r.Unread[:min(most, len(r.Unread))], func(u record.Unread) string { return safe.Line(u.File) })
		if len(r.Unread) > most {
			names = append(names, "...")
		}
		lines = append(lines, t(msg.VerdictUnread())+": "+strings.Join(names, ", "))
	}
	if r.Dir != "" {
		lines = append(lines, t(msg.VerdictRecord(r.Dir)))
	}
	return Findings(v.Findings, t) + strings.Join(lines, "\n")
}

// ChallengeJSON is the challenger's answer to a finding.
type ChallengeJSON struct {
	Answer  record.Ruling `json:"answer"`
	Reason  string        `json:"reason"`
	Backend string        `json:"backend"`
}

// challenge words the challenger's answer. show makes the model's words safe for the output.
func challenge(c *verdict.Challenge, show func(string) string, t msg.Translator) string {
	if c == nil {
		return ""
	}
	sentence := msg.ChallengeUnsure
	switch {
	case c.BadQuote:
		sentence = msg.ChallengeBadQuote
	case c.Ruling == record.Confirmed:
		sentence = msg.ChallengeConfirmed
	case c.Ruling == record.Refuted:
		sentence = msg.ChallengeRefuted
	}
	return t(sentence(show(c.Backend), show(c.Reason)))
}

// rejection says who rejected a finding and why. If the rejection is remembered from work that has been merged, it also says
// from which.
func rejection(d *record.Decision, show func(string) string, t msg.Translator) string {
	if d.Remembered {
		return t(msg.ChallengeRemembered(show(d.Reason), show(d.From), show(d.Who)))
	}
	return t(msg.VerdictRejected(show(d.Reason), show(d.Who)))
}
