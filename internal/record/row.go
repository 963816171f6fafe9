package record

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Severity orders findings; a greater value is worse.
type Severity int

// The severities, mildest first.
const (
	Low Severity = iota + 1
	Medium
	High
	Critical

	// Never is no finding's severity. It is for gate.block_on, where it means that no finding blocks.
	Never
)

var severityNames = []string{"", "low", "medium", "high", "critical", "never"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText gives the lower-case name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a name in any letter case.
func (s *Severity) UnmarshalText(text []byte) error {
	i := slices.Index(severityNames, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 1 {
		return fmt.Errorf("%q is not one of low, medium, high, critical, never", text)
	}
	*s = Severity(i)
	return nil
}

// Bucket says whether a finding is to be fixed or only recorded.
type Bucket string

// The two buckets.
const (
	Fix  Bucket = "fix"
	Note Bucket = "note"
)

// Row is one finding as one reviewer stated it: a line of a reply, or an entry of its JSON.
type Row struct {
	Severity Severity
	Bucket   Bucket
	File     string // slash path from the root; empty when the reviewer named none
	Line     int    // 0 when the reviewer named none
	Problem  string
	Fix      string
}

// Place is "file:line", or the file alone when there is no line.
func (f Row) Place() string {
	if f.Line == 0 {
		return f.File
	}
	return f.File + ":" + strconv.Itoa(f.Line)
}
