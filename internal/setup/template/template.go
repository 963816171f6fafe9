// Package template reads the template that a project starts from and follows: any
// repository or folder with an .agents/ folder. It runs none of a template's commands.
package template

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Template is one version of a template, read but not yet rendered. Close it.
type Template struct {
	Address Address
	Commit  git.ID // empty for a folder that is no repository
	content

	repo *git.Repo
}

// Open reads the template at an address.
func Open(ctx context.Context, address Address) (*Template, error) {
	t := &Template{Address: address}
	if err := t.load(ctx); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close removes the downloaded copy.
func (t *Template) Close() {
	if t != nil && t.repo != nil {
		t.repo.Close()
	}
}

// String names the template and its version.
func (t *Template) String() string {
	name := t.Address.String()
	if t.Address.Ref != "" {
		name += "#" + t.Address.Ref
	}
	if t.Commit != "" {
		name += " (" + t.Commit.Short() + ")"
	}
	return name
}

// Manifest reads the manifest of the project at root, which names its template. A project with none gets the zero value.
func Manifest(root string) (reconcile.Manifest, error) {
	text, err := disk.ReadText(os.DirFS(root), reconcile.ManifestPath)
	if isAbsent(err) {
		return reconcile.Manifest{}, nil
	}
	if err != nil {
		return reconcile.Manifest{}, err
	}
	manifest, err := reconcile.ParseManifest([]byte(text))
	if err != nil {
		return manifest, msg.Usage(msg.SyncBadManifest()).Because(err)
	}
	return manifest, nil
}

func (t *Template) load(ctx context.Context) (err error) {
	location, shown := t.Address.Location, t.Address.String()
	isLocal := !isURL(location)
	if isLocal && !exists(location) {
		return msg.Usage(msg.TemplateNotFound(shown))
	}
	if !isLocal || exists(filepath.Join(location, ".git")) || git.IsBare(location) || !isFolder(location) {
		if err := t.download(ctx); err != nil {
			return err
		}
	}
	switch {
	case t.Commit != "":
		t.content, err = read(t.repo.Tree(ctx, t.Commit), shown)
	case t.Address.Ref != "":
		err = msg.Usage(msg.TemplateNoRef(t.Address.Ref, shown))
	case isLocal && isFolder(location):
		t.content, err = readFolder(location, shown)
	default:
		err = msg.Usage(msg.TemplateNoHead(shown))
	}
	return err
}

func (t *Template) download(ctx context.Context) (err error) {
	t.repo, err = git.Download(ctx, t.Address.Location)
	if msg.Is(err, msg.GitFailedID) {
		// git repeats the address, at times with its password.
		said := strings.ReplaceAll(errors.Unwrap(err).Error(), t.Address.Location, t.Address.String())
		return msg.Usage(msg.TemplateCannotFetch(t.Address.String())).Because(errors.New(said))
	}
	if err != nil {
		return err
	}
	t.Commit, err = t.repo.Commit(ctx, cmp.Or(t.Address.Ref, "HEAD"))
	return err
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func readFolder(dir, shown string) (content, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return content{}, err
	}
	defer func() { _ = root.Close() }()
	return read(root.FS(), shown)
}

// Warnings names what the template has and a project will not get.
func (t *Template) Warnings() []msg.Message {
	if t == nil {
		return nil
	}
	var warnings []msg.Message
	if len(t.links) > 0 {
		warnings = append(warnings, msg.TemplateLinks(strings.Join(t.links, ", ")))
	}
	if t.hasUncommittedChanges() {
		warnings = append(warnings, msg.TemplateUncommitted(t.Address.String()))
	}
	return warnings
}

// hasUncommittedChanges compares the files itself: "git status" there would run that repository's filters.
func (t *Template) hasUncommittedChanges() bool {
	if t.Commit == "" || t.Address.Ref != "" || isURL(t.Address.Location) {
		return false
	}
	onDisk, err := readFolder(t.Address.Location, "")
	return err == nil && !slices.EqualFunc(sorted(onDisk.files), sorted(t.files), func(a, b handover.File) bool {
		return a.Path == b.Path && reconcile.Sum(a.Content) == reconcile.Sum(b.Content)
	})
}

func sorted(files []handover.File) []handover.File {
	return slices.SortedFunc(slices.Values(files), func(a, b handover.File) int { return strings.Compare(a.Path, b.Path) })
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
