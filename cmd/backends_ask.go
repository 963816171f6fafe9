package cmd

import (
	"context"
	"errors"
	"slices"

	"parecer/internal/backend"
	"parecer/internal/backend/connect"
	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

// backendUser puts the questions of "backends add" to the terminal.
type backendUser struct {
	*ui.UI
	app *app
}

func (u backendUser) Agree(pair consent.Pair) error { return u.app.agreeTo(pair) }

func (u backendUser) CanAnswer() bool { return u.Interactive() }

func (u backendUser) AskKey(ctx context.Context, question msg.Message) (key string, err error) {
	err = u.Form(ctx, u.Secret(question, &key))
	return key, err
}

func (u backendUser) AskModel(ctx context.Context, models, labels []string) (model string, err error) {
	options := make([]ui.Option, len(models))
	for i, name := range models {
		options[i] = ui.Option{Label: labels[i], Value: name}
	}
	model = models[0]
	err = u.Form(ctx, u.OneOfMany(msg.BackendsAskModel(), options, &model))
	return model, err
}

// offerBackend lets a person on a terminal add a back end where the project has none that is ready. Enter adds none.
// The project is set up by now, so a failed addition is shown and is no error.
func (a *app) offerBackend(ctx context.Context, root string) error {
	if !a.ui.Interactive() || a.caller.IsAgent() {
		return nil
	}
	cfg, err := config.Load(root)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(cfg.Review.Backends, func(name string) bool { return backend.Ready(name, cfg, root) }) {
		return nil
	}
	options, err := a.backendOptions(cfg, root)
	if err != nil {
		return err
	}
	var name string
	if err := a.ui.Form(ctx, a.ui.OneOf(msg.BackendsAskService(), options, &name)); err != nil {
		return err
	}
	if name == "" {
		return nil
	}
	err = a.addBackend(ctx, connect.Project{Root: root, Config: cfg}, connect.Request{Name: name})
	if err != nil && ctx.Err() == nil && !errors.Is(err, context.Canceled) {
		a.ui.Fail(err)
		return nil
	}
	return err
}

// backendOptions are what this machine has ready, then the known services.
func (a *app) backendOptions(cfg config.Config, root string) ([]ui.Option, error) {
	machine, err := backend.Discover(cfg, root)
	if err != nil {
		return nil, err
	}
	options := []ui.Option{{Label: a.ui.Text(msg.BackendsOptionLater())}}
	for _, name := range machine.Review.Backends {
		options = append(options, ui.Option{Label: a.ui.Text(msg.BackendsOptionReady(name)), Value: name})
	}
	for _, service := range backend.Services() {
		label := msg.BackendsOptionLocal(service.Name)
		if service.NeedsKey() {
			label = msg.BackendsOptionHosted(service.Name)
		}
		if !slices.Contains(machine.Review.Backends, service.Name) {
			options = append(options, ui.Option{Label: a.ui.Text(label), Value: service.Name})
		}
	}
	return options, nil
}
