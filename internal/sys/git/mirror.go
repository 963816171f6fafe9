package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	gitconfig "github.com/go-git/go-git/v5/plumbing/format/config"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Where a mirror keeps the tips that its origin no longer has, as PREFIX/ID/BRANCH.
// They pass for remotes' branches, so that every git tool shows them.
const (
	RewrittenRefs = "refs/remotes/parecer-rewritten/" // the branch was force-pushed
	DeletedRefs   = "refs/remotes/parecer-deleted/"   // the branch is gone
	seenRefs      = "refs/remotes/parecer-seen/"      // a fetch is under way, or was stopped
	originRefs    = "refs/remotes/origin/"
)

// IsKept reports whether a ref is a tip that the origin no longer has.
func IsKept(ref string) bool {
	return strings.HasPrefix(ref, RewrittenRefs) || strings.HasPrefix(ref, DeletedRefs) || strings.HasPrefix(ref, seenRefs)
}

// Mirror is a clone of someone else's repository, which only ever follows it.
// It never asks for a password, and no hook, filter or submodule has a say.
type Mirror struct{ repo *Repo }

// NewMirror names a mirror at an absolute path, which need not exist yet.
func NewMirror(ctx context.Context, dir string) Mirror {
	env := append(slices.DeleteFunc(os.Environ(), locatesRepository),
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
		"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir),
		"LC_ALL=C") // whyNotFetched reads git's words
	outside := &Repo{Root: filepath.Dir(dir), env: env}
	// On Windows ssh finds the console even with no terminal. Whoever chose an ssh command keeps it.
	chosen, _ := outside.Setting(ctx, "core.sshCommand")
	if chosen+os.Getenv("GIT_SSH")+os.Getenv("GIT_SSH_COMMAND") == "" {
		env = append(env, "GIT_SSH_COMMAND=ssh -o BatchMode=yes")
	}
	return Mirror{&Repo{Root: dir, env: env}}
}

// noHooksOrUpkeep keeps the user's own hooks, which may run a project's jobs, and background work out of a mirror.
var noHooksOrUpkeep = []string{
	"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "credential.interactive=false",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false",
}

// Clone makes the mirror, whole or not at all, with no files checked out yet.
func (m Mirror) Clone(ctx context.Context, address string) error {
	parent := filepath.Dir(m.repo.Root)
	// The git of a run that was killed may still be writing, so each run clones into a folder of its own.
	prefix := "." + filepath.Base(m.repo.Root) + ".parecer-tmp"
	leftovers, _ := os.ReadDir(parent)
	for _, left := range leftovers {
		if strings.HasPrefix(left.Name(), prefix) {
			disk.Discard(filepath.Join(parent, left.Name()))
		}
	}
	unfinished := Mirror{&Repo{Root: filepath.Join(parent, prefix+strconv.Itoa(os.Getpid())), env: m.repo.env}}
	defer disk.Discard(unfinished.repo.Root)
	err := m.transfer(ctx, parent, "clone", "--quiet", "--no-checkout", "--no-local", "--no-recurse-submodules", "--template=",
		"--origin=origin", "--config=core.symlinks=false", "--", address, unfinished.repo.Root)
	if err != nil {
		return err
	}
	if err := unfinished.dropLocalBranch(ctx); err != nil {
		return err
	}
	return os.Rename(unfinished.repo.Root, m.repo.Root)
}

// dropLocalBranch removes the branch that a clone starts with, which no fetch would move.
func (m Mirror) dropLocalBranch(ctx context.Context) error {
	refs, err := m.repo.Refs(ctx)
	if err != nil {
		return err
	}
	var commands []string
	for _, ref := range refs {
		if ref.Current {
			commands = append(commands, "delete "+ref.Name)
		}
	}
	return m.updateRefs(ctx, commands)
}

// Update fetches every branch, and names those that were force-pushed. Their earlier tips are kept.
// Only one process at a time may call it, since it takes any lock in the mirror for that of a run that was stopped.
func (m Mirror) Update(ctx context.Context, address string) (rewritten []string, err error) {
	m.clearFetch()
	before, err := m.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	// The tips are put away first, so that being stopped after the fetch loses none.
	var commands []string
	for _, ref := range before {
		branchName, ok := strings.CutPrefix(ref.Name, originRefs)
		if ok && branchName != "HEAD" {
			commands = append(commands, "update "+seenRefs+string(ref.ID)+"/"+branchName+" "+string(ref.ID))
		}
	}
	if err := m.updateRefs(ctx, commands); err != nil {
		return nil, err
	}
	// The remote's own HEAD is not asked for: an empty repository has none.
	fetchErr := m.transfer(ctx, m.repo.Root, "fetch", "--quiet", "--prune", "--no-tags", "--no-recurse-submodules",
		"--", address, "+refs/heads/*:"+originRefs+"*")
	rewritten, err = m.sortSeen(ctx)
	if fetchErr != nil {
		return nil, fetchErr
	}
	return rewritten, err
}

// sortSeen goes through the tips that were noted before a fetch. One that the origin still has is forgotten. Any other is
// kept, as a rewritten or as a deleted branch.
func (m Mirror) sortSeen(ctx context.Context) (rewritten []string, err error) {
	refs, err := m.repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	gone, err := m.repo.output(ctx, "rev-list", "--glob="+seenRefs+"*", "--not", "--glob="+originRefs+"*", "--")
	if err != nil {
		return nil, err
	}
	var commands []string
	for _, ref := range refs {
		name, seen := strings.CutPrefix(ref.Name, seenRefs)
		if !seen {
			continue
		}
		commands = append(commands, "delete "+ref.Name)
		_, branchName, _ := strings.Cut(name, "/")
		switch {
		case !strings.Contains(gone, string(ref.ID)):
		case slices.ContainsFunc(refs, func(r Ref) bool { return r.Name == originRefs+branchName }):
			rewritten = append(rewritten, branchName)
			commands = append(commands, "update "+RewrittenRefs+name+" "+string(ref.ID))
		default:
			commands = append(commands, "update "+DeletedRefs+name+" "+string(ref.ID))
		}
	}
	return rewritten, m.updateRefs(ctx, commands)
}

func (m Mirror) updateRefs(ctx context.Context, commands []string) error {
	if len(commands) == 0 {
		return nil
	}
	_, err := m.repo.feed(ctx, strings.Join(commands, "\n")+"\n", slices.Concat(noHooksOrUpkeep, []string{"update-ref", "--stdin"})...)
	return err
}

// Show checks out the origin's default branch, detached. Like any checkout, it refuses to overwrite an edit.
func (m Mirror) Show(ctx context.Context) error {
	refs, err := m.repo.Refs(ctx)
	if err != nil {
		return err
	}
	// Someone has made a branch here and is working on it.
	if slices.ContainsFunc(refs, func(ref Ref) bool { return ref.Current }) {
		return nil
	}
	for _, prefix := range []string{originRefs + "HEAD", originRefs + "main", originRefs + "master", originRefs} {
		i := slices.IndexFunc(refs, func(ref Ref) bool { return strings.HasPrefix(ref.Name, prefix) })
		if i < 0 {
			continue
		}
		// With none of the user's settings there is no filter that the repository's attributes could name.
		plain := &Repo{Root: m.repo.Root, env: proc.CleanEnv("GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1")}
		checkOut := slices.Concat(noHooksOrUpkeep, []string{"checkout", "--quiet", "--detach", string(refs[i].ID), "--"})
		if _, err := plain.output(ctx, checkOut...); err == nil {
			return nil
		}
		if err := m.clearCheckout(ctx, refs[i].ID); err != nil {
			return err
		}
		_, err := plain.output(ctx, checkOut...)
		return err
	}
	return nil
}

// transfer runs a command that reaches the origin. It has no terminal, so ssh cannot prompt either.
func (m Mirror) transfer(ctx context.Context, dir string, args ...string) error {
	result, err := proc.Run(ctx, proc.Cmd{Path: "git", Args: slices.Concat(noHooksOrUpkeep, args), Dir: dir, Env: m.repo.env})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return msg.Other(msg.GitMissing()).Because(err)
	}
	if result.Code != 0 {
		return whyNotFetched(string(result.Stderr))
	}
	return nil
}

func whyNotFetched(stderr string) error {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(strings.ToLower(stderr), phrase) })
	}
	switch {
	case says("terminal prompts disabled", "unable to get password", "authentication failed", "permission denied", "error: 403", "error: 401"):
		return msg.Other(msg.CollectNeedsLogin())
	case says("no space left", "quota exceeded"):
		return msg.Other(msg.CollectDiskFull())
	case says("host key verification failed"):
		return msg.Other(msg.CollectUnknownHostKey())
	case says("not found", "does not exist", "does not appear to be a git repository", "not allowed", "not valid: is this a git", "strange "):
		return msg.Other(msg.CollectNotFound())
	case says("could not resolve", "failed to connect", "couldn't connect", "connection refused", "timed out", "network is unreachable"):
		return msg.Other(msg.CollectUnreachable())
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	return msg.Other(msg.CollectNotFetched()).Because(errors.New(firstLine))
}

// OriginOf reads the address that a clone, bare or not, was made from; "" when it has none. It starts no process.
func OriginOf(dir string) string {
	for _, name := range []string{".git/config", "config"} {
		data, err := disk.Read(os.DirFS(dir), name)
		if err != nil {
			continue
		}
		settings := gitconfig.New()
		// What was read before a line that only git understands still counts.
		_ = gitconfig.NewDecoder(strings.NewReader(string(data))).Decode(settings)
		return settings.Section("remote").Subsection("origin").Option("url")
	}
	return ""
}
