package doctor

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"parecer/hooks"
	"parecer/internal/aitool"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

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
