package render

import (
	"strings"
	"time"

	"parecer/internal/text/msg"
)

// Run is one run of a command.
type Run struct {
	Command, Output string
	Code            int
	When            time.Time
	Masked          bool
}

// Evidence renders a run as Markdown. The fence is longer than any in the output, which so stays text.
func Evidence(run Run, t msg.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("# " + code(run.Command))
	d.block(d.say(msg.EvidenceRan(run.Code, run.When.UTC().Format("2006-01-02 15:04 UTC"))))
	if run.Masked {
		d.block(d.say(msg.EvidenceMasked()))
	}
	// With a NUL, git would take the file for a binary.
	text := strings.ReplaceAll("$ "+run.Command+"\n"+strings.TrimSuffix(run.Output, "\n"), "\x00", "\ufffd")
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	d.block(fence + "text\n" + text + "\n" + fence)
	return d.Bytes()
}
