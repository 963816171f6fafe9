package render

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// OpenFindingJSON is a finding with the round that raised it.
type OpenFindingJSON struct {
	FindingJSON
	Round string `json:"round"` // its folder's name
}

// OpenFindingsJSON is never nil, so that it encodes as a list.
func OpenFindingsJSON(findings []verdict.Open) []OpenFindingJSON {
	return each(findings, func(f verdict.Open) OpenFindingJSON { return OpenFindingJSON{findingJSON(f.Merged), f.Round.Name()} })
}

// position is where an editor or a scanner should point. Both need a file and
// a line, so a finding with no file in the project points at its round's verdict.
func position(f verdict.Open) (file string, line int) {
	if !fs.ValidPath(f.File) || strings.Contains(f.File, ":") {
		return path.Join(f.Round.Dir, "verdict.md"), 1
	}
	return f.File, cmp.Or(f.Line, 1)
}

func problemAndFix(f verdict.Open, t msg.Translator) string {
	text := safe.Line(f.Problem)
	if file, _ := position(f); file != f.File && f.File != "" {
		text = safe.Line(f.Place()) + ": " + text
	}
	if f.Fix == "" {
		return text
	}
	return strings.TrimSuffix(text, ".") + ". " + t(msg.VerdictSmallestFix(safe.Line(f.Fix)))
}

// FindingLines gives "file:line: severity: text" for each finding, as compilers
// do. The severity is never translated, since problem matchers read it.
func FindingLines(findings []verdict.Open, t msg.Translator) []string {
	return each(findings, func(f verdict.Open) string {
		file, line := position(f)
		text := problemAndFix(f, t)
		switch {
		case f.Blocking:
			text += " " + t(msg.VerdictBlocks())
		case f.Accepted():
			text += " " + t(msg.FindingsIsAccepted())
		}
		if f.Challenge != nil {
			text += " [" + challenge(f.Challenge, safe.Line, t) + "]"
		}
		return fmt.Sprintf("%s:%d: %s: %s", safe.Name(file), line, f.Severity, text)
	})
}

// Remarks is what a passing push says of the findings that did not stop it; "" when there are none.
func Remarks(findings []verdict.Open, t msg.Translator) string {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f verdict.Open) bool { return f.Blocking })
	if len(findings) == 0 {
		return ""
	}
	slices.SortStableFunc(findings, func(a, b verdict.Open) int { return cmp.Compare(b.Severity, a.Severity) })
	const most = 10
	lines := FindingLines(findings[:min(most, len(findings))], t)
	if len(findings) > most {
		lines = append(lines, t(msg.FindingsMore(len(findings)-most)))
	}
	return t(msg.FindingsRemarks(len(findings))) + "\n  " + strings.Join(lines, "\n  ")
}

// Excerpt is some consecutive lines of a file.
type Excerpt []CodeLine

// CodeLine is one line of an excerpt. The marked one is the line that the excerpt is about.
type CodeLine struct {
	Number int
	Text   string
	Marked bool
}

// Text is the excerpt for a terminal or a prompt.
func (e Excerpt) Text() string {
	return strings.Join(each(e, func(line CodeLine) string {
		mark := " "
		if line.Marked {
			mark = ">"
		}
		return fmt.Sprintf("%s %4d | %s", mark, line.Number, line.Text)
	}), "\n")
}
