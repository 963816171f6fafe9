package render

import (
	"cmp"
	"fmt"
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// TraceJSON is the object of "trace --json".
type TraceJSON struct {
	Folder   string      `json:"folder"`
	Criteria []spec.Link `json:"criteria"`
}

// Trace shows each criterion with its tasks and tests, for a terminal.
func Trace(links []spec.Link, t msg.Translator) string {
	var b strings.Builder
	for _, l := range links {
		fmt.Fprintf(&b, "%s %s\n", l.ID, safe.Line(l.Text))
		fmt.Fprintf(&b, "  %s\n", t(msg.TraceTasks(cmp.Or(strings.Join(l.Tasks, ", "), t(msg.TraceNoTask())))))
		fmt.Fprintf(&b, "  %s\n", t(msg.TraceTests(cmp.Or(strings.Join(safe.Names(l.Tests), ", "), t(msg.TraceNoTest())))))
	}
	untested := spec.Untested(links)
	b.WriteString("\n" + t(msg.TraceTotals(len(spec.Unplanned(links)), len(untested), len(links))))
	if len(untested) > 0 {
		b.WriteString("\n" + t(msg.TraceHowToName(untested[0])))
	}
	return b.String()
}
