package panel

import (
	"io/fs"
	"slices"

	"parecer/internal/record"
)

// Lack is a reviewer that the base asks for, and that a round did not ask with the base's text.
type Lack struct {
	Role    string
	Missing bool // it was not asked at all; otherwise it was asked with another text
}

// Checker checks rounds against bases that have one .agents/ folder, whose files it reads once.
type Checker struct {
	ofBase  *version
	digests map[string]string // by reviewer
}

// Check lists the reviewers that a round lacks. An old round does not
// record the texts, and a waiver or a round with nothing to send has no reviewers.
func (c *Checker) Check(base fs.FS, round record.Round) ([]Lack, error) {
	if round.TextsUnknown || round.Waiver != nil || round.NoCall {
		return nil, nil
	}
	if c.digests == nil {
		ofBase, err := baseVersion(base)
		if err != nil {
			return nil, err
		}
		c.ofBase, c.digests = ofBase, map[string]string{}
	}
	if c.ofBase != nil {
		c.ofBase.files = base
	}
	// A reviewer that the branch adds has the base's text too, where the base has one.
	names := c.ofBase.reviewerNames(ChangeOf(round))
	for _, reply := range round.Replies {
		names = append(names, reply.Role)
	}
	var lacks []Lack
	for _, name := range distinct(names) {
		digest, err := c.digest(name)
		if err != nil {
			return nil, err
		}
		asked := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name })
		asWritten := slices.ContainsFunc(round.Replies, func(r record.Reply) bool { return r.Role == name && r.TextDigest == digest })
		if digest != "" && !asWritten {
			lacks = append(lacks, Lack{Role: name, Missing: !asked})
		}
	}
	return lacks, nil
}

func (c *Checker) digest(name string) (string, error) {
	if digest, known := c.digests[name]; known {
		return digest, nil
	}
	text, found, err := c.ofBase.text(name)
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
