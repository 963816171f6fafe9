package testrun

import (
	_ "embed" // for sitecustomize.py
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
)

//go:embed sitecustomize.py
var pythonRedirect []byte

// place is a folder in which tests run: the work tree, or a copy of the reviewed content.
type place struct {
	dir        string
	workTree   string   // empty where dir is the work tree itself
	submodules []string // a copy borrows these as the work tree has them
}

func (p place) discard() {
	if p.workTree != "" {
		disk.Discard(p.dir)
	}
}

// pythonFolder holds sitecustomize.py, out of the tests' sight.
func (p place) pythonFolder() string { return filepath.Join(p.dir, ".git", "python") }

// command prepares a command line to run here. In a copy, each mention of the
// work tree, in the line or in a variable such as PATH, becomes one of the copy.
func (p place) command(line string, env []string) proc.Cmd {
	if p.workTree != "" {
		for i, entry := range env {
			env[i] = p.redirect(entry)
		}
		env = append(env, "PARECER_TESTS_FROM="+p.workTree, "PARECER_TESTS_IN="+p.dir, "PARECER_TESTS_PYTHON="+p.pythonFolder(),
			"PYTHONPATH="+strings.TrimSuffix(joinPaths(p.pythonFolder(), p.redirect(os.Getenv("PYTHONPATH"))), string(os.PathListSeparator)))
		if _, err := os.Stat(filepath.Join(p.dir, ".venv")); err == nil {
			// Otherwise "uv run" would install the copy into the user's own environment.
			env = append(env, "UV_NO_SYNC=1")
		}
		// A line that sets PYTHONPATH itself must keep our folder in it.
		ours := "${PARECER_TESTS_PYTHON}:"
		if runtime.GOOS == "windows" {
			ours = "%PARECER_TESTS_PYTHON%;"
		}
		line = strings.ReplaceAll(p.redirect(line), "PYTHONPATH=", "PYTHONPATH="+ours)
	}
	cmd := proc.Shell(line)
	cmd.Dir, cmd.Env = p.dir, env
	return cmd
}

// redirect replaces the work tree's path with the copy's, wherever it stands as a whole path or starts one.
func (p place) redirect(text string) string {
	const separators = " \t\"'=:;,"
	pieces := strings.Split(text, p.workTree)
	result := pieces[0]
	for _, after := range pieces[1:] {
		starts := result == "" || strings.ContainsAny(result[len(result)-1:], separators)
		ends := after == "" || strings.ContainsAny(after[:1], separators+`/\`)
		if starts && ends {
			result += p.dir + after
		} else {
			result += p.workTree + after
		}
	}
	return result
}

// mayReach reports whether tests in this copy could still have loaded one of the files in which the work tree differs.
func (p place) mayReach(differing []string, command string) bool {
	// With -I or -E, Python does not read PYTHONPATH, so nothing redirects an editable install.
	isolatedPython := regexp.MustCompile(`python[\w.]*"?(\s+-\w+)*\s+-\w*[IE]`).MatchString(command)
	return slices.ContainsFunc(differing, func(file string) bool {
		return slices.Contains(p.submodules, file) || isolatedPython && filepath.Ext(file) == ".py"
	})
}
