package review

import (
	"slices"
	"strings"

	"parecer/internal/review/panel"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

const (
	cutMark = "\n[the rest was cut to fit]"
	// minChunk is the least room that is worth giving to a diff or a section, in bytes.
	minChunk = 512
)

// Question is what one reviewer is asked, worded for each back end that may answer.
type Question struct {
	Reviewer panel.Reviewer
	routes   []route // in the order in which they are tried
}

// route is a back end, and the context cut to its budget.
type route struct {
	candidate
	layout *layout // nil when the back end is not installed
}

// fit is what a layout depends on.
type fit struct {
	budget    int
	seesFiles bool
	asJSON    bool
}

// Compose words each reviewer's question. It refuses a round that could not be
// finished, or that would cost too much, and has no effects.
func Compose(b Brief, run TestRun) ([]Question, error) {
	if err := b.checkSeats(); err != nil {
		return nil, err
	}
	layouts := map[fit]*layout{}
	var questions []Question
	for _, s := range b.seats {
		q := Question{Reviewer: s.reviewer}
		for _, c := range s.backends {
			f := fit{c.MaxInput, c.seesFiles, c.EnforcesSchema()}
			if c.installed && layouts[f] == nil {
				layouts[f] = b.lay(run, f)
			}
			q.routes = append(q.routes, route{c, layouts[f]})
		}
		questions = append(questions, q)
	}
	return questions, b.checkCost(questions)
}

// checkCost refuses a change that no back end of some reviewer can take in few enough parts.
func (b Brief) checkCost(questions []Question) error {
	parts, calls := 0, 0
	for _, q := range questions {
		fewest := 0
		for _, r := range q.routes {
			if r.installed && len(r.layout.chunks) > 0 && (fewest == 0 || len(r.layout.chunks) < fewest) {
				fewest = len(r.layout.chunks)
			}
		}
		parts, calls = max(parts, fewest), calls+fewest
	}
	switch {
	case parts > MaxParts, parts > 1 && b.onlyGenerated:
		return b.tooLarge(msg.ReviewTooManyParts(MaxParts, parts), b.patchSizes())
	case parts > b.maxParts:
		return msg.Blocked(msg.ReviewTooDear(calls, b.command, parts))
	}
	return nil
}

// layout is the context cut to fit one prompt budget.
type layout struct {
	wording
	sections []section
	cut      []string // the sections that were shortened or left out
	chunks   []string // the diff, in parts; none when the budget is too small for any
}

func (b Brief) patchSize() int {
	size := 0
	for _, file := range b.files {
		size += file.Size()
	}
	return size
}

// lay fits the context into a budget. The diff is never cut: it is split, and
// the other sections give way where they would take more than half the room.
func (b Brief) lay(run TestRun, f fit) *layout {
	l := &layout{wording: wording{kind: b.kind(), language: b.Config.Language, seesFiles: f.seesFiles, asJSON: f.asJSON}}
	var offered []section
	for _, s := range slices.Concat(b.context, run.sections()) {
		if !s.topic.isExtra() || !f.seesFiles {
			offered = append(offered, s)
		}
	}
	// One layout serves every reviewer, so that their prompts start alike.
	frame := 0
	for _, s := range b.seats {
		frame = max(frame, l.frameSize(s.reviewer))
	}
	room, size := f.budget-frame, b.patchSize()
	room -= l.fill(offered, max(room/2, room-size), room-size)
	if room < min(size, minChunk) {
		return l
	}
	if room < size {
		// Rounded, so that a slightly longer test output gives the same parts, whose replies are kept.
		room -= room % minChunk
	}
	l.chunks = diff.Split(b.files, room)
	for i := range min(len(l.chunks), MaxParts) {
		l.chunks[i], _ = secret.Mask(l.chunks[i])
	}
	return l
}

// fill takes sections in order of worth, and says how much room it used. Once one
// is cut, all that are worth less are left out. An extra goes whole or not at
// all, and only into what is spare beside the whole diff.
func (l *layout) fill(offered []section, room, spare int) (used int) {
	order := make([]int, len(offered))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return int(offered[a].topic - offered[b].topic) })
	lacksFile := false
	for _, i := range order {
		s := &offered[i]
		size := fenceSize(s.name) + len(s.text)
		switch {
		case s.topic.isExtra() && (len(l.cut) > 0 || used+size > spare || s.topic == theRequirements && lacksFile):
			s.text, lacksFile = "", true
		case s.topic.isExtra() || len(l.cut) == 0 && used+size <= room:
			used += size
		default:
			s.text = cutTo(s.text, room-used-fenceSize(s.name))
			l.cut = append(l.cut, s.name)
			if s.text != "" {
				used += fenceSize(s.name) + len(s.text)
			}
			room = 0
		}
	}
	l.sections = slices.DeleteFunc(offered, func(s section) bool { return s.text == "" })
	return used
}

// cutTo shortens a text that does not fit. Where too little of it would be left, nothing is.
func cutTo(text string, room int) string {
	if room < minChunk {
		return ""
	}
	return strings.ToValidUTF8(text[:room-len(cutMark)], "") + cutMark
}
