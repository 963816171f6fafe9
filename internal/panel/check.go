package panel

import (
	"io/fs"
	"slices"

	"parecer/internal/record"
)

// Lack is a reviewer of the base that a round did not hear.
type Lack struct {
	Role    string
	Missing bool // it did not sit at all; otherwise it sat with another text
}

// Check holds a round to the reviewers and texts of its own base. Format 1 does
// not record the texts, and a waiver or a round with nothing to send has no reviewers.
func Check(base fs.FS, round record.Round) ([]Lack, error) {
	if !round.StoresFindings() || round.Waiver != nil || round.NoCall {
		return nil, nil
	}
	settled, err := baseSide(base)
	if err != nil {
		return nil, err
	}
	// A reviewer that the branch adds has the base's text too, where the base has one.
	names := settled.sitting(ChangeOf(round))
	for _, reply := range round.Replies {
		names = append(names, reply.Role)
	}
	var lacks []Lack
	for _, name := range distinct(names) {
		text, found, err := settled.text(name)
		if err != nil {
			return nil, err
		}
		sat := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name })
		asWritten := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name && r.TextDigest == Digest(text.Body) })
		if found && !asWritten {
			lacks = append(lacks, Lack{Role: name, Missing: !sat})
		}
	}
	return lacks, nil
}
