package hooks

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// earlierSuffix marks a hook that stood where ours does. Later ones are numbered.
const earlierSuffix = ".before-parecer"

// hookFile is a file in a hooks folder. The zero value is a missing one.
type hookFile struct {
	path string
	text string
	mode fs.FileMode // of the file, or of a link's target
	link bool
}

func readHook(file string) hookFile {
	own, err := os.Lstat(file)
	if err != nil {
		return hookFile{}
	}
	h := hookFile{path: file, link: !own.Mode().IsRegular()}
	if target, err := os.Stat(file); err == nil && target.Mode().IsRegular() {
		data, _ := os.ReadFile(file)
		h.text, h.mode = string(data), target.Mode().Perm()
	}
	return h
}

func (h hookFile) exists() bool { return h.path != "" }

// runnable reports whether git would run the file.
func (h hookFile) runnable() bool {
	return h.mode&0o111 != 0 || runtime.GOOS == "windows" && (strings.HasPrefix(h.text, "#!") || strings.HasPrefix(h.text, "MZ"))
}

func (h hookFile) isOurs() bool      { return strings.Contains(h.text, "\n"+scriptMark) }
func (h hookFile) isLefthooks() bool { return strings.Contains(h.text, "call_lefthook run") }
func (h hookFile) runsLFS() bool     { return strings.Contains(h.text, "lfs pre-push") }

// earlierHooks lists the hooks that were moved aside in dir, oldest first.
func earlierHooks(dir, name string) []hookFile {
	var found []hookFile
	for {
		h := readHook(filepath.Join(dir, earlierName(name, len(found))))
		if !h.exists() {
			return found
		}
		found = append(found, h)
	}
}

func earlierName(name string, index int) string {
	if index == 0 {
		return name + earlierSuffix
	}
	return name + earlierSuffix + "-" + strconv.Itoa(index+1)
}

func (d *dispatch) runEarlier(ctx context.Context) error {
	dir := filepath.Dir(d.file)
	place := filepath.Join(dir, d.Name)
	for _, h := range earlierHooks(dir, d.Name) {
		// If a hook manager has put this hook back in its place, it is what called us, and must not run twice.
		if !h.runnable() || h.isLefthooks() || h.text == readHook(place).text {
			continue
		}
		d.noteUnstaged(ctx)
		if err := d.runAsBefore(ctx, h); err != nil {
			return err
		}
	}
	return nil
}

func (d *dispatch) runAsBefore(ctx context.Context, h hookFile) error {
	failed := msg.Blocked(msg.HooksEarlierFailed(d.Name, shown(d.repo, h.path)))
	copied, err := copyHookFolder(h, d.Name)
	if err != nil {
		return failed.Because(err)
	}
	// Through sh, as git does, a script runs on Windows too, and with no #! line.
	command := []string{posixShell(), "-c", `exec "$0" "$@"`, filepath.ToSlash(copied.hook)}
	err = d.run(ctx, append(command, d.Args...), failed)
	return cmp.Or(err, copied.close())
}

// posixShell is the sh that runs hooks. Outside a hook, Git for Windows keeps it off PATH.
func posixShell() string {
	if runtime.GOOS != "windows" {
		return "/bin/sh"
	}
	if sh, err := proc.LookPath("sh"); err == nil {
		return sh
	}
	gitProgram, _ := proc.LookPath("git")
	return filepath.Join(filepath.Dir(gitProgram), "..", "bin", "sh.exe")
}

// runLFS sends git-lfs's files. Git-lfs cannot install its own hook while ours is there.
func (d *dispatch) runLFS(ctx context.Context) error {
	if d.route != ViaFile {
		return nil
	}
	dir := filepath.Dir(d.file)
	if d.Name == PreCommit {
		return d.restorePrePush(ctx, dir)
	}
	if len(d.Args) == 0 || !d.usesLFS() || slices.ContainsFunc(earlierHooks(dir, PrePush), hookFile.runsLFS) {
		return nil
	}
	return d.run(ctx, append([]string{"git", "lfs", PrePush}, d.Args...), msg.Blocked(msg.HooksLfsFailed()))
}

func (d *dispatch) usesLFS() bool {
	if _, err := os.Stat(filepath.Join(d.repo.CommonDir, "lfs", "objects")); err != nil {
		return false
	}
	_, missing := proc.LookPath("git-lfs")
	attributes, _ := os.ReadFile(filepath.Join(d.repo.Root, ".gitattributes"))
	return missing == nil || strings.Contains(string(attributes), "filter=lfs")
}

// restorePrePush puts our pre-push back after "git lfs install --force", which git-lfs advises when it finds our hook.
func (d *dispatch) restorePrePush(ctx context.Context, dir string) error {
	if h := readHook(filepath.Join(dir, PrePush)); !h.runsLFS() || h.isOurs() || !readHook(d.file).isOurs() {
		return nil
	}
	p, err := newPlan(d.repo)
	if err != nil {
		return err
	}
	p.placeHookScript(dir, PrePush)
	_, err = p.apply(ctx)
	return err
}
