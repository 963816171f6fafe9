package cmd

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["work"] = newWork
	scriptCommands["hooks-folder"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(ts.Exec("git", "rev-parse", "--git-path", "hooks"))
		ts.Setenv("HOOKS", strings.TrimSpace(ts.ReadFile("stdout")))
	}
	scriptCommands["synced"] = synced
	scriptCommands["meanwhile"] = meanwhile
	scriptCommands["idle"] = idle
	scriptCommands["program"] = func(ts *testscript.TestScript, _ bool, args []string) {
		writeLines(ts, os.O_TRUNC, append([]string{args[0], "#!/bin/sh"}, args[1:]...))
		ts.Check(os.Chmod(ts.MkAbs(args[0]), 0o755))
	}
}

// TestOnePushUnderHookManagers repeats every case of a plain push on each other route to the gate.
func TestOnePushUnderHookManagers(t *testing.T) {
	if !thorough() {
		t.Skip("set PARECER_THOROUGH=1; the scripts in testdata/script/push have the usual case of each")
	}
	for _, manager := range []struct{ name, program, before, after string }{
		{"husky", "husky", "mkdir -p repo/.husky; echo true >repo/.husky/pre-push", "husky"},
		{"lefthook", "lefthook", "", "lefthook install"},
		{"global", "git", `mkdir global; git config --global core.hooksPath "$WORK/global"`, "git -C ../remote.git config core.hooksPath hooks"},
	} {
		t.Run(manager.name, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(manager.program); err != nil {
				t.Skip(manager.program + " is not on PATH; .ci/peers installs it")
			}
			params := scriptParams("")
			for _, name := range []string{"one_push", "stale_note", "push_again"} {
				params.Files = append(params.Files, "testdata/script/push/"+name+".txtar")
			}
			params.Cmds = maps.Clone(scriptCommands)
			params.Cmds["project"] = func(ts *testscript.TestScript, neg bool, args []string) {
				ts.Check(ts.Exec("sh", "-ec", manager.before))
				newProject(ts, neg, args)
				ts.Check(ts.Exec("sh", "-ec", manager.after))
			}
			testscript.Run(t, params)
		})
	}
}

// work NAME commits NAME.js, which no round has seen.
func newWork(ts *testscript.TestScript, _ bool, args []string) {
	writeLines(ts, os.O_TRUNC, []string{args[0] + ".js", args[0] + "()"})
	commitAll(ts, false, args)
}

// synced BRANCH checks that HEAD, the tracking ref and the remote's branch are one commit, whose
// records pass verify, and that no hook is left waiting.
func synced(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "rev-parse", "HEAD", "refs/remotes/origin/"+args[0]))
	ids := strings.Fields(ts.ReadFile("stdout"))
	ts.Check(ts.Exec("git", "ls-remote", "origin", "refs/heads/"+args[0]))
	if remote := ts.ReadFile("stdout"); ids[0] != ids[1] || !strings.HasPrefix(remote, ids[0]) {
		ts.Fatalf("HEAD is %s, the tracking ref %s, and the remote has %s", ids[0], ids[1], remote)
	}
	ts.Check(ts.Exec("parecer", "verify"))
	ts.Check(ts.Exec("sh", "-c", `! test -e "$(git rev-parse --git-path hooks/reference-transaction)"`))
}

// idle PATTERN makes files and folders look as if nobody had used them for an hour.
func idle(ts *testscript.TestScript, _ bool, args []string) {
	names, err := filepath.Glob(ts.MkAbs(args[0]))
	ts.Check(err)
	for _, name := range names {
		ts.Check(os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour)))
	}
}

// meanwhile SCRIPT has a person run SCRIPT in $WORK/repo while the next reviewer is at work.
func meanwhile(ts *testscript.TestScript, _ bool, args []string) {
	const reviewer = `["sh", "-c", 'if mv "$FAKE/meanwhile" "$FAKE/started" 2>/dev/null; then sh -e "$FAKE/started" >&2 </dev/null || exit; fi; exec fake-reviewer fake']`
	settings := strings.Replace(fakeConfig, `["fake-reviewer", "fake"]`, reviewer, 1)
	writeLines(ts, os.O_TRUNC, []string{".agents/config.local.toml", settings})
	writeLines(ts, os.O_TRUNC, []string{ts.Getenv("FAKE") + "/meanwhile", "unset PARECER_ROLE", "cd '" + ts.MkAbs(".") + "'", args[0]})
}
