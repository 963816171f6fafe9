package prompt

import (
	"fmt"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/review/panel"
	"parecer/internal/review/reply"
	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

// around is how many lines the challenger is shown on each side of a finding.
const around = 30

// Challenge is all that the challenger's prompt is made of.
type Challenge struct {
	Challenger panel.Reviewer
	Language   config.Language
	Findings   []Disputed // the weightiest first

	Diff     []diff.File
	Sections []Section // the reviewers'; only the task and the spec are sent
	Related  Related
}

// Disputed is a finding to be checked.
type Disputed struct {
	ID    string
	Text  string // its severity, place and problem
	File  string
	Line  int
	Lines []string // all of the file, masked
}

// Fit words the prompt for a model. shorter leaves out what can give way to look-ups. shown is how many of the findings fit.
func (c Challenge) Fit(model Model) (whole, shorter string, shown int) {
	instructions := c.instructions(model)
	room := model.Budget - model.LookUpOffer - len(Join(OnData, instructions))
	blocks := []string{OnData}
	add := func(name, text string) bool {
		block := Fence(name, text)
		switch {
		case text == "" || slices.Contains(blocks, block):
		case len(block)+len(between) > room:
			return false
		default:
			blocks, room = append(blocks, block), room-len(block)-len(between)
		}
		return true
	}
	for _, f := range c.Findings {
		if !add("finding "+f.ID, "id "+f.ID+": "+f.Text) {
			break
		}
		shown++
		add(f.File+", after the change", f.excerpt())
	}
	addDiff := func(disputed bool) {
		for _, file := range c.Diff {
			if disputed == slices.ContainsFunc(c.Findings, func(f Disputed) bool { return f.File == file.Path }) && file.Size() < room {
				text, _ := secret.Mask(file.String())
				add("the diff", text)
			}
		}
	}
	addDiff(true)
	for _, s := range c.Sections {
		if s.Topic == Task || s.Topic == Spec {
			add(s.Name, s.Text)
		}
	}
	shorter = Join(append(slices.Clone(blocks), instructions)...)
	addDiff(false)
	if !model.SeesFiles && room >= minRoom {
		for _, s := range c.Related(c.Diff, min(room, MaxRelated)) {
			add(s.Name, s.Text)
		}
	}
	return Join(append(blocks, instructions)...), shorter, shown
}

func (c Challenge) instructions(model Model) string {
	means := onNoTools
	switch {
	case model.SeesFiles:
		means = onTools
	case model.LookUpOffer > 0:
		means = onLookUps
	}
	form := reply.AsAnswers
	if c.Language == config.Portuguese {
		form += "\nWrite each reason in Brazilian Portuguese."
	}
	return strings.Join([]string{`You are the "` + c.Challenger.Name + `".`, c.Challenger.Text, means, "# Your reply", form}, between)
}

// excerpt is the numbered lines around the finding.
func (f Disputed) excerpt() string {
	var text strings.Builder
	for number := max(1, f.Line-around); number <= min(len(f.Lines), f.Line+around); number++ {
		fmt.Fprintf(&text, "%d %s\n", number, f.Lines[number-1])
	}
	return text.String()
}
