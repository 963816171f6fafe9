package hooks

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	lefthook "github.com/evilmartians/lefthook/v2/cmd"
	"github.com/urfave/cli/v3"
	"golang.org/x/mod/semver"

	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Lefthook runs the embedded lefthook in this process, on its streams. It has
// no self-update, which would replace parecer's own binary.
func Lefthook(ctx context.Context, args []string) error {
	command := lefthook.Lefthook()
	command.Commands = slices.DeleteFunc(slices.Clone(command.Commands), func(c *cli.Command) bool { return c.Name == "self-update" })
	command.ExitErrHandler = func(context.Context, *cli.Command, error) {}
	return command.Run(ctx, append([]string{"lefthook"}, args...))
}

// KeepUnstaged adds --no-stage-fixed to the arguments of a lefthook pre-commit
// run while a file is partly staged, and reports whether it did. Lefthook would
// hide the unstaged edits, and lose them if a job rewrote the file or it was killed.
func KeepUnstaged(ctx context.Context, repo *git.Repo, args []string) ([]string, bool, error) {
	if len(args) == 0 || args[0] != "run" || !slices.Contains(args, PreCommit) || slices.Contains(args, "--no-stage-fixed") {
		return args, false, nil
	}
	partly, err := repo.PartlyStaged(ctx)
	if partly {
		args = slices.Insert(slices.Clone(args), 1, "--no-stage-fixed")
	}
	return args, partly, err
}

func lefthookHidesFiles(repo *git.Repo) bool {
	return slices.ContainsFunc([]string{repo.Dir, repo.CommonDir}, func(dir string) bool {
		patches, _ := os.ReadDir(filepath.Join(dir, "info"))
		return slices.ContainsFunc(patches, func(e os.DirEntry) bool { return strings.HasPrefix(e.Name(), "lefthook-unstaged") })
	})
}

// runJobs runs the project's lefthook jobs, if it has any, in a child: lefthook reads the process's own stdin.
func (d *dispatch) runJobs(ctx context.Context) error {
	project := hookmanager.ReadUse(os.DirFS(d.repo.Root), d.Name)
	if len(project.Jobs) == 0 || hookmanager.Held(d.repo, d.Name) {
		return nil
	}
	d.noteStaged(ctx)
	files, err := d.pushFileFlags(ctx, project)
	if err != nil {
		return err
	}
	args := slices.Concat([]string{"run", "--no-auto-install", "--skip-lfs"}, files, []string{d.Name}, d.Args)
	argv, err := d.lefthookCommand(ctx, project.MinVersion, args)
	if err != nil {
		return err
	}
	if project.RC != "" {
		// Lefthook leaves this to its hook file, and lets the shell expand the name.
		argv = append([]string{posixShell(), "-c", "[ -f " + project.RC + " ] && . " + project.RC + `; exec "$0" "$@"`}, argv...)
	}
	excluded := strings.TrimPrefix(os.Getenv("LEFTHOOK_EXCLUDE")+","+hookmanager.GateJob, ",")
	return d.run(ctx, argv, msg.Blocked(msg.HooksJobsFailed(d.Name)), "LEFTHOOK_EXCLUDE="+excluded)
}

// lefthookCommand uses the embedded lefthook, unless the project asks for a newer one and has it.
func (d *dispatch) lefthookCommand(ctx context.Context, minVersion string, args []string) ([]string, error) {
	embedded, _, _ := strings.Cut(lefthook.Lefthook().Version, " ")
	if semver.Compare("v"+minVersion, "v"+embedded) > 0 {
		for _, name := range []string{filepath.Join(d.repo.Root, "node_modules", ".bin", "lefthook"), "lefthook"} {
			if standalone, err := proc.LookPath(name); err == nil {
				args, _, err := KeepUnstaged(ctx, d.repo, args)
				return append([]string{standalone}, args...), err
			}
		}
	}
	self, err := os.Executable()
	return append([]string{self, "lefthook"}, args...), err
}
