// Package hooks installs parecer's git hooks beside whatever else a project uses, and runs them.
//
// Take a project that has a pre-push hook of its own and a lefthook job. "parecer init" calls
// [Install], which renames that hook to pre-push.before-parecer and writes a small script in its
// place. When the user runs "git push":
//
//  1. Git runs the script, which finds the binary and starts "parecer hook pre-push --via=file".
//  2. [Dispatch] runs pre-push.before-parecer with git's arguments and input (earlier.go).
//  3. It runs the lefthook job, through the lefthook that is built into parecer (jobs.go).
//  4. It calls the gate. If any of these fails, git sends nothing.
//
// Hook managers overwrite each other's files, so Install also puts the gate on the other routes
// that git may take: in git's config, in husky's committed hooks and among lefthook's jobs. The
// --via argument says which [Route] led here, and once.go sees that the gate runs only once.
// Where core.hooksPath is in use, as under husky, redirect.go keeps our script in front.
//
// [Guard] is a hook of another kind: an AI tool runs it before each of its agent's tool calls.
package hooks

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// The hooks that parecer installs.
const (
	PreCommit = hookmanager.PreCommit
	PrePush   = hookmanager.PrePush
)

// Names lists the hooks that parecer installs.
func Names() []string { return []string{PreCommit, PrePush} }

// Call is one run of a hook.
type Call struct {
	Name  string
	Args  []string // git's; under a standalone lefthook, only the first
	Stdin []byte
	// FilesHidden says that lefthook has taken unstaged edits out of the work
	// tree. They would be at risk for as long as a review lasts.
	FilesHidden    bool
	Stdout, Stderr io.Writer
}

// Route is a way by which git reaches the gate. It is the hook's first argument, as --via=ROUTE.
type Route string

// The routes.
const (
	ViaFile     Route = "file"     // our own hook file, whose path is the next argument
	ViaConfig   Route = "config"   // a hook in git's config, which runs before any file
	ViaHusky    Route = "husky"    // a line in .husky/
	ViaLefthook Route = "lefthook" // a job of a standalone lefthook, whose last argument is filler
)

// insideVariable tells a hook that one of our own hooks started it, and runs the other hooks and jobs.
const insideVariable = "PARECER_INSIDE_HOOK"

// dispatch is a call and the way it came.
type dispatch struct {
	Call
	repo  *git.Repo
	route Route
	file  string // the hook file that was run
}

// Dispatch runs a hook: what was installed before parecer, the project's
// lefthook jobs, then gate. However many routes lead here, gate runs once for
// one commit or push.
func Dispatch(ctx context.Context, repo *git.Repo, call Call, gate func(context.Context, Call) error) error {
	d := readRoute(repo, call)
	if os.Getenv(probeVariable) != "" {
		return d.answerProbe()
	}
	if d.route == ViaConfig || d.route == ViaFile {
		d.forgetStaged() // these routes run before any job, so what was noted is from an earlier commit
	}
	if d.route == ViaConfig {
		return d.runFirst(ctx, gate)
	}
	chained := os.Getenv(insideVariable) != d.identity()
	if !chained && d.route != ViaFile && readHook(filepath.Join(repo.HooksDir, d.Name)).isOurs() {
		return nil // our own hook file started this hook manager, and runs the gate after it
	}
	if chained {
		if err := d.runOthers(ctx); err != nil {
			d.forgetStaged()
			return err
		}
	}
	if err := d.runOnce(ctx, gate); err != nil {
		return err
	}
	if !chained {
		return nil
	}
	return d.runLFS(ctx)
}

func readRoute(repo *git.Repo, call Call) *dispatch {
	d := &dispatch{Call: call, repo: repo, route: ViaFile, file: filepath.Join(repo.HooksDir, call.Name)}
	if len(d.Args) == 0 || !strings.HasPrefix(d.Args[0], "--via=") {
		return d
	}
	d.route, d.Args = Route(strings.TrimPrefix(d.Args[0], "--via=")), d.Args[1:]
	switch {
	case len(d.Args) == 0:
	case d.route == ViaFile:
		d.file, _ = filepath.Abs(d.Args[0])
		d.Args = d.Args[1:]
	case d.route == ViaLefthook:
		d.Args = d.Args[:len(d.Args)-1]
		d.FilesHidden = d.Name == PreCommit && lefthookHidesFiles(repo)
	}
	return d
}

func (d *dispatch) identity() string { return d.Name + " " + d.repo.Dir }

// runOthers runs the earlier hook and the lefthook jobs, unless the hook manager that called us runs them itself.
func (d *dispatch) runOthers(ctx context.Context) error {
	if d.route != ViaHusky {
		if err := d.runEarlier(ctx); err != nil {
			return err
		}
	}
	huskyRan := d.route == ViaHusky || isRedirect(d.repo.HooksDir)
	if d.route == ViaLefthook || huskyRan && hookmanager.HuskyRunsLefthook(os.DirFS(d.repo.Root), d.Name) {
		return nil
	}
	return d.runJobs(ctx)
}

// run starts a program as git would have started a hook, and refuses with failed if it does not succeed.
func (d *dispatch) run(ctx context.Context, argv []string, failed *msg.Error, env ...string) error {
	result, err := proc.Run(ctx, proc.Cmd{
		Path: argv[0], Args: argv[1:], Dir: d.repo.Root, Attached: true,
		Env:   append(append(os.Environ(), insideVariable+"="+d.identity()), env...),
		Stdin: bytes.NewReader(d.Stdin), Stdout: d.Stdout, Stderr: d.Stderr,
	})
	if err != nil {
		return failed.Because(err)
	}
	if result.Code != 0 {
		return failed
	}
	return nil
}
