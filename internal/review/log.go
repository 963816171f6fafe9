package review

import (
	"time"

	"parecer/internal/gate/branch"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// log adds a review that has ended to this machine's log. The round stands even if that fails.
func log(state branch.State, o Outcome, took time.Duration, ob Observer) {
	if o.Result == Waiting {
		return
	}
	entry := store.LogEntry{
		Time: time.Now().UTC(), Branch: state.Branch, Subject: o.Round.Subject, Round: o.Round.Number,
		Result: string(o.Result), Seconds: seconds(took), Dir: o.Round.Dir, Failures: o.Round.Failures,
	}
	ungrounded := map[string]bool{}
	for _, place := range o.Round.Ungrounded {
		ungrounded[place] = true
	}
	for _, reply := range o.Round.Replies {
		findings := verdict.ReadReply(reply).Findings
		tally := store.LogReviewer{Role: reply.Role, Backend: reply.Backend, Findings: len(findings)}
		for _, f := range findings {
			if f.File == "" || ungrounded[f.Place()] {
				tally.Ungrounded++
			}
		}
		entry.Reviewers = append(entry.Reviewers, tally)
	}
	if err := store.AppendLog(state.Repo.CommonDir, entry); err != nil {
		ob.Warn(msg.ReviewNotLogged(err.Error()))
	}
}
