package story

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// drafts are a new story's files. There is a plan only where the project has a skeleton for one.
type drafts struct{ spec, plan string }

func draftTexts(ctx context.Context, p *branch.Project, issue int, title string) (drafts, error) {
	work, err := branch.Files(ctx, p.Repo)
	if err != nil {
		return drafts{}, err
	}
	specText, err := agents.Skeleton(work, gate.SpecFile)
	if err != nil {
		return drafts{}, err
	}
	if specText == "" {
		specText, err = builtin.Read(p.Config.Language, gate.SpecFile, "")
		if err != nil {
			return drafts{}, err
		}
	}
	planText, err := agents.Skeleton(work, gate.PlanFile)
	if err != nil {
		return drafts{}, err
	}
	title = strings.ReplaceAll(strings.Join(strings.Fields(title), " "), "<", `\<`)
	d := drafts{agents.Fill(specText, issue, title), agents.Fill(planText, issue, title)}
	// Only a person approves a spec, and an agent may start one.
	if spec.Parse(d.spec).Approved {
		return drafts{}, msg.Usage(msg.TemplateApprovedSkeleton(agents.SkeletonsDir + "/" + gate.SpecFile))
	}
	return d, nil
}

// checkFilledIn refuses a spec that says nothing of its own: it has only headings, comments and lines of the project's skeleton.
func checkFilledIn(work fs.FS, story branch.Story) error {
	skeleton, err := agents.Skeleton(work, gate.SpecFile)
	if err != nil {
		return err
	}
	skeleton = spec.Words(agents.Fill(skeleton, story.Spec.Issue, story.Spec.Title))
	for line := range strings.Lines(spec.Prose(story.SpecText)) {
		if !strings.HasPrefix(line, "#") && !strings.Contains(" "+skeleton+" ", " "+spec.Words(line)+" ") && spec.Words(line) != "" {
			return nil
		}
	}
	return msg.Usage(msg.SpecEmpty(story.Folder + "/" + gate.SpecFile))
}

// isUnplanned reports whether a story has no tasks, or only the sample ones of the project's skeleton.
func isUnplanned(fsys fs.FS, plan *spec.Plan) bool {
	if plan == nil || len(plan.Tasks) == 0 {
		return true
	}
	skeleton, _ := agents.Skeleton(fsys, gate.PlanFile) // If it cannot be read, it was not copied into the plan either.
	return slices.EqualFunc(plan.Tasks, spec.ParsePlan(skeleton).Tasks, func(a, b spec.Task) bool { return a.Text == b.Text })
}
