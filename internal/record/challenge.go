package record

// Challenger is the role that tries to refute a round's new blocking findings.
const Challenger = "challenger"

// Challenge is one call to the challenger: its reply, and what was read from that when the round was stored.
type Challenge struct {
	Reply
	Answers []Answer `toml:"answers,omitempty"`
}

// Ruling is what the challenger made of a finding.
type Ruling string

// The rulings.
const (
	Confirmed Ruling = "confirmed"
	Refuted   Ruling = "refuted" // the finding does not block
	Unsure    Ruling = "unsure"
)

// Answer is the challenger's word on one finding, or on one part of it. The place and the problem say which.
type Answer struct {
	Place   string `toml:"place"`
	Problem string `toml:"problem"`
	Ruling  Ruling `toml:"answer"`
	Reason  string `toml:"reason"`
	File    string `toml:"file,omitempty"`
	Quote   string `toml:"quote,omitempty"`
	// BadQuote marks a refutation that counts only as Unsure, because File does not have Quote exactly once.
	BadQuote bool `toml:"bad_quote,omitempty"`
}

// AllReplies lists the reviewers' replies and then the challenger's, for a caller that changes them in place.
func (r *Round) AllReplies() []*Reply {
	var all []*Reply
	for i := range r.Replies {
		all = append(all, &r.Replies[i])
	}
	for i := range r.Challenges {
		all = append(all, &r.Challenges[i].Reply)
	}
	return all
}
