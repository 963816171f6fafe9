package render

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// findingKeys gives each finding a key by which a forge knows it again in the next run. So a key holds no line number.
// Findings that are alike in all else are numbered, since a forge shows only one for each key.
func findingKeys(findings []verdict.Open) []string {
	seen := map[string]int{}
	return each(findings, func(f verdict.Open) string {
		key := fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.File+"\x00"+f.Seen.Line+"\x00"+f.Problem)))
		seen[key]++
		return fmt.Sprintf("%s:%d", key, seen[key])
	})
}

// byWeight picks a format's word for a finding that blocks, for another that is more than Low, or for the rest.
func byWeight[T any](f verdict.Open, blocking, serious, minor T) T {
	switch {
	case f.Blocking:
		return blocking
	case f.Severity > record.Low:
		return serious
	}
	return minor
}

// inPullRequest gives a finding a place that the pull request has. A finding that names no real place goes to the top of the
// first reviewed file, since its round's verdict.md may be on another branch.
func inPullRequest(f verdict.Open) verdict.Open {
	if file, _ := position(f); file == f.File && f.Grounded || len(f.Round.Files) == 0 {
		return f
	}
	if f.File != "" {
		f.Problem = f.Place() + ": " + f.Problem
	}
	if !slices.Contains(f.Round.Files, f.File) {
		f.File = f.Round.Files[0]
	}
	f.Line = 1
	return f
}

// Diagnostics is reviewdog's diagnostic format, rdjson.
type Diagnostics struct {
	Source struct {
		Name string `json:"name"`
	} `json:"source"`
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
	Message  string `json:"message"`
	Severity string `json:"severity"`
	Location struct {
		Path  string `json:"path"`
		Range struct {
			Start struct {
				Line int `json:"line"`
			} `json:"start"`
		} `json:"range"`
	} `json:"location"`
}

// RDJSON describes findings for reviewdog, which posts each message on a pull request as Markdown.
func RDJSON(findings []verdict.Open, t msg.Translator) Diagnostics {
	var out Diagnostics
	out.Source.Name = "parecer"
	out.Diagnostics = each(findings, func(f verdict.Open) diagnostic {
		f = inPullRequest(f)
		d := diagnostic{Message: Severity(f.Severity, t) + ": " + safe.Markdown(problemAndFix(f, t)), Severity: byWeight(f, "ERROR", "WARNING", "INFO")}
		d.Location.Path, d.Location.Range.Start.Line = position(f)
		return d
	})
	return out
}

// QualityIssue is one entry of GitLab's Code Quality report.
type QualityIssue struct {
	Description string `json:"description"`
	Check       string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// CodeQuality describes findings for GitLab.
func CodeQuality(findings []verdict.Open, t msg.Translator) []QualityIssue {
	severities := map[record.Severity]string{record.Low: "info", record.Medium: "minor", record.High: "major", record.Critical: "critical"}
	issues := []QualityIssue{}
	for i, key := range findingKeys(findings) {
		f := inPullRequest(findings[i])
		issue := QualityIssue{Description: problemAndFix(f, t), Check: ruleID(f.Severity), Fingerprint: key, Severity: severities[f.Severity]}
		issue.Location.Path, issue.Location.Lines.Begin = position(f)
		issues = append(issues, issue)
	}
	return issues
}

// FindingAnnotation puts a finding on its line. One that names no file of the project goes on the job alone.
func FindingAnnotation(f verdict.Open, t msg.Translator) Annotation {
	note := Annotation{Level: byWeight(f, Error, Warning, Notice), Text: FindingText(f.Merged, t)}
	if file, line := position(f); file == f.File {
		note.File, note.Line = file, line
	}
	return note
}

// Level is how GitHub shows an annotation.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Notice  Level = "notice"
)

// Annotation is a remark on a pull request.
type Annotation struct {
	Level Level
	File  string
	Line  int
	Text  string
}

// String is the workflow command for GitHub Actions, with its line end. No text in it can start another command.
func (a Annotation) String() string {
	properties := "title=parecer"
	if a.File != "" {
		properties += ",file=" + safe.AnnotationProperty(a.File)
	}
	if a.Line > 0 {
		properties += ",line=" + strconv.Itoa(a.Line)
	}
	return "::" + string(a.Level) + " " + properties + "::" + safe.Annotation(a.Text) + "\n"
}
