package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Where core.hooksPath is in use, we cannot put our hook files in the folder that it names:
// that folder may be shared, committed, missing from a new work tree, or rewritten by the next
// "npm install". So git is redirected to a folder of ours, whose files run the other folder's
// hooks and then the gate.
//
// The redirect is a file that the repository's config includes at its end. The last value of a
// key counts, and "git config core.hooksPath", which husky runs, writes above the include. So a
// hook manager can change which hooks we run first, but cannot take the gate away.
const (
	redirectDir = "parecer/hooks"
	// includeKey has a condition that always holds, which keeps it apart from the user's own include.path.
	includeKey   = "includeif.gitdir:**.path"
	includedFile = "parecer/hooks.gitconfig"
	linkedFile   = "parecer/linked.gitconfig"

	hooksPathKey = "core.hookspath"
	// formerKey is where an earlier release saved the core.hooksPath that it overwrote.
	formerKey = "parecer.hookspath"
)

// clientHooks are forwarded even while the other folder lacks them, since a hook manager may add them later.
var clientHooks = []string{
	"applypatch-msg", "commit-msg", "post-applypatch", "post-checkout", "post-commit", "post-merge", "post-rewrite",
	"pre-applypatch", "pre-auto-gc", "pre-merge-commit", "pre-rebase", "prepare-commit-msg",
}

func isRedirect(hooksPath string) bool {
	return strings.HasSuffix(filepath.ToSlash(hooksPath), "/"+redirectDir)
}

// otherFolder is the folder that git would take hooks from without parecer.
func (p *plan) otherFolder(ctx context.Context, local map[string]string) (string, error) {
	key := hooksPathKey
	if _, saved := local[formerKey]; saved && isRedirect(local[hooksPathKey]) {
		key = formerKey
	}
	values, err := p.repo.PathSettings(ctx, key)
	values = slices.DeleteFunc(values, isRedirect)
	if len(values) == 0 {
		return p.defaultDir(), err
	}
	dir := values[len(values)-1]
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.repo.Root, dir)
	}
	return filepath.Clean(dir), nil
}

// needsRedirect reports whether git takes its hooks from elsewhere than .git/hooks, or will after "npm install".
func (p *plan) needsRedirect(ctx context.Context, other string) (bool, error) {
	if info, _ := os.Lstat(p.defaultDir()); other != p.defaultDir() || info != nil && !info.IsDir() {
		return true, nil
	}
	files, err := p.repo.Matching(ctx, "**/.husky/*", "**/package.json")
	setsHooksPath := func(file string) bool {
		content, _ := os.ReadFile(filepath.Join(p.repo.Root, file)) // a file that is gone sets nothing
		text := strings.ToLower(file + string(content))
		return strings.Contains(text, "husky") || strings.Contains(text, hooksPathKey)
	}
	return len(huskyFolders(p.repo)) > 0 || slices.ContainsFunc(files, setsHooksPath), err
}

// redirect plans our folder first and the include last, so that git never looks in a folder that is not ready.
func (p *plan) redirect(local map[string]string, other string) {
	dir := filepath.Join(p.repo.CommonDir, redirectDir)
	said := msg.HooksRedirected(shown(p.repo, other))
	for _, name := range forwardedHooks(other) {
		p.script(said, filepath.Join(dir, name), forwarder(name))
	}
	for _, name := range Names() {
		file := filepath.Join(dir, name)
		if h := readHook(file); h.exists() && !h.isOurs() {
			// A tool has installed its hook over ours. The first earlier name is the forwarder's.
			p.keepAs(h, name, max(1, len(earlierHooks(dir, name))))
		}
		p.script(said, file+earlierSuffix, forwarder(name))
		p.script(p.about(msg.HooksInstalled, file), file, hookScript(p.binary, name, false))
	}
	for name, text := range redirectSettings(p.repo) {
		if file := filepath.Join(p.repo.CommonDir, name); readHook(file).text != text {
			p.write(said, file, text, 0o666)
		}
	}
	p.set(said, local, includeKey, includedFile)
	p.restoreHooksPath(said, local)
}

// forwardedHooks names the hooks besides our own two that the redirect passes on to the other folder.
func forwardedHooks(other string) []string {
	names := slices.Clone(clientHooks)
	entries, _ := os.ReadDir(other)
	for _, entry := range entries {
		name := entry.Name()
		isHook := strings.Contains(name, "-") && !strings.Contains(name, ".") && readHook(filepath.Join(other, name)).runnable()
		if isHook && !slices.Contains(names, name) && !slices.Contains(Names(), name) {
			names = append(names, name)
		}
	}
	return names
}

// redirectSettings gives the included files by name. The main work tree gets a relative path, so
// that the project's folder can be moved. A linked work tree has no .git folder, and needs the whole path.
func redirectSettings(repo *git.Repo) map[string]string {
	setting := func(dir string) string {
		return "[core]\n\thooksPath = \"" + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.ToSlash(dir)) + "\"\n"
	}
	whole := setting(filepath.Join(repo.CommonDir, redirectDir))
	main := whole
	isLinked := repo.Dir != repo.CommonDir
	if repo.CommonDir == filepath.Join(repo.Root, ".git") || isLinked && filepath.Base(repo.CommonDir) == ".git" {
		main = setting(".git/" + redirectDir)
	}
	return map[string]string{
		includedFile: main + "[includeIf \"gitdir:**/worktrees/*\"]\n\tpath = " + filepath.Base(linkedFile) + "\n",
		linkedFile:   whole,
	}
}

func (p *plan) endRedirect(local map[string]string) {
	p.restoreHooksPath(msg.HooksUnredirected(), local)
	p.unset(msg.HooksUnredirected(), local, includeKey)
	for _, name := range []string{includedFile, linkedFile, redirectDir} {
		p.remove(msg.Message{}, filepath.Join(p.repo.CommonDir, name))
	}
}

// restoreHooksPath gives back a core.hooksPath that an earlier release pointed at our folder.
func (p *plan) restoreHooksPath(said msg.Message, local map[string]string) {
	if isRedirect(local[hooksPathKey]) {
		if former, saved := local[formerKey]; saved {
			p.set(said, local, hooksPathKey, former)
		} else {
			p.unset(said, local, hooksPathKey)
		}
	}
	p.unset(msg.Message{}, local, formerKey)
}
