package cmd

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"parecer/internal/config"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/review"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

func init() {
	register(groupWork, reviewCommand)
	review.Version = version
}

type reviewFlags struct {
	task, author, record, by, file, base string
	backends                             []string
	final, plan, tests, waived           bool
	staged, prepare, preview, json       bool

	given func(flag string) bool
}

func reviewCommand(a *app) *cobra.Command {
	var f reviewFlags
	c := &cobra.Command{Use: "review", RunE: func(c *cobra.Command, _ []string) error {
		outcome, err := a.review(c.Context(), f)
		return cmp.Or(a.showReview(outcome, err, f), err, outcome.Refusal())
	}}
	f.given = c.Flags().Changed
	c.Flags().StringVar(&f.task, "task", "", "")
	c.Flags().BoolVar(&f.final, "final", false, "")
	c.Flags().BoolVar(&f.plan, "plan", false, "")
	c.Flags().BoolVar(&f.tests, "tests", false, "")
	c.Flags().BoolVar(&f.waived, "waived", false, "")
	c.Flags().BoolVar(&f.staged, "staged", false, "")
	c.Flags().StringVar(&f.author, "author", "", "")
	c.Flags().BoolVar(&f.preview, "preview", false, "")
	c.Flags().StringVar(&f.base, "base", "", "")
	backendsFlag(c, &f.backends)
	c.Flags().BoolVar(&f.prepare, "prepare", false, "")
	c.Flags().StringVar(&f.record, "record", "", "")
	c.Flags().StringVar(&f.by, "by", "", "")
	c.Flags().StringVar(&f.file, "file", "", "")
	c.Flags().BoolVar(&f.json, "json", false, "")
	c.MarkFlagsMutuallyExclusive("task", "final", "plan", "tests", "waived")
	c.MarkFlagsMutuallyExclusive("prepare", "record", "preview")
	c.MarkFlagsMutuallyExclusive("preview", "waived")
	return c
}

// check refuses a flag that would otherwise be ignored.
func (f reviewFlags) check() error {
	switch {
	case f.by != "" && !f.given("record"):
		return msg.Usage(msg.ReviewByAlone())
	case f.given("file") && !f.given("record"):
		return msg.Usage(msg.ReviewFileAlone())
	case f.given("base") && !f.preview:
		return msg.Usage(msg.ReviewPreviewAlone("base"))
	case f.given("backends") && !f.preview:
		return msg.Usage(msg.ReviewPreviewAlone("backends"))
	}
	return nil
}

func (f reviewFlags) subject() (kind record.Kind, tasks []string) {
	switch {
	case f.given("task"):
		return record.Task, []string{f.task}
	case f.final:
		return record.Final, nil
	case f.plan:
		return record.Plan, nil
	case f.tests:
		return record.Tests, nil
	}
	return record.Change, nil
}

func (a *app) review(ctx context.Context, f reviewFlags) (review.Outcome, error) {
	if err := f.check(); err != nil {
		return review.Outcome{}, err
	}
	switch {
	case f.given("record"):
		return a.record(ctx, f)
	case f.preview:
		return a.preview(ctx, f)
	}
	go review.WarmUp()
	state, err := a.uncommitted(ctx, f.staged)
	if err != nil {
		return review.Outcome{}, err
	}
	req := review.Request{State: state, Author: f.author}
	req.Kind, req.Tasks = f.subject()
	run := review.Run
	if f.prepare {
		run = review.WritePrompts
	}
	if f.waived {
		return review.Repay(ctx, req, a.ui, run)
	}
	return run(ctx, req, a.ui)
}

func (a *app) preview(ctx context.Context, f reviewFlags) (review.Outcome, error) {
	repo, cfg, err := a.configured(ctx)
	if err == nil {
		cfg, err = a.trustedBackends(repo.Root, cfg)
	}
	trial := review.Trial{Config: cfg, SetUp: err == nil, Author: f.author, Staged: f.staged, Base: f.base, Backends: f.backends}
	if config.IsMissing(err) {
		trial.Config, err = config.Default(ui.SystemLanguage()), nil
	}
	if err != nil {
		return review.Outcome{}, err
	}
	trial.Kind, trial.Tasks = f.subject()
	return review.Preview(ctx, repo, trial, a.ui)
}

// record takes a reply to the prepared round, which already knows its kind and its content.
func (a *app) record(ctx context.Context, f reviewFlags) (review.Outcome, error) {
	p, err := a.project(ctx)
	if err != nil {
		return review.Outcome{}, err
	}
	relayed := review.Relayed{Role: f.record, By: f.by, File: f.file}
	if !f.given("file") {
		if a.ui.Interactive() {
			a.ui.Note(msg.ReviewPaste(f.record))
		}
		relayed.Text = a.ui.Input(ctx)
		return review.Record(ctx, p, relayed, a.ui)
	}
	file, err := os.Open(f.file)
	if err != nil {
		return review.Outcome{}, msg.Usage(msg.ReviewNoFile(f.file)).Because(err)
	}
	defer func() { _ = file.Close() }()
	relayed.Text = file
	return review.Record(ctx, p, relayed, a.ui)
}

// showReview prints the outcome of a review, which failure may have ended. Its error is only that of printing.
func (a *app) showReview(outcome review.Outcome, failure error, f reviewFlags) error {
	nothing := outcome.Result == review.NothingToReview
	switch {
	case f.json:
		out := a.reviewJSON(outcome, failure)
		if f.preview {
			out.Dir = nil
		}
		return a.ui.JSON(out)
	case failure != nil:
		return nil //nolint:nilerr // the caller prints the failure
	case nothing && f.preview:
		a.ui.Say(msg.ReviewNothingToPreview())
	case nothing && f.waived:
		a.ui.Say(msg.ReviewNoWaivers())
	default:
		narrator{a.ui}.Show(outcome)
		a.pointToKept(outcome.Round.Dir)
	}
	return nil
}

// pointToKept says where a record can be read that is not in the work tree, as with a records branch.
func (a *app) pointToKept(dir string) {
	if dir == "" || a.repo == nil || store.Has(os.DirFS(a.repo.Root), dir) {
		return
	}
	if kept := store.KeptIn(a.repo); store.Has(kept.FS(), dir) {
		a.ui.Note(msg.RecordsKept(kept.Path(dir)))
	}
}
