package branch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/git"
	"parecer/internal/msg"
)

// Settings gives the settings that the gate goes by at a stage.
//
//   - Commit and Push: those of the work being judged, since a hook is its author's own tool. commit
//     is "" for what is checked out. Work that has none, such as an old branch, is not let off.
//   - Verify and Report: commit is the work's base, so that a branch cannot loosen its own gate.
func Settings(ctx context.Context, repo *git.Repo, stage gate.Stage, commit git.ID) (config.Config, error) {
	atHome := stage == gate.Commit || stage == gate.Push
	if atHome && commit == "" {
		return settingsHere(ctx, repo)
	}
	cfg, err := config.Read(repo.Tree(ctx, commit))
	switch {
	case config.IsMissing(err) && atHome:
		return settingsHere(ctx, repo)
	case config.IsMissing(err):
		return cfg, nil
	case stage == gate.Report && msg.ExitOf(err) == msg.ExitUsage:
		return cfg, nil // nobody can mend a past commit's settings, so the defaults stand in
	}
	return cfg, err
}

// settingsHere are the work tree's, else the last commit's, the trunk's or the defaults.
func settingsHere(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := Configured(ctx, repo)
	if !config.IsMissing(err) {
		return cfg, err
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil {
		return cfg, err
	}
	cfg, err = config.Read(repo.Tree(ctx, head))
	if !config.IsMissing(err) {
		return cfg, err
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return cfg, err
	}
	trunk, err := Trunk(ctx, repo, refs, head)
	if err != nil {
		return cfg, err
	}
	return Settings(ctx, repo, gate.Verify, trunk.ID)
}

// Configured reads the checked-out settings, with the local overrides. It refuses a project that has none.
func Configured(ctx context.Context, repo *git.Repo) (config.Config, error) {
	cfg, err := config.Load(repo.Root)
	if !config.IsMissing(err) {
		return cfg, err
	}
	files, err := Files(ctx, repo)
	if err != nil {
		return cfg, err
	}
	return config.LoadFrom(files)
}

// Files is the work tree, with what a sparse checkout keeps off the disk as it is committed.
func Files(ctx context.Context, repo *git.Repo) (fs.FS, error) {
	work := os.DirFS(repo.Root)
	leftOut, err := repo.LeftOut(ctx)
	if err != nil {
		return nil, err
	}
	if len(leftOut) == 0 {
		return work, nil
	}
	head, err := repo.Commit(ctx, "HEAD")
	s := sparse{work, repo.Tree(ctx, head), map[string]bool{}}
	for _, file := range leftOut {
		for name := file; !s.leftOut[name]; name = path.Dir(name) {
			s.leftOut[name] = true
		}
	}
	return s, err
}

// sparse reads the disk first. A file that the user deleted is not left out, so it stays deleted.
type sparse struct {
	work      fs.FS
	committed git.Tree
	leftOut   map[string]bool // files, and the folders above them
}

func (s sparse) holder(name string) fs.FS {
	if _, err := fs.Lstat(s.work, name); s.leftOut[name] && errors.Is(err, fs.ErrNotExist) {
		return s.committed
	}
	return s.work
}

func (s sparse) Open(name string) (fs.File, error)      { return s.holder(name).Open(name) }
func (s sparse) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(s.holder(name), name) }
func (s sparse) ReadLink(name string) (string, error)   { return fs.ReadLink(s.holder(name), name) }

func (s sparse) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.work, name)
	if !s.leftOut[name] || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	committed, err := s.committed.ReadDir(name)
	for _, entry := range committed {
		onDisk := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == entry.Name() })
		if !onDisk && s.leftOut[path.Join(name, entry.Name())] {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, err
}
