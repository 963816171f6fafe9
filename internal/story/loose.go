package story

import (
	"context"
	"slices"

	"parecer/internal/record/verdict"
	"parecer/internal/story/spec"
)

// readLooseEnds finds what blocks nothing and is easily forgotten: accepted findings, criteria with no task, and tasks listed twice.
func (s *survey) readLooseEnds(ctx context.Context) error {
	if s.Spec != nil && s.Plan != nil && len(s.Plan.Tasks) > 0 {
		s.Unplanned = spec.Unplanned(spec.Trace(*s.Spec, s.Plan, nil))
	}
	if s.Plan != nil {
		s.Repeated = s.Plan.Repeated()
	}
	open, err := s.OpenFindings(ctx)
	s.Accepted = slices.DeleteFunc(open, func(o verdict.Open) bool {
		shownAbove := o.Blocking && s.failed != nil && o.Round.Dir == s.failed.Dir
		return !o.Accepted() || shownAbove
	})
	return err
}
