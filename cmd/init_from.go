package cmd

import (
	"context"
	"os"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/setup/template"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// openTemplate reads and renders a template, for init and for upgrade. The caller must close it.
func (a *app) openTemplate(ctx context.Context, root string, address template.Address, manifest reconcile.Manifest, set []string, mayAsk bool) (*template.Template, *handover.Rendered, error) {
	opened, err := template.Open(ctx, address)
	if err != nil {
		return nil, nil, err
	}
	answers, err := opened.Answers(set, manifest.Source.Answers, func(q template.Question) (string, error) {
		answer := q.Suggestion()
		if !mayAsk {
			return answer, nil
		}
		err := a.ui.Form(ctx, a.ui.Line(msg.TemplateAsk(q.Prompt), &answer))
		return strings.TrimSpace(answer), err
	})
	var rendered *handover.Rendered
	if err == nil {
		rendered, err = opened.Render(answers)
	}
	if err == nil && manifest.Source.URL != address.String() {
		rendered.Found, err = opened.Recognise(ctx, a.repo, root, manifest)
	}
	if err != nil {
		opened.Close()
		return nil, nil, err
	}
	return opened, rendered, nil
}

// commandsToRun says what these files of a template will run later, if anything.
func (a *app) commandsToRun(files []handover.File) (msg.Message, bool) {
	list := a.listCommands(files)
	return msg.TemplateCommands(list), list != ""
}

// listCommands words the commands that some files give, and names the files whose commands other programs read.
func (a *app) listCommands(files []handover.File) string {
	var items []string
	for _, command := range template.Commands(files) {
		items = append(items, "`"+strings.ReplaceAll(command, "\n", `\n`)+"`")
	}
	if runners := template.Runners(files); len(runners) > 0 {
		items = append(items, a.ui.Text(msg.TemplateRunners(strings.Join(runners, ", "))))
	}
	return strings.Join(items, ", ")
}

// requirePersonFor lets only a person change the settings, a reviewer's text or the template
// that they come from. An agent could otherwise loosen the gate that judges its work.
func (a *app) requirePersonFor(changes reconcile.Plan, changesSource bool) error {
	changesReview := slices.ContainsFunc(changes, func(step reconcile.Step) bool {
		// A conflict file counts, since deleting it declines the template's change for good.
		name := strings.TrimSuffix(step.Path, handover.ConflictSuffix)
		return name == config.Path || agents.IsReviewerText(name)
	})
	if !changesReview && !changesSource {
		return nil
	}
	words := []string{"parecer"}
	for _, word := range os.Args[1:] {
		words = append(words, template.WithoutCredentials(word))
	}
	return a.caller.RequirePerson(proc.CommandLine(words))
}
