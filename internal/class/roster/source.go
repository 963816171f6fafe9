package roster

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"parecer/internal/sys/disk"
)

// Source is the roster that a class was collected from. Each clone keeps it, so that later commands can suggest it.
type Source struct {
	File    string `json:"file"`
	Columns string `json:"columns,omitempty"`
}

const sourceFile = ".git/parecer-roster.json"

func (s Source) saveIn(clone string) (err error) {
	if s.File, err = filepath.Abs(s.File); err != nil {
		return err
	}
	data, encodeErr := json.Marshal(s)
	root, err := disk.Open(clone)
	if err := errors.Join(encodeErr, err); err != nil {
		return err
	}
	defer root.Close()
	return root.Write(sourceFile, data, 0o666)
}

// SourceOf finds the roster that some clones were collected from. It is empty where none of them says, or the file is gone.
func SourceOf(clones []string) Source {
	for _, clone := range clones {
		var s Source
		data, _ := disk.Read(os.DirFS(clone), sourceFile)
		if json.Unmarshal(data, &s) != nil {
			continue
		}
		if _, err := os.Stat(s.File); err == nil {
			return s
		}
	}
	return Source{}
}

// RepositoryAround gives the top of the work tree that a place is or lies in; "" where there is none. The place need not exist.
func RepositoryAround(place string) string {
	for _, dir := range Upwards(place) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// Upwards lists the absolute path of a place, and then each folder above it.
func Upwards(place string) (dirs []string) {
	dir, _ := filepath.Abs(place)
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// CreatePrivate opens a folder for files about a class, and makes it if need be. If that is a new folder inside a
// repository, git is told to ignore it. Otherwise one "git add -A" in the course's template would hand it to every student.
func CreatePrivate(dir string) (*disk.Root, error) {
	entries, _ := os.ReadDir(dir)
	root, err := disk.Create(dir)
	if err != nil || len(entries) > 0 || RepositoryAround(dir) == "" {
		return root, err
	}
	if err := root.Ignore("."); err != nil {
		root.Close()
		return nil, err
	}
	return root, nil
}
