package review

import (
	"bytes"
	"context"
	"slices"
	"time"

	"parecer/internal/branch"
	"parecer/internal/disk"
	"parecer/internal/finding"
	"parecer/internal/git"
	"parecer/internal/journal"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/render"
	"parecer/internal/store"
	"parecer/internal/verdict"
)

// finish stores the round and judges it.
func (j *job) finish(ctx context.Context) (Outcome, error) {
	if !j.State.Policy().Admits(j.round) {
		disk.Discard(j.keptDir())
		return Outcome{}, j.notIndependent()
	}
	if err := j.number(); err != nil {
		return Outcome{}, err
	}
	store.Seal(&j.round, j.story.Folder)
	if err := j.ground(ctx); err != nil {
		return Outcome{}, err
	}
	earlier, err := j.earlierRounds(ctx)
	if err != nil {
		return Outcome{}, err
	}
	j.round.Decisions = verdict.Carry(earlier, j.round)

	root, err := disk.Open(j.State.Repo.Root)
	if err != nil {
		return Outcome{}, err
	}
	defer root.Close()
	page := render.Markdown(j.round, verdict.Judge(j.round, j.State.Config.Gate.BlockOn), j.ob.Text)
	if err := store.Write(root, j.round, page); err != nil {
		return Outcome{}, err
	}
	disk.Discard(j.keptDir())
	return reread(ctx, j.State, j.round.Dir)
}

// reread judges a round from its files, as every later command will.
func reread(ctx context.Context, state *branch.State, dir string) (Outcome, error) {
	state = state.WithLocalRecords(ctx)
	name, _ := store.ParseName(dir)
	rounds, err := state.Read([]store.Name{name})
	if err != nil {
		return Outcome{}, err
	}
	if len(rounds) == 0 {
		return Outcome{}, store.Altered(dir)
	}
	return outcomeOf(ctx, state, rounds[0])
}

// number puts the round after those of its folder.
func (j *job) number() error {
	names, err := j.State.Names(j.story.Folder)
	j.round.Number, j.round.Sequence, j.round.Created = 1, len(names)+1, time.Now().UTC().Truncate(time.Second)
	for _, name := range names {
		if name.Subject == j.round.Subject {
			j.round.Number = max(j.round.Number, name.Number+1)
		}
	}
	return err
}

// ground notes the places that the reviewed content does not have.
func (j *job) ground(ctx context.Context) error {
	for _, f := range verdict.Judge(j.round, finding.Low).Findings {
		version, err := branch.VersionIn(j.State.Tree, f.File)
		if err != nil {
			return err
		}
		exists := version.Exists()
		if version.IsFile() && f.Line > 0 {
			data, err := j.State.Repo.Blob(ctx, git.ID(version.ID), maxPatch)
			if err != nil {
				return err
			}
			exists = f.Line <= 1+bytes.Count(bytes.TrimSuffix(data, []byte("\n")), []byte("\n"))
		}
		if !exists && f.File != "" && !slices.Contains(j.round.Ungrounded, f.Place()) {
			j.round.Ungrounded = append(j.round.Ungrounded, f.Place())
		}
	}
	return nil
}

func (j *job) noteCut(sections []string) {
	for _, name := range sections {
		if unread := (record.Unread{File: name, Why: record.CutContext}); !slices.Contains(j.round.Unread, unread) {
			j.round.Unread = append(j.round.Unread, unread)
		}
	}
}

// log adds the review to this machine's log. The round stands even if that fails.
func (j *job) log(o Outcome, took time.Duration) {
	entry := journal.Entry{
		Time: time.Now().UTC(), Branch: j.State.Branch, Subject: o.Round.Subject, Round: o.Round.Number,
		Result: string(o.Result), Seconds: seconds(took), Dir: o.Round.Dir, Failures: o.Round.Failures,
	}
	for _, reply := range o.Round.Replies {
		tally := journal.Reviewer{Role: reply.Role, Backend: reply.Backend}
		for _, f := range finding.Parse(reply.Text).Findings {
			tally.Findings++
			if f.File == "" || slices.Contains(o.Round.Ungrounded, f.Place()) {
				tally.Ungrounded++
			}
		}
		entry.Reviewers = append(entry.Reviewers, tally)
	}
	if err := journal.Append(j.State.Repo.CommonDir, entry); err != nil {
		j.ob.Warn(msg.ReviewNotLogged(err.Error()))
	}
}
