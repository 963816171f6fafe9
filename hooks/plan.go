package hooks

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"parecer/internal/config"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// plan is the steps of an installation or a removal. Each step is atomic, and
// they are ordered so that stopping after any of them loses nothing and the
// next run plans the rest.
type plan struct {
	repo     *git.Repo
	binary   string
	settings config.Config // for the committed lines
	steps    []step
}

type step struct {
	said msg.Message // empty where another step's message covers this one
	do   func(context.Context) error
}

func newPlan(repo *git.Repo) (*plan, error) {
	binary, err := os.Executable()
	return &plan{repo: repo, binary: filepath.ToSlash(linkTo(binary))}, err
}

// linkTo prefers the name by which the user reaches the binary to the file's own. A package manager
// keeps each version in a folder of its own, and an upgrade only moves the link on PATH.
func linkTo(binary string) string {
	own, _ := os.Stat(binary)
	for _, name := range []string{"parecer", os.Args[0]} {
		found, _ := proc.LookPath(name)
		link, _ := filepath.Abs(found)
		if info, err := os.Stat(link); err == nil && own != nil && os.SameFile(own, info) {
			return link
		}
	}
	return binary
}

// messages says what steps do, each thing once.
func messages(steps []step) []msg.Message {
	var said []msg.Message
	for _, s := range steps {
		same := func(m msg.Message) bool { return m.ID == s.said.ID && slices.Equal(m.Args, s.said.Args) }
		if s.said.ID != "" && !slices.ContainsFunc(said, same) {
			said = append(said, s.said)
		}
	}
	return said
}

// apply runs the steps, and says what was done even when one fails.
func (p *plan) apply(ctx context.Context) ([]msg.Message, error) {
	for i, s := range p.steps {
		if err := s.do(ctx); err != nil {
			return messages(p.steps[:i]), err
		}
	}
	return messages(p.steps), nil
}

// change plans a step on a file. It is rooted at the git directory or the work tree, so no link leads it elsewhere.
func (p *plan) change(said msg.Message, file string, do func(root *disk.Root, name string) error) {
	p.steps = append(p.steps, step{said, func(context.Context) error {
		base := p.repo.CommonDir
		name, inside := within(base, file)
		if !inside {
			base = p.repo.Root
			name, _ = within(base, file)
		}
		root, err := disk.Open(base)
		if err != nil {
			return err
		}
		defer root.Close()
		return do(root, name)
	}})
}

func (p *plan) write(said msg.Message, file, text string, perm fs.FileMode) {
	p.change(said, file, func(root *disk.Root, name string) error { return root.Write(name, []byte(text), perm) })
}

// script plans to write an executable file, unless it is there already.
func (p *plan) script(said msg.Message, file, text string) {
	if h := readHook(file); h.text != text || !h.runnable() {
		p.write(said, file, text, 0o755)
	}
}

// rename plans to give a file another name in its folder.
func (p *plan) rename(said msg.Message, file, base string) {
	p.change(said, file, func(root *disk.Root, name string) error {
		return root.Rename(name, filepath.ToSlash(filepath.Join(filepath.Dir(name), base)))
	})
}

// remove plans to delete a file or a folder, if it is there.
func (p *plan) remove(said msg.Message, file string) {
	if _, err := os.Lstat(file); err == nil {
		p.change(said, file, (*disk.Root).RemoveAll)
	}
}

// set plans to write a git setting, unless local has it already.
func (p *plan) set(said msg.Message, local map[string]string, key, value string) {
	if now, isSet := local[key]; !isSet || now != value {
		p.steps = append(p.steps, step{said, func(ctx context.Context) error { return p.repo.Set(ctx, key, value) }})
	}
}

// unset plans to remove a git setting, if local has it.
func (p *plan) unset(said msg.Message, local map[string]string, key string) {
	if _, isSet := local[key]; isSet {
		p.steps = append(p.steps, step{said, func(ctx context.Context) error { return p.repo.Unset(ctx, key) }})
	}
}

// about builds a message about a file.
func (p *plan) about(say func(path string) msg.Message, file string) msg.Message {
	return say(shown(p.repo, file))
}

// shown is a path as a message gives it: from the project's root, where it lies under it.
func shown(repo *git.Repo, file string) string {
	if name, inside := within(repo.Root, file); inside {
		return name
	}
	return file
}

func within(dir, file string) (name string, inside bool) {
	name, err := filepath.Rel(dir, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// isFolder is false for a link to one, which nothing is written through.
func isFolder(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir()
}
