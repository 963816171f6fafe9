package render

import (
	"strconv"

	"parecer/internal/text/safe"
)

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

// String is the workflow command, with its line end. No text in it can start another.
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
