package hooks

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/debug"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// A hook that finds probeVariable set says that it was reached, and refuses.
// So a probe lets nothing through, and shows that a refusal gets back to git.
const (
	probeVariable = "PARECER_PROBE"
	probeRefs     = "refs/heads/parecer-probe 0000 refs/heads/parecer-probe 0000\n"
	probeTimeout  = 30 * time.Second
)

func probeAnswer(name string, stdin int) string {
	return fmt.Sprintf("parecer-probe:%s:%d:", name, stdin)
}

func (d *dispatch) answerProbe() error {
	_, _ = fmt.Fprintln(d.Stderr, probeAnswer(d.Name, len(d.Stdin)))
	return msg.Blocked(msg.HooksProbed())
}

// ProbeFile runs the hook file that git would run, as far as the gate and with
// none of the project's own commands. The error says why it would not block.
func ProbeFile(ctx context.Context, repo *git.Repo, name string) (Route, error) {
	file := filepath.Join(repo.HooksDir, name)
	h := readHook(file)
	committed, husky := huskyHook(repo, name)
	fault := func(say func(path string) msg.Message) error { return msg.Blocked(say(shown(repo, file))) }
	switch {
	case husky && committed != file && !h.runnable():
		return ViaHusky, fault(msg.HooksHuskyOff)
	case !h.runnable():
		return ViaFile, fault(msg.HooksNotRunnable)
	case husky:
		return ViaHusky, probeHusky(ctx, repo, name, committed)
	case h.isOurs():
		return ViaFile, probe(ctx, repo, name, `exec "$0" "$@"`, file)
	case h.isLefthooks():
		return ViaLefthook, probe(ctx, repo, name, `exec "$0" --job `+hookmanager.GateJob+` --no-auto-install --no-stage-fixed --skip-lfs "$@"`, file)
	case readHook(file + ".legacy").isOurs():
		return ViaFile, probe(ctx, repo, name, `exec "$0" "$@"`, file+".legacy")
	}
	return ViaFile, fault(msg.HooksForeign)
}

// huskyHook gives the committed file that husky runs for a hook, where git takes its hooks from husky.
// Git runs that file itself up to husky 8, and through .husky/_ from husky 9 on.
func huskyHook(repo *git.Repo, name string) (file string, husky bool) {
	dir := strings.TrimSuffix(repo.HooksDir, string(filepath.Separator)+"_")
	return filepath.Join(dir, name), filepath.Base(dir) == hookmanager.HuskyDir
}

// probeHusky runs our lines of the committed hook alone.
func probeHusky(ctx context.Context, repo *git.Repo, name, file string) error {
	lines, whole := hookmanager.HuskyGate(readHook(file).text)
	if !whole {
		return msg.Blocked(msg.HooksForeign(shown(repo, file)))
	}
	if os.Getenv("HUSKY") == "0" {
		return msg.Blocked(msg.HooksHuskySkipped())
	}
	return probe(ctx, repo, name, "set -e\n"+lines, file)
}

// ProbeConfig reports whether this git would reach the gate through its config, by running that command.
func ProbeConfig(ctx context.Context, repo *git.Repo, name string) bool {
	release, err := git.InstalledRelease(ctx)
	if err != nil {
		return false
	}
	if !release.AtLeast(git.Release{Major: 2, Minor: 54}) {
		return false
	}
	command, _ := repo.Setting(ctx, hookmanager.ConfigKey(name, "command"))
	event, _ := repo.Setting(ctx, hookmanager.ConfigKey(name, "event"))
	enabled, _ := repo.Setting(ctx, hookmanager.ConfigKey(name, "enabled"))
	return command == configCommand(name) && event == name && (enabled == "" || enabled == "true") &&
		probe(ctx, repo, name, command+` "$@"`, filepath.Join(repo.CommonDir, "config")) == nil
}

// HasGateJob reports whether the project's lefthook config lists the gate, and gives that file's name.
func HasGateJob(repo *git.Repo, name string) (file string, listed bool) {
	project := os.DirFS(repo.Root)
	return hookmanager.FindConfig(project), hookmanager.ListsGate(project, name)
}

// probe runs a script with file as $0, and with the arguments and input that git gives the hook.
func probe(ctx context.Context, repo *git.Repo, name, script, file string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	args, stdin := []string{"-c", script, filepath.ToSlash(file)}, ""
	if name == PrePush {
		args, stdin = append(args, "parecer-probe", "parecer-probe"), probeRefs
	}
	result, err := proc.Run(ctx, proc.Cmd{
		Path: posixShell(), Args: args, Dir: repo.Root, Stdin: strings.NewReader(stdin), MaxOutput: 1 << 20,
		// Debug lines are turned off, since the first line of the output is shown as the hook's error.
		Env: append(os.Environ(), probeVariable+"=1", debug.Variable+"=0"),
	})
	output := string(bytes.TrimSpace(append(result.Stdout, result.Stderr...)))
	fault := func(say func(path string) msg.Message) *msg.Error { return msg.Blocked(say(shown(repo, file))) }
	switch {
	case err != nil:
		return fault(msg.HooksUnreached).Because(err)
	case stdin != "" && strings.Contains(output, probeAnswer(name, 0)):
		return fault(msg.HooksNoInput)
	case !strings.Contains(output, probeAnswer(name, len(stdin))) && output != "":
		firstLine, _, _ := strings.Cut(output, "\n")
		return fault(msg.HooksUnreached).Because(errors.New(firstLine))
	case output == "":
		return fault(msg.HooksUnreached)
	case result.Code == 0:
		return fault(msg.HooksIgnored)
	}
	return nil
}

// Present reports whether init has installed the hooks in this clone. Only a probe shows that they work.
func Present(repo *git.Repo) bool {
	return readHook(launcherPath(repo)).isOurs()
}

// Connected reports whether the hook files that git runs still lead to the gate. Unlike a probe, it only reads them.
func Connected(repo *git.Repo) bool {
	for _, name := range Names() {
		file := filepath.Join(repo.HooksDir, name)
		h := readHook(file)
		leads := h.isOurs() || readHook(file+".legacy").isOurs()
		if committed, husky := huskyHook(repo, name); husky {
			_, leads = hookmanager.HuskyGate(readHook(committed).text)
		} else if h.isLefthooks() {
			_, leads = HasGateJob(repo, name)
		}
		if !leads || !h.runnable() {
			return false
		}
	}
	return Present(repo)
}
