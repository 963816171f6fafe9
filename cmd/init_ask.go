package cmd

import (
	"context"
	"os"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/migrate"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
	"parecer/internal/ui"
	"parecer/scaffold"
)

// askChoices asks at most five questions, leaving out those that given answers.
func (r *initRun) askChoices(ctx context.Context, given scaffold.Choices) error {
	c := &r.choices
	if given.Language == "" && r.survey.Language == "" {
		languages := []ui.Option{{Label: "English", Value: string(config.English)}, {Label: "Português (Brasil)", Value: string(config.Portuguese)}}
		if err := r.ui.Form(ctx, r.ui.OneOf(msg.InitAskLanguage(), languages, (*string)(&c.Language))); err != nil {
			return err
		}
	}
	r.ui.Speak(c.Language)
	if given.Tools == nil {
		if err := r.ui.Form(ctx, r.ui.SomeOf(msg.InitAskTools(), r.toolOptions(), &c.Tools)); err != nil {
			return err
		}
	}
	if given.Test == nil {
		if err := r.ui.Form(ctx, r.ui.Line(msg.InitAskTest(), c.Test)); err != nil {
			return err
		}
	}
	if c.Preset == scaffold.Review || c.Preset == scaffold.Panel {
		background, err := r.askToChange(ctx, msg.BackgroundAsk(), msg.BackgroundAskNo(), msg.BackgroundAskYes())
		if err != nil {
			return err
		}
		c.Background = background
	}
	return r.askAboutOwnFiles(ctx)
}

func (r *initRun) toolOptions() []ui.Option {
	var options []ui.Option
	for _, t := range aitool.All() {
		label := t.Name
		if t.Installed() {
			label = r.ui.Text(msg.InitOptionInstalled(t.Name))
		}
		options = append(options, ui.Option{Label: label, Value: t.ID})
	}
	return options
}

// askAboutOwnFiles offers the changes to the user's own files. None is ticked.
func (r *initRun) askAboutOwnFiles(ctx context.Context) error {
	const move, replace, migration = "move", "replace", "migrate"
	job, err := scaffold.Init(r.root, r.choices)
	if err != nil {
		return err
	}
	var options []ui.Option
	if len(r.survey.Movable) > 0 && !r.choices.MoveRules {
		label := msg.InitOptionMove(strings.Join(r.survey.Movable, ", "))
		options = append(options, ui.Option{Label: r.ui.Text(label), Value: move})
	}
	switch paths := job.InTheWay(); {
	case r.choices.Migrate: // which replaces those files too
	case len(migrate.Faults(os.DirFS(r.root))) > 0:
		options = append(options, ui.Option{Label: r.ui.Text(msg.CourseOption()), Value: migration})
	case len(paths) > 0:
		r.ui.Note(msg.InitInTheWay(strings.Join(safe.Names(paths), "\n  ")))
		options = append(options, ui.Option{Label: r.ui.Text(msg.InitOptionReplace(len(paths))), Value: replace})
	}
	if len(options) == 0 {
		return nil
	}
	var agreed []string
	err = r.ui.Form(ctx, r.ui.SomeOf(msg.InitAskConsent(), options, &agreed))
	r.choices.MoveRules = r.choices.MoveRules || slices.Contains(agreed, move)
	r.choices.Migrate = r.choices.Migrate || slices.Contains(agreed, migration)
	r.choices.Replace = slices.Contains(agreed, replace)
	return err
}

// askToChange asks a question with two answers, and reports whether the user picked the second.
// Enter gives the first, so that one must be the answer that changes and spends nothing.
func (a *app) askToChange(ctx context.Context, question, keep, change msg.Message) (bool, error) {
	answer := "keep"
	options := []ui.Option{{Label: a.ui.Text(keep), Value: answer}, {Label: a.ui.Text(change), Value: "change"}}
	err := a.ui.Form(ctx, a.ui.OneOf(question, options, &answer))
	return answer == "change", err
}
