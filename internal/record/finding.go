package record

import "parecer/internal/finding"

// Finding is what all reviewers said about one place, as it was read when the round was stored.
type Finding struct {
	Severity  finding.Severity `toml:"severity"`
	Bucket    finding.Bucket   `toml:"bucket"`
	File      string           `toml:"file"`
	Line      int              `toml:"line"`
	Problem   string           `toml:"problem"`
	Fix       string           `toml:"fix"`
	Reviewers []string         `toml:"reviewers"`          // role names, sorted
	Backends  []string         `toml:"backends"`           // one for each time that it was raised, sorted
	Problems  []Problem        `toml:"problems,omitempty"` // what Problem joins, where it joins several
}

// Problem is one of the different problems that share a line.
type Problem struct {
	Severity finding.Severity `toml:"severity"`
	Bucket   finding.Bucket   `toml:"bucket"`
	Problem  string           `toml:"problem"`
	Fix      string           `toml:"fix"`
}
