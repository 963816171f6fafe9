package store

import (
	"fmt"

	"parecer/internal/record"
	"parecer/internal/text/safe"
)

// findingsDigest ties the stored findings to the round's content and replies, so
// that an edit to them shows as an edited reply does. It is part of format 2.
func findingsDigest(round record.Round) string {
	text := fmt.Appendf(nil, "round %q %t\n", round.Fingerprint, round.Unreadable)
	for _, reply := range round.Replies {
		text = fmt.Appendf(text, "reply %q\n", reply.Digest)
	}
	for _, f := range round.Findings {
		// %x, because what %q escapes follows the Unicode version. The texts count as round.toml will hold them.
		text = fmt.Appendf(text, "finding %s %s %x %d %x %x %x %x\n", f.Severity, f.Bucket, safe.UTF8(f.File), f.Line,
			safe.UTF8(f.Problem), safe.UTF8(f.Fix), f.Reviewers, f.Backends)
		for _, p := range f.Problems {
			text = fmt.Appendf(text, "problem %s %s %x %x\n", p.Severity, p.Bucket, safe.UTF8(p.Problem), safe.UTF8(p.Fix))
		}
	}
	for _, challenge := range round.Challenges {
		text = fmt.Appendf(text, "challenge %q\n", challenge.Digest)
		for _, a := range challenge.Answers {
			text = fmt.Appendf(text, "answer %x %x %x %x\n", a.Place, a.Problem, a.Ruling, a.Reason)
		}
	}
	return Digest(text)
}

// isFormat1 reports whether a round is of the first format, which stores the replies and not their findings.
func isFormat1(round record.Round) bool { return round.Format < 2 }

// keepsFindings reports whether a round's findings are those that it was stored with.
func keepsFindings(round record.Round) bool {
	if isFormat1(round) {
		// Otherwise lowering the format would hand the replies to the old parser.
		return round.FindingsDigest == "" && len(round.Findings) == 0 && round.Version == "" && len(round.Steps)+len(round.Challenges) == 0
	}
	if round.Waiver != nil && len(round.Replies) > 0 {
		return false // a waiver is a round of its own: one written into a review would overrule its findings
	}
	return round.FindingsDigest == findingsDigest(round)
}
