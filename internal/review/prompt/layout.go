package prompt

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

const (
	cutMark = "\n[the rest was cut to fit]"
	// minRoom is the least room that is worth giving to a diff or a section, in bytes.
	minRoom = 512
	// MaxRelated is the most room that related code is given. Models do worse with much more that they did not ask for.
	MaxRelated = 32 << 10
)

// Model is what a layout needs to know of a back end.
type Model struct {
	Budget    int  // of one prompt, in bytes
	SeesFiles bool // it can open the reviewed files by itself
	AsJSON    bool // it can be held to a schema
	// LookUpOffer is the room for telling it how to ask for more code, or 0 where it may not ask.
	LookUpOffer int
}

// Layout is the material, cut to fit one model's budget.
type Layout struct {
	Parts []diff.Part // the diff; there are none when the budget is too small for any
	Cut   []string    // the names of the sections that were shortened or left out

	material Material
	model    Model
	sections []Section
	related  []func() string // for each part, fenced and ready to stand after it
}

// Fit lays the material out for a model. The diff is never cut. It is split into
// parts, and the sections give way where they would take more than half the room.
func (m Material) Fit(model Model) *Layout {
	l := &Layout{material: m, model: model}
	// One layout serves every reviewer, so that their prompts start alike and a service can cache that start.
	room, diffSize := model.Budget, 0
	for _, r := range m.Reviewers {
		room = min(room, model.Budget-l.instructionsSize(r))
	}
	for _, file := range m.Diff {
		diffSize += file.Size()
	}
	spare := room - diffSize
	forRelated := 0
	if !model.SeesFiles && m.Related != nil {
		forRelated = m.roomForRelated(spare - model.LookUpOffer)
	}
	room -= l.fill(max(room/2, spare), spare, forRelated)
	if room < min(diffSize, minRoom) {
		return l
	}
	if room < diffSize {
		// The room is rounded, so that a slightly longer test output gives the same parts, whose replies are kept.
		room -= room % minRoom
	}
	l.Parts = diff.Split(m.Diff, room)
	for i := range l.Parts {
		part := &l.Parts[i]
		part.Text, _ = secret.Mask(part.Text)
		if len(l.Parts) > 1 && !model.SeesFiles && m.Related != nil {
			// Every part costs a request, so none is added for related code. It gets the room that its part leaves.
			forRelated = min(room-len(part.Text)-model.LookUpOffer, MaxRelated)
		}
		l.related = append(l.related, m.relatedTo(part.Files, forRelated))
	}
	return l
}

// relatedTo searches for the related code when it is first asked for, since a back end that is only a fallback may never need it.
func (m Material) relatedTo(change []diff.File, room int) func() string {
	return sync.OnceValue(func() (text string) {
		if room < minRoom {
			return ""
		}
		for _, s := range m.Related(change, room) {
			text += between + Fence(s.Name, s.Text)
		}
		return text
	})
}

// roomForRelated is the share of related code in what is spare beside the whole diff. It is worth less than the
// project's rules and pages, and more than the last three topics, which keep up to a quarter of what is left.
func (m Material) roomForRelated(spare int) int {
	lesser := 0
	for _, s := range m.Sections {
		if s.Topic < Messages {
			spare -= s.size()
		} else {
			lesser += s.size()
		}
	}
	if room := min(spare-min(lesser, spare/4), MaxRelated); room >= minRoom {
		return room
	}
	return 0
}

// fill takes the sections in order of worth, and says how much room they use. Once one is cut, all that are worth less are left out.
func (l *Layout) fill(room, spare, forRelated int) (used int) {
	sections := slices.Clone(l.material.Sections)
	if forRelated > 0 {
		room = spare - forRelated - l.model.LookUpOffer // the diff stays in one part
	}
	byWorth := make([]*Section, len(sections))
	for i := range sections {
		byWorth[i] = &sections[i]
	}
	slices.SortStableFunc(byWorth, func(a, b *Section) int { return cmp.Compare(a.Topic, b.Topic) })
	for _, s := range byWorth {
		switch {
		case s.Topic == Requirements && (l.model.SeesFiles || len(l.Cut) > 0 || used+s.size() > min(room, spare)):
			s.Text = ""
		case len(l.Cut) > 0:
			s.Text, l.Cut = "", append(l.Cut, s.Name)
		case used+s.size() > room:
			s.Text, l.Cut = cutTo(s.Text, room-used-FenceSize(s.Name)), append(l.Cut, s.Name)
		}
		if s.Text != "" {
			used += s.size()
		}
	}
	l.sections = slices.DeleteFunc(sections, func(s Section) bool { return s.Text == "" })
	return used
}

// cutTo shortens a text that does not fit. Where too little of it would be left, nothing is.
func cutTo(text string, room int) string {
	if room < minRoom {
		return ""
	}
	return strings.ToValidUTF8(text[:room-len(cutMark)], "") + cutMark
}

// WithoutRelated takes the related code out of a part's prompt, to make room for what the model has asked to read.
func (l *Layout) WithoutRelated(prompt string, part int) string {
	return strings.Replace(prompt, l.related[part](), "", 1)
}
