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

// Checker checks rounds against bases that have one .agents/ folder, whose files it reads once.
type Checker struct {
	settled *side
	digests map[string]string // by reviewer
}

// Check names the reviewers that a round did not hear. An old round does not
// record the texts, and a waiver or a round with nothing to send has no reviewers.
func (c *Checker) Check(base fs.FS, round record.Round) ([]Lack, error) {
	if round.TextsUnknown || round.Waiver != nil || round.NoCall {
		return nil, nil
	}
	if c.digests == nil {
		settled, err := baseSide(base)
		if err != nil {
			return nil, err
		}
		c.settled, c.digests = settled, map[string]string{}
	}
	if c.settled != nil {
		c.settled.files = base
	}
	// A reviewer that the branch adds has the base's text too, where the base has one.
	names := c.settled.sitting(ChangeOf(round))
	for _, reply := range round.Replies {
		names = append(names, reply.Role)
	}
	var lacks []Lack
	for _, name := range distinct(names) {
		digest, err := c.digest(name)
		if err != nil {
			return nil, err
		}
		sat := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name })
		asWritten := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name && r.TextDigest == digest })
		if digest != "" && !asWritten {
			lacks = append(lacks, Lack{Role: name, Missing: !sat})
		}
	}
	return lacks, nil
}

func (c *Checker) digest(name string) (string, error) {
	if digest, known := c.digests[name]; known {
		return digest, nil
	}
	text, found, err := c.settled.text(name)
	if err != nil {
		return "", err
	}
	digest := ""
	if found {
		digest = Digest(text.Body)
	}
	// A link may lead out of .agents/, where the next base can differ.
	if found && text.Target == text.Path {
		c.digests[name] = digest
	}
	return digest, nil
}
