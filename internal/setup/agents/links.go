package agents

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/secret"
)

// ErrBadLink is the cause for a link that leaves the project, enters .git, ends at a .env file, or goes round in a circle.
var ErrBadLink = errors.New("a link that does not lead to a file of the project")

// maxLinks is how many links one path may pass through.
const maxLinks = 16

// ReadText reads any text file of a project, through links that stay inside it.
// A git tree by itself would give a link's target as its text, and a work tree any file of the machine.
func ReadText(fsys fs.FS, file string) (string, error) {
	_, text, err := read(fsys, file)
	return text, err
}

// read also gives the path at which the links end.
func read(fsys fs.FS, file string) (target, text string, err error) {
	target, err = resolve(fsys, file)
	if err != nil {
		return "", "", err
	}
	data, err := disk.Read(fsys, target)
	if err != nil {
		return "", "", err
	}
	text, err = disk.UserText(file, data)
	return target, text, err
}

// resolve gives the path that a name leads to, with no link left in it.
func resolve(fsys fs.FS, name string) (string, error) {
	bad := &fs.PathError{Op: "open", Path: name, Err: ErrBadLink}
	at, rest, links := ".", strings.Split(name, "/"), 0
	for len(rest) > 0 {
		next := path.Join(at, rest[0])
		if !fs.ValidPath(next) || strings.EqualFold(rest[0], ".git") {
			return "", bad
		}
		rest = rest[1:]
		info, err := fs.Lstat(fsys, next)
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			if len(rest) > 0 && !info.IsDir() {
				return "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
			}
			at = next
			continue
		}
		target, err := fs.ReadLink(fsys, next)
		if err != nil {
			return "", err
		}
		links++
		if links > maxLinks || path.IsAbs(target) || filepath.IsAbs(target) {
			return "", bad
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	// A link to a .env file would send its secrets to a model, so it is refused even where git tracks that file.
	if links > 0 && secret.IsEnvFile(at) {
		return "", bad
	}
	return at, nil
}

// LinksWithin wraps a work tree so that a link may lead only to a path that content also has. With a
// git tree as content, a link therefore never leads to a file that git ignores.
func LinksWithin(work, content fs.FS) fs.FS { return linksWithin{work, content} }

type linksWithin struct {
	fs.FS
	content fs.FS
}

func (l linksWithin) Lstat(name string) (fs.FileInfo, error)     { return fs.Lstat(l.FS, name) }
func (l linksWithin) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(l.FS, name) }

func (l linksWithin) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(l.FS, name)
	if err != nil {
		return "", err
	}
	if _, err := resolve(l.content, path.Dir(name)+"/"+filepath.ToSlash(target)); err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: ErrBadLink}
	}
	return target, nil
}
