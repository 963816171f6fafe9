// Package git is the one door to git. Whatever the gate depends on is asked of
// the git executable, because go-git gives wrong answers inside hooks.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// ID names an object. The empty ID is "none".
type ID string

// Short is the start of an id, for messages.
func (id ID) Short() string { return string(id[:min(7, len(id))]) }

// Repo is an open repository. Paths are absolute.
type Repo struct {
	Root      string // the work tree
	Dir       string // this work tree's git directory
	CommonDir string // the git directory that linked work trees share
	HooksDir  string // where git looks for hooks, after core.hooksPath
	Index     string // the index in use: inside a commit hook, the one being committed
	Shallow   bool

	objects  string
	sha256   bool
	env      []string
	fetching []string // see fetchEnv; set on a temporary repository of a partial clone
	fixed    []Ref    // the branches of an isolated repository, which never move
	scratch  string   // set on an isolated repository, and removed by Close

	reader runningGit // cat-file, for objects
	differ runningGit // diff-tree, for the differences between trees

	mu    sync.Mutex // guards trees
	trees map[ID][]Entry

	merging sync.Mutex // one merge at a time
	merger  *Repo      // where three-way merges run
}

// Open finds the repository around dir. For ".", git's own variables count, as a hook needs.
func Open(ctx context.Context, dir string) (*Repo, error) {
	r := unopened(dir)
	out, err := r.output(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "hooks", "--git-path", "index", "--git-path", "objects", "--is-shallow-repository", "--show-object-format")
	if msg.Is(err, msg.GitFailedID) {
		return nil, msg.Usage(msg.GitNoRepository()).Because(errors.Unwrap(err))
	} else if err != nil {
		return nil, err
	}
	f := strings.Split(out, "\n")
	if len(f) != 8 {
		return nil, msg.Usage(msg.GitTooOld())
	}
	for i, field := range []*string{&r.Root, &r.Dir, &r.CommonDir, &r.HooksDir, &r.Index, &r.objects} {
		*field = filepath.FromSlash(f[i])
	}
	r.Shallow, r.sha256 = f[6] == "true", f[7] == "sha256"
	return r, nil
}

// inFolder can run git in any folder. It drops the variables with which git points a hook at the hook's own repository.
func inFolder(dir string) *Repo {
	return &Repo{Root: dir, env: slices.DeleteFunc(os.Environ(), locatesRepository)}
}

func locatesRepository(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}, name)
}

// Close ends the git processes that are still running, and removes what was temporary.
func (r *Repo) Close() {
	var closing sync.WaitGroup
	closing.Go(r.differ.close)
	r.reader.close()
	closing.Wait()
	if r.merger != nil {
		r.merger.Close()
		r.merger = nil
	}
	if r.scratch != "" {
		disk.Discard(r.scratch)
	}
}

// StateDir is where parecer keeps this work tree's private files.
func (r *Repo) StateDir() string { return filepath.Join(r.Dir, "parecer") }

// call is one run of git, in the root of the work tree.
type call struct {
	args   []string
	env    []string
	stdin  io.Reader
	limit  int  // of stdout, in bytes
	allow1 bool // exit 1 means "no", not failure
}

func (r *Repo) command(args []string, env ...string) proc.Cmd {
	return proc.Cmd{Path: "git", Args: args, Dir: r.Root, Env: slices.Concat(r.env, env), Attached: true}
}

func (r *Repo) run(ctx context.Context, c call) (proc.Result, error) {
	cmd := r.command(c.args, c.env...)
	cmd.Stdin, cmd.MaxOutput = c.stdin, c.limit
	result, err := proc.Run(ctx, cmd)
	switch {
	case ctx.Err() != nil || errors.Is(err, proc.ErrOutputLimit):
		return result, err
	case err != nil:
		return result, msg.Other(msg.GitMissing()).Because(err)
	case result.Code == 0 || result.Code == 1 && c.allow1:
		return result, nil
	}
	said := bytes.TrimSpace(result.Stderr)
	if len(said) == 0 {
		said = result.Stdout
	}
	return result, msg.Other(msg.GitFailed(subcommand(c.args))).Because(errors.New(string(said)))
}

func subcommand(args []string) string {
	for strings.HasPrefix(args[0], "-") && len(args) > 1 {
		if args[0] == "-c" {
			args = args[1:] // The setting follows as a word of its own.
		}
		args = args[1:]
	}
	return args[0]
}

// output runs git and returns its stdout without the last newline.
func (r *Repo) output(ctx context.Context, args ...string) (string, error) {
	result, err := r.run(ctx, call{args: args})
	return strings.TrimSuffix(string(result.Stdout), "\n"), err
}

// ask is output for a command that exits 1 to say "no" or "none".
func (r *Repo) ask(ctx context.Context, args ...string) (out string, yes bool, err error) {
	result, err := r.run(ctx, call{args: args, allow1: true})
	return strings.TrimSuffix(string(result.Stdout), "\n"), err == nil && result.Code == 0, err
}

// Setting reads a git config value; "" when it is unset.
func (r *Repo) Setting(ctx context.Context, key string) (string, error) {
	value, _, err := r.ask(ctx, "config", "--get", key)
	return value, err
}

// feed is output for a command that reads some text.
func (r *Repo) feed(ctx context.Context, input string, args ...string) (string, error) {
	result, err := r.run(ctx, call{args: args, stdin: strings.NewReader(input)})
	return strings.TrimSuffix(string(result.Stdout), "\n"), err
}

// splitAtNUL reads the list that a command prints when it is given -z.
func splitAtNUL(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// Release is a version of git.
type Release struct{ Major, Minor int }

func (v Release) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// AtLeast compares versions.
func (v Release) AtLeast(other Release) bool {
	return v.Major > other.Major || v.Major == other.Major && v.Minor >= other.Minor
}

// InstalledRelease asks the git on PATH for its version. It needs no repository.
func InstalledRelease(ctx context.Context) (Release, error) {
	var v Release
	out, err := new(Repo).output(ctx, "version")
	if err == nil {
		_, err = fmt.Sscanf(out, "git version %d.%d", &v.Major, &v.Minor)
	}
	return v, err
}
