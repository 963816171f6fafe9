package story

import (
	"context"

	"parecer/internal/review/background"
)

// readBackground shows the background review, while it is about what the branch has committed.
func (s *survey) readBackground(ctx context.Context) error {
	job, found := background.Current(s.Repo)
	if !found || job.Branch != s.State.Branch {
		return nil
	}
	if job.Commit != s.Head {
		committed, err := s.At(ctx, job.Branch, s.Head)
		if err != nil || committed.Content.Fingerprint != job.Fingerprint {
			return err
		}
	}
	s.Background = job.Background
	return nil
}
