package testrun

import (
	"context"
	"os"
	"runtime"
	"strings"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/sys/proc"
)

// lacksProgram reports whether the shell could not find a command's program.
func (e execution) lacksProgram(line string) bool {
	const inSh, inCmd = 127, 9009
	// cmd.exe may also exit 1. In every language, its complaint starts with the quoted name.
	program, _, _ := strings.Cut(line, " ")
	return e.code == inSh || e.code == inCmd || runtime.GOOS == "windows" && e.code == 1 && strings.HasPrefix(e.output, "'"+program+"' ")
}

// searchPath is our PATH, then the folders where installers put programs.
func searchPath() string {
	path := os.Getenv("PATH")
	listed := joinPaths("", path, "")
	for _, dir := range aitool.SearchPath() {
		if !strings.Contains(listed, joinPaths("", dir, "")) {
			path = joinPaths(path, dir)
		}
	}
	return path
}

func joinPaths(lists ...string) string { return strings.Join(lists, string(os.PathListSeparator)) }

// loginPath is the PATH of the user's own terminal; "" where there is no shell to ask.
func loginPath(ctx context.Context) string {
	shell := os.Getenv("SHELL")
	if shell == "" || runtime.GOOS == "windows" {
		return ""
	}
	// A profile may wait for an answer that never comes.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// A terminal starts a login shell on macOS and a plain interactive one on Linux, and each reads other files.
	var paths []string
	for _, flags := range []string{"-ilc", "-ic"} {
		result, _ := proc.Run(ctx, proc.Cmd{Path: shell, Args: []string{flags, "echo; env"}, Env: proc.CleanEnv(), MaxOutput: 1 << 20})
		for line := range strings.Lines(string(result.Stdout)) {
			if path, found := strings.CutPrefix(strings.TrimSpace(line), "PATH="); found {
				paths = append(paths, path)
			}
		}
	}
	return joinPaths(paths...)
}
