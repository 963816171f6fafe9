package review

import (
	"slices"

	"parecer/internal/review/lookup"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/text/msg"
)

// Question is what one reviewer is asked, worded for each back end that may answer.
type Question struct {
	Reviewer panel.Reviewer
	routes   []route // in the order in which they are tried
}

// route is a back end, and the context cut to its budget.
type route struct {
	candidate
	layout  *prompt.Layout // nil when the back end is not installed
	lookUps int            // the most further requests, for all the parts together
}

// Compose words each reviewer's question. It refuses a round that could not be
// finished, or that would cost too much, and has no effects.
func Compose(b Brief, run TestRun) ([]Question, error) {
	if err := b.checkPanel(); err != nil {
		return nil, err
	}
	material, layouts := b.material(run), map[prompt.Model]*prompt.Layout{}
	var questions []Question
	for _, m := range b.panel {
		q := Question{Reviewer: m.reviewer}
		for _, c := range m.backends {
			model := prompt.Model{Budget: c.MaxInput, SeesFiles: c.seesFiles, AsJSON: c.EnforcesSchema()}
			limit := b.lookUpLimit(c)
			if limit > 0 {
				model.LookUpOffer = lookup.OfferSize
			}
			if c.installed && layouts[model] == nil {
				layouts[model] = material.Fit(model)
			}
			q.routes = append(q.routes, route{c, layouts[model], limit})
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
			if r.installed && len(r.layout.Parts) > 0 && (fewest == 0 || len(r.layout.Parts) < fewest) {
				fewest = len(r.layout.Parts)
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

// material is what the round's prompts are made of, once the tests have run.
func (b Brief) material(run TestRun) prompt.Material {
	m := prompt.Material{
		Kind: b.kind(), Language: b.Config.Language, Challenged: b.challenged,
		Diff: b.files, Sections: slices.Concat(b.context, run.sections()), Related: b.related,
	}
	for _, one := range b.panel {
		m.Reviewers = append(m.Reviewers, one.reviewer)
	}
	return m
}
