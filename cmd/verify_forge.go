package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"parecer/internal/class/report"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/enforce"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
	"parecer/internal/ui"
	"parecer/internal/ui/render"
)

// These variables name the files through which verify gives its findings to a forge. Ours is
// no flag, since a job fetches the parecer that its base names, which may be too old for one.
const (
	summaryVariable     = "GITHUB_STEP_SUMMARY"
	codeQualityVariable = "PARECER_CODEQUALITY"
)

// forgeReport is what a CI job shows on the pull request.
type forgeReport struct {
	enforce.Verified
	unstored []verdict.Merged // the findings of the rounds that verify --review ran and passed
}

// publish writes GitHub's annotations and job summary, and GitLab's report, where the job has them. It needs no token.
func (a *app) publish(ctx context.Context, repo *git.Repo, asked enforce.Range, r forgeReport, annotations io.Writer) error {
	summary, codeQuality := os.Getenv(summaryVariable), os.Getenv(codeQualityVariable)
	if !ui.InGitHubActions() && summary == "" && codeQuality == "" {
		return nil
	}
	var pull render.Pull
	// Where the records cannot be read, the refusals that say so are still published.
	readErr := enforce.Inspect(ctx, repo, asked, func(state branch.State) (err error) {
		pull, err = report.PullIn(ctx, state)
		return err
	})
	open := r.openFindings(pull)
	var summaryErr, qualityErr error
	if ui.InGitHubActions() {
		_, _ = io.WriteString(annotations, a.annotations(r.Verified, open))
	}
	if summary != "" {
		summaryErr = appendTo(summary, a.jobSummary(r, pull))
	}
	if codeQuality != "" {
		data, _ := json.Marshal(render.CodeQuality(open, a.ui.Text))
		_ = os.Remove(codeQuality) // the branch may have put a link there
		qualityErr = appendTo(codeQuality, string(data)+"\n")
	}
	return cmp.Or(summaryErr, qualityErr, readErr)
}

// openFindings lists the findings that nobody fixed or rejected, the gravest first, since GitHub shows only ten of each level.
func (r forgeReport) openFindings(pull render.Pull) []verdict.Open {
	open := slices.DeleteFunc(slices.Clone(pull.Findings), func(f verdict.Open) bool { return !f.Stands() })
	stored := len(open)
	for _, f := range slices.Concat(r.Open, r.unstored) {
		if !slices.ContainsFunc(open[:stored], func(o verdict.Open) bool { return o.ID == f.ID && o.Problem == f.Problem }) {
			open = append(open, verdict.Open{Merged: f})
		}
	}
	for i := range open {
		open[i].Blocking = open[i].Blocking && len(r.Refusals) > 0 // a waiver may have let it through
	}
	slices.SortStableFunc(open, func(a, b verdict.Open) int { return cmp.Compare(b.Severity, a.Severity) })
	return open
}

func (a *app) annotations(v enforce.Verified, open []verdict.Open) (lines string) {
	for _, refusal := range v.Refusals {
		note := render.Annotation{Level: render.Error, File: refusal.Arg("Path"), Text: a.ui.Describe(refusal)}
		for _, hint := range a.ui.Hints(refusal.Message) {
			note.Text += "\n" + hint
		}
		lines += note.String()
	}
	for _, round := range v.Rounds {
		if round.Waiver != nil {
			lines += render.Annotation{Level: render.Warning, Text: a.ui.Text(describeRound(round))}.String()
		}
	}
	for _, f := range open {
		lines += render.FindingAnnotation(f, a.ui.Text).String()
	}
	return lines
}

// jobSummary is the text of "parecer pr", and under it what only this job knows.
func (a *app) jobSummary(r forgeReport, pull render.Pull) string {
	var own []string
	for _, refusal := range r.Refusals {
		own = append(own, a.ui.Describe(refusal))
	}
	for _, subject := range r.Consulted {
		own = append(own, a.ui.Text(msg.VerifyConsulted(string(subject))))
	}
	if len(r.Consulted) > 0 {
		for _, f := range slices.Concat(r.Open, r.unstored) {
			own = append(own, render.FindingText(f, a.ui.Text))
		}
	}
	var text strings.Builder
	text.Write(render.PullRequest(pull, a.ui.Text))
	for _, line := range own {
		text.WriteString("\n> " + safe.Markdown(line) + "\n")
	}
	return text.String()
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
