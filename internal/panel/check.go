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

// Check holds a round to the reviewers and texts of its own base.
func Check(base fs.FS, round record.Round) ([]Lack, error) {
	checker, err := CheckerOf(base)
	if err != nil {
		return nil, err
	}
	return checker.Check(round)
}

// Checker checks any number of rounds against one base, whose files it reads once.
type Checker struct {
	settled *side
	digests map[string]string // by reviewer; "" where the base has no text
}

// CheckerOf reads a base's settings.
func CheckerOf(base fs.FS) (*Checker, error) {
	settled, err := baseSide(base)
	return &Checker{settled, map[string]string{}}, err
}

// Check names the reviewers that a round did not hear. Format 1 does not record
// the texts, and a waiver or a round with nothing to send has no reviewers.
func (c *Checker) Check(round record.Round) ([]Lack, error) {
	if !round.StoresFindings() || round.Waiver != nil || round.NoCall {
		return nil, nil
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
	c.digests[name] = ""
	if found {
		c.digests[name] = Digest(text.Body)
	}
	return c.digests[name], nil
}
