package ui

import (
	"context"
	"errors"
	"os"

	"charm.land/bubbles/v2/key"
	"charm.land/huh/v2"

	"parecer/internal/text/msg"
)

// Option is one answer that a question offers.
type Option struct{ Label, Value string }

// Question is one screen of a form. Its answer holds the default until it is answered.
type Question struct{ field huh.Field }

// OneOf asks for one option.
func (u *UI) OneOf(title msg.Message, options []Option, answer *string) Question {
	return Question{huh.NewSelect[string]().Title(u.Text(title)).Description(u.advice(title)).
		Options(huhOptions(options)...).Value(answer)}
}

// SomeOf asks for any number of options.
func (u *UI) SomeOf(title msg.Message, options []Option, answer *[]string) Question {
	// huh takes the title and the advice out of the options' own height, which would hide the last ones.
	const heading = 4
	return Question{huh.NewMultiSelect[string]().Height(len(options) + heading).Title(u.Text(title)).Description(u.advice(title)).
		Options(huhOptions(options)...).Filterable(false).Value(answer)}
}

// Line asks for a line of text.
func (u *UI) Line(title msg.Message, answer *string) Question {
	return Question{huh.NewInput().Title(u.Text(title)).Description(u.advice(title)).Value(answer)}
}

// Secret asks for a line of text that is not shown.
func (u *UI) Secret(title msg.Message, answer *string) Question {
	return Question{huh.NewInput().Title(u.Text(title)).Description(u.advice(title)).EchoMode(huh.EchoModePassword).Value(answer)}
}

// OneOfMany is OneOf for a list that may not fit the screen.
func (u *UI) OneOfMany(title msg.Message, options []Option, answer *string) Question {
	const heading, rows = 4, 12
	return Question{huh.NewSelect[string]().Title(u.Text(title)).Description(u.advice(title)).
		Options(huhOptions(options)...).Height(heading + min(len(options), rows)).Value(answer)}
}

// advice is a question's hint, which is shown under it.
func (u *UI) advice(title msg.Message) string {
	text, _ := u.catalogue().Lookup(title.Hint())
	return Plain(text)
}

func huhOptions(options []Option) []huh.Option[string] {
	all := make([]huh.Option[string], len(options))
	for i, o := range options {
		all[i] = huh.NewOption(Plain(o.Label), o.Value)
	}
	return all
}

// Form asks its questions in turn. With ACCESSIBLE set it uses plain prompts,
// which a screen reader can follow. Call it only when Interactive.
func (u *UI) Form(ctx context.Context, questions ...Question) error {
	groups := make([]*huh.Group, len(questions))
	for i, q := range questions {
		groups[i] = huh.NewGroup(q.field)
	}
	keys := huh.NewDefaultKeyMap()
	keys.Quit = key.NewBinding(key.WithKeys("ctrl+c", "esc"))
	// Each question's hint names its keys, in the user's language.
	err := huh.NewForm(groups...).WithInput(u.In).WithOutput(u.Err).WithKeyMap(keys).WithShowHelp(false).
		WithAccessible(os.Getenv("ACCESSIBLE") != "").RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		return context.Canceled
	}
	return err
}
