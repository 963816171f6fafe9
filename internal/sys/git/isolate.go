package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/proc"
)

// noFile is how git is told of an empty file, on every system. Git for Windows
// understands it, while some of its builds cannot open Windows' own NUL.
const noFile = "/dev/null"

// RemoteHead stands for the default branch of the remote.
const RemoteHead = "refs/remotes/origin/HEAD"

// Isolated is a bare view of the repository's history, branches and HEAD. It has
// none of the repository's settings, hooks or attributes, so nothing there can
// make git run a program, and what git writes goes to a temporary folder. Close it.
func (r *Repo) Isolated(ctx context.Context) (*Repo, error) {
	// Listing refs could otherwise start a partial clone's fetch.
	offline := &Repo{Root: r.Root, env: slices.Concat(r.env, []string{"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"})}
	refs, err := offline.Refs(ctx)
	if err != nil {
		return nil, err
	}
	var packed strings.Builder
	head, remoteHead := "", ""
	var seen []Ref // as the view will have them, with nothing that comes from the settings
	for _, ref := range refs {
		plain := Ref{Name: ref.Name, ID: ref.ID, Current: ref.Current}
		fmt.Fprintf(&packed, "%s %s\n", ref.ID, ref.Name)
		if ref.Current {
			head = "ref: " + ref.Name
		}
		if ref.Name == RemoteHead && ref.Target != "" {
			remoteHead, plain.Target = "ref: "+ref.Target, ref.Target
		}
		seen = append(seen, plain)
	}
	if r.Bare() && remoteHead == "" {
		remoteHead = head // a bare repository is the remote itself
	}
	if head == "" {
		head, _, err = offline.ask(ctx, "rev-parse", "-q", "--verify", "HEAD")
		if err != nil {
			return nil, err
		}
	}
	view, err := r.bare(ctx, gitFile{"HEAD", head}, gitFile{"packed-refs", packed.String()}, gitFile{RemoteHead, remoteHead}, r.borrowedObjects())
	if err != nil {
		return nil, err
	}
	// Listing them again would cost a process. A bare repository's view has one more, RemoteHead.
	if !r.Bare() {
		view.fixed = seen
	}
	return view, nil
}

// gitFile is a file of a git directory that we lay out by hand, which is quicker than "git init".
type gitFile struct{ name, text string }

// layOut makes dir a git directory for this repository's objects, with settings that end in the section [core], and with those of the files that have any text.
func (r *Repo) layOut(dir, settings string, files ...gitFile) error {
	if r.sha256 {
		settings += "repositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"
	}
	// Without this list, git would look for the parents that a shallow clone lacks.
	shallow, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err = errors.Join(os.MkdirAll(filepath.Join(dir, "objects", "info"), 0o700), os.MkdirAll(filepath.Join(dir, filepath.Dir(RemoteHead)), 0o700))
	for _, f := range append([]gitFile{{"config", settings}, {"HEAD", "ref: refs/heads/none\n"}, {"shallow", string(shallow)}}, files...) {
		if f.text != "" {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, f.name), []byte(f.text), 0o600))
		}
	}
	return err
}

// borrowedObjects lets another git directory read this repository's objects.
func (r *Repo) borrowedObjects() gitFile { return gitFile{"objects/info/alternates", r.objects + "\n"} }

// bare makes a temporary repository out of the files that have any text.
func (r *Repo) bare(ctx context.Context, files ...gitFile) (*Repo, error) {
	fetching, err := r.fetchEnv(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "parecer-git-")
	if err != nil {
		return nil, err
	}
	view := &Repo{
		Root: dir, Dir: dir, CommonDir: dir, Shallow: r.Shallow, sha256: r.sha256, scratch: dir,
		objects: filepath.Join(dir, "objects"),
		env: proc.CleanEnv("GIT_DIR="+dir, "GIT_CONFIG_GLOBAL="+noFile, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
			"XDG_CONFIG_HOME="+dir),
	}
	view.fetching, view.env = fetching, append(view.env, fetching...)
	if err := r.layOut(dir, "[user]\nname = parecer\nemail = parecer@localhost\n[core]\nbare = true\n", files...); err != nil {
		view.Close()
		return nil, err
	}
	return view, nil
}

// Scratch is the same repository, except that new objects, such as a snapshot's,
// go to a temporary folder. Close it.
func (r *Repo) Scratch() (*Repo, error) {
	dir, err := os.MkdirTemp("", "parecer-objects-")
	if err != nil {
		return nil, err
	}
	view := &Repo{
		Root: r.Root, Dir: r.Dir, CommonDir: r.CommonDir, HooksDir: r.HooksDir, Index: r.Index, Shallow: r.Shallow,
		sha256: r.sha256, objects: dir, scratch: dir, env: append(slices.Clone(r.env), "GIT_OBJECT_DIRECTORY="+dir),
	}
	info := filepath.Join(dir, "info")
	err = errors.Join(os.Mkdir(info, 0o700), os.WriteFile(filepath.Join(info, "alternates"), []byte(r.objects+"\n"), 0o600))
	if err != nil {
		view.Close()
		return nil, err
	}
	return view, nil
}
