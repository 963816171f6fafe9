package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"parecer/internal/sys/startup"
)

func TestMain(m *testing.M) {
	if os.Getenv("RUN_MAIN") != "" {
		main()
	}
	startup.Finish()
	m.Run()
}

func TestPathIsHiddenFromTheLibrariesAndThenPutBack(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	run := exec.Command(self, "status")
	run.Dir = t.TempDir()
	run.Env = []string{"RUN_MAIN=1", "GODEBUG=inittrace=1", "PATH=" + os.Getenv("PATH"), "GIT_CEILING_DIRECTORIES=" + os.TempDir()}
	out, _ := run.CombinedOutput() // it fails, outside a repository

	_, later, _ := strings.Cut(string(out), "init parecer/internal/sys/startup @")
	if !strings.Contains(later, "init os @") {
		t.Errorf("os, and so any library, could be initialised before PATH was hidden:\n%s", out)
	}
	if !strings.Contains(later, "fatal: not a git repository") {
		t.Errorf("git was not found:\n%s", out)
	}
}
