package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/enforce"
	"parecer/internal/record"
	"parecer/internal/review"
	"parecer/internal/story"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

// maxForm is the size limit of what a button sends, in bytes. Only a reason can be long.
const maxForm = 64 << 10

// transcript collects what a use case would have printed on a terminal.
type transcript struct {
	*ui.UI
	text *bytes.Buffer
}

func (s *Server) newTranscript() transcript {
	text := new(bytes.Buffer)
	return transcript{ui.New(nil, text, text, func() config.Language { return s.language }), text}
}

// Show prints nothing, since the page itself shows the round.
func (transcript) Show(review.Outcome) {}

// Note drops progress, which is over by the time that the answer is read.
func (transcript) Note(msg.Message) {}

// Rows drops progress too.
func (transcript) Rows([]string) (set func(int, msg.Message, bool), done func()) {
	return func(int, msg.Message, bool) {}, func() {}
}

// act runs what a button asks for, and answers in plain text. It uses the server's context and not the request's, so that a
// review which is being paid for goes on if the browser leaves.
func (s *Server) act(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	out := s.newTranscript()
	err := r.ParseForm()
	if err == nil {
		err = s.perform(ctx, r.PostForm, out)
	}
	if err != nil {
		out.Fail(err)
		w.WriteHeader(http.StatusConflict)
	}
	_, _ = w.Write(out.text.Bytes())
}

func (s *Server) perform(ctx context.Context, form url.Values, out transcript) error {
	action := form.Get("action")
	// A lesson changes nothing, and a review has a lock of its own. Neither should hold up saving the work.
	if action != "explain" && action != "review" {
		s.deciding.Lock()
		defer s.deciding.Unlock()
	}
	state, _, err := s.open(ctx, false)
	if err != nil {
		return err
	}
	defer state.Repo.Close()
	if action == "explain" {
		_, err := story.Explain(ctx, state, story.Question{Topic: form.Get("topic"), Task: form.Get("task"), Story: form.Get("story")}, out)
		return err
	}
	now, err := versionOf(ctx, state)
	if err != nil {
		return err
	}
	if form.Get("version") != now {
		return msg.Usage(msg.WebStale())
	}
	switch action {
	case "approve":
		return approve(ctx, state, out)
	case "review":
		return runReview(ctx, state, form, out)
	case "commit":
		return story.CommitTask(ctx, state, form.Get("task"), out, out.text)
	case "save":
		return enforce.Enforcer{Repo: state.Repo, Observer: out}.Save(ctx, enforce.SaveRequest{Tell: out.Say})
	case string(record.Accept), string(record.Reject), string(record.Promote), string(record.AnotherRound):
		latest, err := review.Latest(ctx, state)
		if err != nil {
			return err
		}
		choice := review.Choice{Action: record.Action(action), Finding: form.Get("finding"), Reason: form.Get("reason")}
		if choice.Action == record.Reject && !review.IsReason(choice.Reason) {
			return msg.Usage(msg.TriageShortReason())
		}
		_, err = review.Triage(ctx, state, latest, choice, out)
		return err
	}
	return msg.Usage(msg.WebStale())
}

// versionOf digests all that a decision can rest on: the branch, every file, and the latest round with its decisions.
// The page sends it back with each action, so that nobody decides on something that they have not seen.
func versionOf(ctx context.Context, state branch.State) (string, error) {
	latest, err := state.Latest(ctx)
	if latest == nil {
		latest = &record.Round{}
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, state.Branch, state.Head, state.Tree.ID, latest.Dir, len(latest.Decisions)))), err
}

func approve(ctx context.Context, state branch.State, out transcript) error {
	if _, err := story.Approve(ctx, state.Project, out); err != nil {
		return err
	}
	out.Say(msg.WebApproved())
	return nil
}

func runReview(ctx context.Context, state branch.State, form url.Values, out transcript) error {
	req := review.Request{State: state, Kind: record.Change}
	switch task := strings.TrimSpace(form.Get("task")); {
	case form.Has("final"):
		req.Kind = record.Final
	case task != "":
		req.Kind, req.Tasks = record.Task, []string{task}
	}
	_, err := review.Run(ctx, req, out)
	return err
}
