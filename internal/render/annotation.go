package render

import (
	"strconv"
	"strings"
)

// Level is how GitHub shows an annotation.
type Level string

// The levels.
const (
	Error   Level = "error"
	Warning Level = "warning"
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
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	properties := "title=parecer"
	if a.File != "" {
		properties += ",file=" + strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(a.File))
	}
	if a.Line > 0 {
		properties += ",line=" + strconv.Itoa(a.Line)
	}
	return "::" + string(a.Level) + " " + properties + "::" + data.Replace(a.Text) + "\n"
}
