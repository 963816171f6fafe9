package render

import (
	"strings"
	"time"

	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Run is one run of a command.
type Run struct {
	Command, Output string
	Code            int
	When            time.Time
	Masked          bool // a secret was taken out of the command or its output
}

// Evidence renders a run as Markdown.
func Evidence(run Run, t msg.Translator) []byte {
	d := &document{say: t}
	d.block("# " + safe.Code(run.Command))
	d.block(d.say(msg.EvidenceRan(run.Code, run.When.UTC().Format(timeLayout))))
	if run.Masked {
		d.block(d.say(msg.EvidenceMasked()))
	}
	// With a NUL, git would take the file for a binary.
	d.fenced("text", strings.ReplaceAll("$ "+run.Command+"\n"+strings.TrimSuffix(run.Output, "\n")+"\n", "\x00", "\ufffd"))
	return d.Bytes()
}
