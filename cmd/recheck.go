package cmd

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"parecer/internal/class/recheck"
	"parecer/internal/class/report"
	"parecer/internal/class/roster"
	"parecer/internal/config"
	"parecer/internal/text/msg"
)

func init() { register(groupAudit, recheckCommand) }

type recheckFlags struct {
	out       string
	backends  []string
	sample    int
	yes, json bool
}

func recheckCommand(a *app) *cobra.Command {
	var flags recheckFlags
	c := &cobra.Command{Use: "recheck DIR... --out DIR [--backends a,b] [--sample N] [--yes] [--json]", Args: cobra.MinimumNArgs(1)}
	c.RunE = func(c *cobra.Command, dirs []string) error {
		if flags.out == "" {
			return msg.Usage(msg.RecheckNoFolder())
		}
		if c.Flags().Changed("sample") && flags.sample < 1 {
			return msg.Usage(msg.RecheckBadSample())
		}
		return a.recheck(c.Context(), dirs, flags)
	}
	c.Flags().StringVar(&flags.out, "out", "", "")
	backendsFlag(c, &flags.backends)
	c.Flags().IntVar(&flags.sample, "sample", 0, "")
	c.Flags().BoolVar(&flags.yes, "yes", false, "")
	c.Flags().BoolVar(&flags.json, "json", false, "")
	return c
}

func (a *app) recheck(ctx context.Context, dirs []string, flags recheckFlags) error {
	clones := report.Clones(dirs)
	repo, cfg, err := a.configured(ctx)
	if config.IsMissing(err) || msg.Is(err, msg.GitNoRepositoryID) {
		return msg.Usage(msg.RecheckNoJudge())
	}
	if err != nil {
		return err
	}
	judge, err := recheck.NewJudge(ctx, repo, cfg, flags.backends, clones)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(judge.Config.BackendNames(), func(name string) bool { return judge.Config.Backends[name].Withheld }) {
		return msg.Person(msg.ConsentNeedsInit())
	}
	done, err := recheck.Resume(flags.out, clones)
	if err != nil {
		return err
	}
	readings, err := a.readClass(ctx, report.Request{Clones: clones, Policy: judge.Policy})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(readings, func(reading report.Reading) bool { return reading.Read() }) {
		return noneRead(classOf(readings))
	}
	items := recheck.Sample(readings, flags.sample)
	if err := a.agreeToRecheck(ctx, judge, items, recheck.Pending(items, done), flags.yes); err != nil {
		return err
	}
	ended := 0
	results, outage := recheck.Run(ctx, judge, items, done, flags.out, a.ui, func(r recheck.Result) {
		ended++
		a.ui.Note(msg.RecheckProgress(r.Dir, ended, r.Name, a.ui.Text(a.recheckState(r)), len(items)))
	})
	next := nextReport(roster.SourceOf(clones), dirs, "--recheck", flags.out)
	if err := a.sayRechecked(results, next, flags.json); err != nil {
		return err
	}
	if outage != nil {
		return stoppedBy(outage, msg.RecheckStopped(flags.out, recheck.Pending(items, done)))
	}
	for _, r := range results {
		if r.State == recheck.Failed {
			return msg.Fail(msg.ExitOf(r.Err), msg.RecheckSomeFailed(recheck.Pending(items, done)))
		}
	}
	return nil
}

// stoppedBy keeps an outage's exit code and reasons. It drops the advice, which is meant for a student whose round failed.
func stoppedBy(outage error, what msg.Message) error {
	stopped := msg.Fail(msg.ExitOf(outage), what)
	if e, ok := errors.AsType[*msg.Error](outage); ok && e.Details != nil {
		return stopped.With(e.Details...)
	}
	return stopped.Because(outage)
}

// agreeToRecheck states the cost, and goes on only with --yes or a person's consent.
func (a *app) agreeToRecheck(ctx context.Context, judge recheck.Judge, items []recheck.Item, pending int, yes bool) error {
	if pending == 0 {
		return nil
	}
	review := judge.Config.Review
	a.ui.Note(msg.RecheckCost(strings.Join(review.Backends, ", "), pending*len(review.Change), pending, len(items)))
	return a.consentToCalls(ctx, yes)
}

func (a *app) recheckState(r recheck.Result) msg.Message {
	switch r.State {
	case recheck.Disagrees:
		return msg.RecheckDisagrees(len(r.Recheck.Lacking))
	case recheck.Failed:
		return msg.RecheckFailed(a.ui.Describe(r.Err))
	default:
		return msg.RecheckAgrees()
	}
}

// recheckJSON is one piece of the sample, as --json prints it.
type recheckJSON struct {
	Name     string           `json:"name"`
	Path     string           `json:"path"`
	Dir      string           `json:"dir"`
	Commit   string           `json:"commit"`
	Result   recheck.State    `json:"result"`
	Findings []report.Finding `json:"findings"`
	Lacking  []string         `json:"lacking"`
}

func (a *app) sayRechecked(results []recheck.Result, next string, asJSON bool) error {
	rows, read, disagree := []recheckJSON{}, 0, 0
	for _, r := range results {
		rows = append(rows, recheckJSON{
			r.Name, filepath.Clean(r.Clone), r.Dir, string(r.To), r.State,
			append([]report.Finding{}, r.Recheck.Findings...), append([]string{}, r.Recheck.Lacking...),
		})
		if r.State == recheck.Agrees || r.State == recheck.Disagrees {
			read++
		}
		if r.State == recheck.Disagrees {
			disagree++
		}
	}
	switch {
	case asJSON:
		return a.ui.JSON(struct {
			Rechecks []recheckJSON `json:"rechecks"`
		}{rows})
	case len(results) == 0:
		a.ui.Say(msg.RecheckNothing())
	default:
		a.ui.Say(msg.RecheckDone(next, disagree, read, len(results)))
	}
	return nil
}
