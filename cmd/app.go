package cmd

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/ui"
)

// app is what every command starts from: the user, and the repository once it is asked for.
type app struct {
	ui     *ui.UI
	caller aitool.Caller
	repo   *git.Repo
}

func newApp() *app {
	return &app{ui: ui.New(os.Stdin, os.Stdout, os.Stderr, languageHere), caller: aitool.FindCaller(os.Getenv)}
}

// repository opens the repository around the working directory.
func (a *app) repository(ctx context.Context) (repo *git.Repo, err error) {
	if a.repo == nil {
		a.repo, err = git.Open(ctx, ".")
	}
	return a.repo, err
}

// onlyRead is the first step of a command that changes nothing. The objects of its snapshots and
// merges go to a temporary folder, so that it leaves none behind and works in a read-only repository.
func (a *app) onlyRead(c *cobra.Command, _ []string) error {
	repo, err := a.repository(c.Context())
	if err != nil {
		return err
	}
	defer repo.Close()
	a.repo, err = repo.Scratch()
	return err
}

// configured opens the repository and loads its settings.
func (a *app) configured(ctx context.Context) (*git.Repo, config.Config, error) {
	return a.settings(ctx, branch.Configured)
}

func (a *app) settings(ctx context.Context, read func(context.Context, *git.Repo) (config.Config, error)) (*git.Repo, config.Config, error) {
	repo, err := a.repository(ctx)
	if err != nil {
		return nil, config.Config{}, err
	}
	cfg, err := read(ctx, repo)
	if !config.IsMissing(err) {
		a.ui.Speak(cfg.Language)
	}
	return repo, cfg, err
}

// project is the repository under the settings that are in force, with the branches read.
func (a *app) project(ctx context.Context) (*branch.Project, error) {
	repo, cfg, err := a.settings(ctx, branch.InForce)
	if err != nil {
		return nil, err
	}
	return branch.Open(ctx, repo, cfg, "")
}

// uncommitted views the index, or the work tree.
func (a *app) uncommitted(ctx context.Context, staged bool) (branch.State, error) {
	p, err := a.project(ctx)
	if err != nil {
		return branch.State{}, err
	}
	return p.Uncommitted(ctx, staged)
}

// typed is this run's command line, for a person to run in an agent's place.
func typed() string { return proc.CommandLine(append([]string{"parecer"}, os.Args[1:]...)) }

func (a *app) close() {
	if a.repo != nil {
		a.repo.Close()
	}
}

// languageHere is the language of the project around the working directory, else the system's.
func languageHere() config.Language {
	dir, _ := os.Getwd()
	for {
		if cfg, err := config.Read(os.DirFS(dir)); !config.IsMissing(err) {
			return cfg.Language
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ui.SystemLanguage()
		}
		dir = parent
	}
}
