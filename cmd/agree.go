package cmd

import (
	"context"
	"os"

	"parecer/internal/backend"
	"parecer/internal/backend/consent"
	"parecer/internal/config"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/debug"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// agreeToVariables names each variable that the project's settings would newly send somewhere, and
// then lets it be sent. With all, it also names those that may be sent already. Under an AI tool it only warns.
func (a *app) agreeToVariables(ctx context.Context, all bool) error {
	repo, cfg, err := a.configured(ctx)
	if err != nil {
		return err
	}
	for _, pair := range consent.Pairs(cfg) {
		if all || !pair.Agreed(repo) {
			if err := a.agreeTo(pair); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *app) agreeTo(pair consent.Pair) error {
	address := debug.Scrub(pair.Address)
	if !pair.Agreed(a.repo) && a.caller.IsAgent() {
		a.ui.Warn(msg.ConsentPersonOnly(address, pair.Variable))
		return nil
	}
	a.ui.Say(msg.ConsentSends(address, pair.Variable))
	return pair.Agree(a.repo)
}

// clonedCommands names the commands that a clone's own settings and hook jobs can run once init is done.
func (a *app) clonedCommands(root string) (msg.Message, bool) {
	project := os.DirFS(root)
	var files []handover.File
	for _, name := range []string{config.Path, config.LocalPath, hookmanager.FindConfig(project)} {
		if content, err := disk.Read(project, name); err == nil {
			files = append(files, handover.File{Path: name, Content: content})
		}
	}
	list := a.listCommands(files)
	return msg.ConsentCommands(list), list != ""
}

// trustedBackends gives the settings for a command that may be tried on a stranger's repository.
// Until init has run there, the person's own back ends take the place of the project's.
func (a *app) trustedBackends(root string, cfg config.Config) (config.Config, error) {
	if !cfg.Uninitialised {
		return cfg, nil
	}
	a.ui.Note(msg.ConsentOwnBackends())
	return backend.Own(cfg, root)
}
