package recheck

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"slices"

	"parecer/internal/class/report"
	"parecer/internal/class/roster"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/text/msg"
)

// State is what became of an item.
type State string

// The states, as "recheck --json" names them.
const (
	Agrees    State = "agrees"
	Disagrees State = "disagrees"
	Failed    State = "failed"  // this piece could not be read; the next run tries again
	Waiting   State = "pending" // the run stopped before it
)

// Result is an item's outcome.
type Result struct {
	Item
	State   State
	Recheck report.Recheck
	Err     error
}

// Run reviews the items that done has no opinion on, and stores each opinion in the folder out as soon as it has it. An
// outage, such as a spent quota, ends the run with the results so far. ended is called for each item as it ends.
func Run(ctx context.Context, judge Judge, items []Item, done report.Opinions, out string, ob review.Observer, ended func(Result)) ([]Result, error) {
	results := make([]Result, len(items))
	var outage error
	for i, item := range items {
		results[i] = Result{Item: item, State: Waiting}
		_, known := done[item.Key]
		if !known && outage != nil {
			continue
		}
		if !known {
			results[i].Err = judge.askAndStore(ctx, item, done, out, ob)
		}
		err := results[i].Err
		switch {
		case err == nil:
			results[i].State, results[i].Recheck = Agrees, item.Compare(done[item.Key])
			if len(results[i].Recheck.Lacking) > 0 {
				results[i].State = Disagrees
			}
		case ctx.Err() == nil && isAboutThePiece(err):
			results[i].State = Failed
		default:
			outage = err
			continue
		}
		ended(results[i])
	}
	return results, outage
}

// isAboutThePiece reports whether a failure concerns one piece only. Any other would only happen again with the next piece.
func isAboutThePiece(err error) bool {
	switch msg.ExitOf(err) {
	case msg.ExitLogin, msg.ExitQuota, msg.ExitRateLimit, msg.ExitNetwork:
		return false
	default:
		return !slices.ContainsFunc([]msg.ID{msg.ReviewNoBackendID, msg.ReviewNoRoleID, msg.DiskWriteID}, func(id msg.ID) bool { return msg.Is(err, id) })
	}
}

func (j Judge) askAndStore(ctx context.Context, item Item, done report.Opinions, out string, ob review.Observer) error {
	opinion, err := j.ask(ctx, item, ob)
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(opinion, "", "  ")
	if err != nil {
		return err
	}
	root, err := roster.CreatePrivate(out)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.Write(opinion.File(), append(data, '\n'), 0o666); err != nil {
		return err
	}
	done[item.Key] = opinion
	return nil
}

func (j Judge) ask(ctx context.Context, item Item, ob review.Observer) (report.Opinion, error) {
	repo, err := report.Isolate(ctx, item.Clone)
	if err != nil {
		return report.Opinion{}, err
	}
	defer repo.Close()
	// The piece is viewed as its story's branch, on a trunk that ends where the piece starts.
	project := branch.New(repo, j.Config, nil, "")
	project.AddTip(j.Config.Gate.Trunk, item.From)
	state, err := project.At(ctx, path.Base(item.Folder), item.To)
	if err != nil {
		return report.Opinion{}, err
	}
	// The student's own exempt list must hide nothing.
	state.Paths.Exempt = j.Config.Gate.Exempt.Match
	state.Content = state.Paths.Content(state.Changes)
	outcome, err := review.Consult(ctx, review.Consultation{
		State: state, Kind: record.Change, Whole: true, Texts: os.DirFS(j.root), Trusted: &j.tree, Root: j.root,
	}, ob)
	if err != nil {
		return report.Opinion{}, err
	}
	said := report.ReviewOf(outcome.Round, outcome.Verdict)
	return report.Opinion{Key: item.Key, Round: item.Dir, From: item.From, To: item.To, Reviewers: said.Reviewers, Findings: said.Findings}, nil
}
