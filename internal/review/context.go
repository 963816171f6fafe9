package review

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/secret"
	"parecer/internal/verdict"
)

// section is one piece of the context, besides the diff.
type section struct{ name, text string }

// sections gathers the context that every reviewer gets.
func (j *job) sections(ctx context.Context) ([]section, error) {
	var tasks []string
	for _, task := range j.tasks {
		tasks = append(tasks, task.Text)
	}
	sections := []section{{"the task", strings.Join(tasks, "\n")}, {path.Join(j.story.Folder, gate.SpecFile), j.story.SpecText}}

	rules, _ := fs.Glob(j.State.Tree, ".agents/rules/*.md")
	for _, file := range append([]string{"docs/architecture.md", "docs/glossary.md"}, rules...) {
		text, err := disk.ReadText(j.State.Tree, file)
		if ignoreAbsent(err) != nil {
			return nil, err
		}
		sections = append(sections, section{file, text})
	}
	earlier, err := j.earlierFindings(ctx)
	sections = append(sections, section{"files in this review", j.fileList()}, section{"test output", j.testOutput}, section{"earlier findings", earlier})
	for i := range sections {
		sections[i].text, _ = secret.Mask(sections[i].text)
	}
	return slices.DeleteFunc(sections, func(s section) bool { return strings.TrimSpace(s.text) == "" }), err
}

func (j *job) fileList() string {
	lines := slices.Clone(j.round.Files)
	for _, unread := range j.round.Unread {
		lines = append(lines, fmt.Sprintf("%s (changed, not sent: %s)", unread.File, unread.Why))
	}
	if j.round.NoEvidence {
		lines = append(lines, "(the plan comes with no evidence)")
	}
	return strings.Join(lines, "\n")
}

// earlierRounds are the branch's rounds whose decisions bear on this one. Plan and code are kept apart.
func (j *job) earlierRounds(ctx context.Context) ([]record.Round, error) {
	rounds, err := j.State.Fresh(ctx, j.story.Folder)
	return slices.DeleteFunc(rounds, func(r record.Round) bool {
		return (r.Subject.Kind() == record.Plan) != (j.Kind == record.Plan)
	}), err
}

// earlierFindings lists what the failed rounds since the last pass found, and every rejection.
func (j *job) earlierFindings(ctx context.Context) (string, error) {
	rounds, err := j.earlierRounds(ctx)
	if err != nil {
		return "", err
	}
	standing, err := j.State.Standing(ctx, j.Kind)
	var lines []string
	for _, round := range slices.Backward(rounds) {
		open := slices.ContainsFunc(standing.Failed, func(r record.Round) bool { return r.Dir == round.Dir })
		for _, f := range verdict.Judge(round, j.State.Config.Gate.BlockOn).Findings {
			state := "not blocking"
			switch {
			case f.Rejected():
				state = "REJECTED by a person: " + f.Decision.Reason
			case !open:
				continue
			case f.Blocking && f.Decision != nil:
				state = "TO CHECK; a person chose to " + string(f.Decision.Action) + " it"
			case f.Blocking:
				state = "TO CHECK"
			}
			if line := fmt.Sprintf("- %s, at %s: %s [%s]", f.Severity, f.Place(), f.Problem, state); !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return strings.Join(lines, "\n"), err
}
