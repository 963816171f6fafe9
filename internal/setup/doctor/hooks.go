package doctor

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"parecer/hooks"
	"parecer/internal/aitool"
	"parecer/internal/backend/consent"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

func checkHooks(ctx context.Context, repo *git.Repo) []Result {
	// A probe runs the hook's file, which a repository can supply through husky or core.hooksPath.
	if !consent.Initialised(repo) {
		return []Result{graded(Fault, msg.ConsentNoHooks())}
	}
	var results []Result
	for _, name := range hooks.Names() {
		results = append(results, checkHook(ctx, repo, name))
	}
	if Healthy(results) {
		results = append(results, checkRoutes(ctx, repo)...)
	}
	return append(results, checkEditor(ctx, repo)...)
}

// checkHook tests the hook's file. A file that does not reach the gate is a fault even where git's own settings
// also call parecer, since a graphical client may bring an older git that ignores those settings.
func checkHook(ctx context.Context, repo *git.Repo, name string) Result {
	route, err := hooks.ProbeFile(ctx, repo, name)
	switch {
	case err != nil:
		return failed(err)
	case route == hooks.ViaFile:
		return graded(OK, msg.DoctorHook(name))
	case route == hooks.ViaLefthook && !hooks.ProbeConfig(ctx, repo, name):
		return graded(Warning, msg.DoctorHookSkippable(name))
	}
	return graded(OK, msg.DoctorHookThrough(name, string(route)))
}

// checkRoutes checks the other ways in which git could reach the gate. They matter once a hook manager, such as
// husky or lefthook, installs itself and takes the hooks over.
func checkRoutes(ctx context.Context, repo *git.Repo) []Result {
	pending, err := hooks.Install(ctx, repo, true)
	if err != nil {
		return []Result{failed(err)}
	}
	if len(pending) > 0 {
		behind := graded(Warning, msg.DoctorHooksBehind())
		behind.Found.Details = pending
		return []Result{behind}
	}
	var results []Result
	for _, name := range hooks.Names() {
		if file, listed := hooks.HasGateJob(repo, name); !listed {
			results = append(results, graded(Warning, msg.DoctorNoJob(name, file)))
		}
	}
	return results
}

// checkEditor looks for parecer as the programs do that are not started from this terminal.
func checkEditor(ctx context.Context, repo *git.Repo) []Result {
	var results []Result
	if hooks.Present(repo) && !startsFromDesktop(ctx, repo) {
		results = append(results, graded(Fault, msg.DoctorEditorBlind()))
	}
	if !guardFindsBinary(repo.Root) {
		results = append(results, graded(Warning, msg.DoctorOffPath()))
	}
	return results
}

// startsFromDesktop runs the script through which hooks find the binary, under a desktop's PATH.
func startsFromDesktop(ctx context.Context, repo *git.Repo) bool {
	if runtime.GOOS == "windows" {
		return true // editors get the terminal's PATH, which the hooks' own probe has tried
	}
	result, err := proc.Run(ctx, proc.Cmd{
		Path: "/bin/sh", Args: []string{filepath.Join(repo.CommonDir, hookmanager.LaunchDir, "parecer"), "--version"},
		Env: proc.CleanEnv("PATH=" + strings.Join(aitool.DesktopPath(), string(os.PathListSeparator))),
	})
	return err == nil && result.Code == 0
}

// guardFindsBinary looks where the AI tools' hook commands do: on PATH, then among the project's npm packages.
func guardFindsBinary(root string) bool {
	if _, err := proc.LookPath("parecer"); err == nil {
		return true
	}
	_, inProject := aitool.Executable(filepath.Join(root, "node_modules", ".bin", "parecer"))
	return inProject
}
