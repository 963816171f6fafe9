package recheck

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"parecer/internal/class/report"
	"parecer/internal/class/roster"
	"parecer/internal/config"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Judge is the instructor's repository. Settings, reviewers' texts and programs are taken only from there.
type Judge struct {
	Config config.Config
	Policy *report.Policy // ranks the class; nil where nothing of .agents/ is committed yet
	root   string
	tree   git.Tree // a command back end runs in a copy of this, never of a student's files
}

// NewJudge takes the repository that recheck is run in. backends, if any, replace every list of the settings.
func NewJudge(ctx context.Context, repo *git.Repo, cfg config.Config, backends, clones []string) (Judge, error) {
	// A student's settings could name any program as their reviewer.
	if clone, found := cloneAround(repo.Root, clones); found {
		return Judge{}, msg.Usage(msg.RecheckInsideClone(clone))
	}
	if len(backends) > 0 {
		cfg.Review.Backends, cfg.Reviewers = backends, nil
	}
	// It is not known here which model wrote the code, so an independent reviewer cannot be required.
	cfg.Gate.Independent = config.Prefer
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return Judge{}, err
	}
	policy, err := report.LoadPolicy(ctx, repo.Root)
	if err != nil && !msg.Is(err, msg.ReportNoPolicyID) {
		return Judge{}, err
	}
	return Judge{cfg, policy, repo.Root, repo.Tree(ctx, head)}, nil
}

// Resume gives the opinions that earlier runs left in a folder, which need not exist yet.
func Resume(out string, clones []string) (report.Opinions, error) {
	if clone, found := cloneAround(out, clones); found {
		return nil, msg.Usage(msg.RecheckOutInsideClone(clone))
	}
	_, err := os.Stat(out)
	if errors.Is(err, fs.ErrNotExist) {
		return report.Opinions{}, nil
	}
	return report.LoadOpinions(out)
}

// cloneAround finds the clone that a place is, or lies in.
func cloneAround(place string, clones []string) (clone string, found bool) {
	for _, dir := range roster.Upwards(place) {
		here, err := os.Stat(dir)
		if err != nil {
			continue
		}
		for _, clone := range clones {
			info, err := os.Stat(clone)
			if err == nil && os.SameFile(here, info) && report.IsClone(clone) {
				return clone, true
			}
		}
	}
	return "", false
}
