package render

import (
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// Defence is what a story's author has to be able to explain.
type Defence struct {
	Pull
	Folder, Title string
	Criteria      []spec.Link
	Patch         string
}

// Markdown is the text from which the tutor prepares its questions. It must be complete, since the tutor can run nothing.
func (m Defence) Markdown(t msg.Translator) []byte {
	d := &document{say: t}
	d.block("# " + safe.Markdown(m.Title))
	d.block(d.say(msg.DefenceFolder(safe.Code(m.Folder))))
	d.list(d.say(msg.DefenceCriteria()), each(m.Criteria, func(l spec.Link) string {
		item := "**" + l.ID + "** " + safe.Markdown(l.Text)
		if len(l.Tasks) > 0 {
			item += "\n  - " + d.say(msg.TraceTasks(strings.Join(l.Tasks, ", ")))
		}
		if len(l.Tests) > 0 {
			item += "\n  - " + d.say(msg.TraceTests(codeList(l.Tests)))
		}
		return item
	}))
	d.review(m.Pull)
	d.block("## " + d.say(msg.DefenceDiff()))
	if m.Patch == "" {
		d.block(d.say(msg.DefenceNoDiff()))
	} else {
		d.fenced("diff", safe.Terminal(m.Patch))
	}
	return d.Bytes()
}
