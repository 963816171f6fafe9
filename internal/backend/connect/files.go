// Package connect adds, lists and removes back ends: their settings, in the
// project and among the user's own, and their keys.
package connect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"parecer/internal/config"
	"parecer/internal/sys/disk"
)

// Project is where a back end is added. The zero value stands for no project.
type Project struct {
	Root   string
	Config config.Config // with the local settings
}

func (p Project) exists() bool { return p.Root != "" }

// file is a settings file that is being edited in memory. Nothing is written until every edit is known to work.
type file struct {
	config.BackendFile
	config.Backends // as it was read

	dir, name string
	original  string
}

func openFile(dir, name, shown string) (*file, error) {
	data, err := disk.Read(os.DirFS(dir), name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// What cannot be read as text is refused before it is edited.
	if _, err := disk.UserText(shown, data); err != nil {
		return nil, err
	}
	f := &file{dir: dir, name: name, original: disk.Editable(data)}
	f.BackendFile = config.BackendFile{Path: shown, Text: f.original}
	f.Backends, err = f.Read()
	return f, err
}

// save writes the file, or deletes it if it is left empty.
func (f *file) save() error {
	root, err := disk.Create(f.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if f.Text == "" {
		return root.Remove(f.name)
	}
	return root.Write(f.name, []byte(f.Text), 0o666)
}

// files are the three places that name back ends. Outside a project there is only the user's.
type files struct{ user, local, shared *file }

func openFiles(p Project) (files, error) {
	dir, err := config.UserDir()
	if err != nil {
		return files{}, err
	}
	var all files
	all.user, err = openFile(dir, config.UserBackends, filepath.Join(dir, config.UserBackends))
	if err != nil {
		return files{}, err
	}
	if !p.exists() {
		return all, nil
	}
	all.local, err = openFile(config.LocalRoot(p.Root), config.LocalPath, config.LocalPath)
	if err != nil {
		return files{}, err
	}
	all.shared, err = openFile(p.Root, config.Path, config.Path)
	if err != nil {
		return files{}, err
	}
	// Where config.toml leaves the list out, the team has the default one.
	team, err := config.Read(os.DirFS(p.Root))
	all.shared.Order = team.Review.Backends
	if !all.local.Orders {
		all.local.Order = all.shared.Order
	}
	return all, err
}

// save writes the files that changed, and names them.
func (all files) save() (changed []string, err error) {
	for _, f := range []*file{all.user, all.shared, all.local} {
		if f == nil || f.Text == f.original {
			continue
		}
		if err := f.save(); err != nil {
			return nil, err
		}
		changed = append(changed, f.Path)
	}
	return changed, nil
}

func withFirst(name string, order []string) []string {
	return append([]string{name}, without(name, order)...)
}

func without(name string, order []string) []string {
	return slices.DeleteFunc(slices.Clone(order), func(other string) bool { return other == name })
}
