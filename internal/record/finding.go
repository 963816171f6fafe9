package record

// Finding is what all reviewers said about one place, as it was read when the round was stored.
type Finding struct {
	Severity  Severity  `toml:"severity"`
	Bucket    Bucket    `toml:"bucket"`
	File      string    `toml:"file"`
	Line      int       `toml:"line"`
	Problem   string    `toml:"problem"`
	Fix       string    `toml:"fix"`
	Reviewers []string  `toml:"reviewers"`          // role names, sorted
	Backends  []string  `toml:"backends"`           // one for each time that it was raised, sorted
	Problems  []Problem `toml:"problems,omitempty"` // what Problem joins, where it joins several
	Seen      Seen      `toml:"seen,omitempty"`

	// Undivided is set by the store for an old round's finding, whose problems can be decided only together.
	Undivided bool `toml:"-"`
}

// Seen is the code that a finding is about, so that any clone can tell whether it has changed since. The gate does not read it.
type Seen struct {
	Blob string `toml:"blob"`           // git's id of the file
	Line string `toml:"line,omitempty"` // the line's digest
}

// Problem is one of the different problems that share a line.
type Problem struct {
	Severity Severity `toml:"severity"`
	Bucket   Bucket   `toml:"bucket"`
	Problem  string   `toml:"problem"`
	Fix      string   `toml:"fix"`

	// Who raised this problem. In an older round these are empty, and the finding's stand for them.
	Reviewers []string `toml:"reviewers,omitempty"`
	Backends  []string `toml:"backends,omitempty"`
}

// Program stands among a finding's reviewers where parecer raised the finding itself.
const Program = "parecer"

// ByProgram reports whether parecer raised the finding from a fact, such as a failed test, with no model's opinion in it.
func (f Finding) ByProgram() bool {
	return len(f.Backends) == 0 && len(f.Reviewers) == 1 && f.Reviewers[0] == Program
}
