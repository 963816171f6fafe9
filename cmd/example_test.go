package cmd

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

func init() {
	// example DIR copies the example template into a plain folder.
	scriptCommands["example"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(filepath.Join("..", "examples", "course-template"))))
	}
	// publish DIR [TAG] commits all that DIR holds, making it a repository first if need be.
	scriptCommands["publish"] = func(ts *testscript.TestScript, _ bool, args []string) {
		steps := [][]string{{"init", "-q"}, {"add", "-A", "-f"}, {"commit", "-q", "--no-verify", "-m", "Publish"}}
		if len(args) > 1 {
			steps = append(steps, []string{"tag", args[1]})
		}
		for _, step := range steps {
			ts.Check(ts.Exec("git", append([]string{"-C", ts.MkAbs(args[0])}, step...)...))
		}
	}
	// one-screen checks that the last command printed no more than init may.
	scriptCommands["one-screen"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		said := ts.ReadFile("stdout") + ts.ReadFile("stderr")
		if lines := strings.Count(said, "\n"); lines > 15 {
			ts.Fatalf("%d lines", lines)
		}
	}
}

func init() {
	// course-team writes the files of a team that follows the course into the current folder.
	scriptCommands["course-team"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		archive, err := txtar.ParseFile(filepath.Join("..", "internal", "setup", "migrate", "testdata", "team.txtar"))
		ts.Check(err)
		ts.Check(txtar.Write(archive, ts.MkAbs(".")))
	}
}
