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

// Markdown is the material from which the tutor, who can run nothing, prepares its questions.
func (m Defence) Markdown(t msg.Translator) []byte {
	d := &document{phrases: phrases(t)}
	d.block("# " + escape(m.Title))
	d.block(d.say(msg.DefenceFolder(code(m.Folder))))
	d.list(d.say(msg.DefenceCriteria()), each(m.Criteria, func(l spec.Link) string {
		item := "**" + l.ID + "** " + escape(l.Text)
		if len(l.Tasks) > 0 {
			item += "\n  - " + d.say(msg.TraceTasks(strings.Join(l.Tasks, ", ")))
		}
		if len(l.Tests) > 0 {
			item += "\n  - " + d.say(msg.TraceTests(strings.Join(each(l.Tests, code), ", ")))
		}
		return item
	}))
	d.block("## " + d.say(msg.PrTitle()))
	d.block(d.summary(m.Pull))
	d.history(m.Pull, "### ")
	d.block("## " + d.say(msg.DefenceDiff()))
	if m.Patch == "" {
		d.block(d.say(msg.DefenceNoDiff()))
		return d.Bytes()
	}
	// Every line of a hunk starts with a sign or a space, but may still hold a fence.
	fence := "```"
	for strings.Contains(m.Patch, fence) {
		fence += fence
	}
	d.block(fence + "diff\n" + safe.Terminal(m.Patch) + fence)
	return d.Bytes()
}
