package cmd

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"parecer/internal/sys/disk"
)

// programs are on every script's PATH. A test file may add to them in init.
var programs = map[string]func(){
	"parecer":       func() { injectFault(); os.Exit(Main()) },
	"fake-reviewer": func() { os.Exit(fakeReviewer()) },
}

// scriptCommands are the scripts' own commands. A test file may add to them in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"exits":   exits,
	"write":   func(ts *testscript.TestScript, _ bool, args []string) { writeLines(ts, os.O_TRUNC, args) },
	"append":  func(ts *testscript.TestScript, _ bool, args []string) { writeLines(ts, os.O_APPEND, args) },
	"replace": replace,
	"count":   count,
	"glob":    glob,
}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// quickScripts are those that -short runs: the main path of each feature.
var quickScripts = []string{
	"backends/add", "class/policy", "gate/commits", "gate/pushes", "guard/answers", "guard/roles", "init/empty_folder",
	"push/processes", "released/answers", "review/findings", "review/preview", "review/triage", "story/two_tasks",
	"sync/drift", "teams/twins", "template/from", "tools/import_claude", "usage/wrong_usage",
}

// TestScripts runs testdata/script/<topic>/*.txtar.
func TestScripts(t *testing.T) {
	const dir = "testdata/script"
	if testing.Short() {
		params := scriptParams("")
		for _, name := range quickScripts {
			params.Files = append(params.Files, filepath.Join(dir, name+".txtar"))
		}
		testscript.Run(t, params)
		return
	}
	topics, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, topic := range topics {
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, scriptParams(filepath.Join(dir, topic.Name())))
		})
	}
}

// apartVariable has a script's project keep its records on a branch of their own. A script asks for it as [apart].
const apartVariable = "RECORDS_APART"

// apartScripts are those that also run with the records apart. The others are about records in commits, or not about the gate.
var apartScripts = []string{
	"review/cap", "review/triage", "review/waived", "gate/looser", "gate/modes", "gate/pushes", "gate/teamwork", "gate/verify",
	"teams/fork", "teams/gitflow", "teams/queue", "teams/revert", "teams/revert_middle", "teams/stack", "teams/teammates", "teams/twins",
	"teams/repay_merged", "teams/older_branch", "teams/nothing_to_read", "teams/way_in", "teams/partial_clone",
	"records/belong", "review/background", "review/memory", "review/forge", "backends/stats", "push/work_trees",
	"class/whose_rounds",
}

// TestScriptsWithRecordsApart holds both ways in which records travel to the same answers.
func TestScriptsWithRecordsApart(t *testing.T) {
	slow(t)
	t.Parallel()
	params := scriptParams("")
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv(apartVariable, "1")
		return setUp(env)
	}
	params.Condition = func(name string) (bool, error) { return name == "apart", knownCondition(name) }
	for _, name := range apartScripts {
		params.Files = append(params.Files, filepath.Join("testdata/script", name+".txtar"))
	}
	testscript.Run(t, params)
}

func knownCondition(name string) error {
	if name != "apart" {
		return errors.New("unknown condition")
	}
	return nil
}

// slow leaves a test out of -short.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func scriptParams(dir string) testscript.Params {
	condition := func(name string) (bool, error) { return false, knownCondition(name) }
	return testscript.Params{Dir: dir, Condition: condition, Cmds: scriptCommands, RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		vars, err := isolatedEnv(env.WorkDir)
		env.Vars = append(env.Vars, vars...)
		return err
	}}
}

// isolatedEnv keeps a test under work away from the developer's settings, logins and AI tools:
// PATH has our programs, the git that the tests were started with, and the system's own folders.
func isolatedEnv(work string) ([]string, error) {
	home, fake := filepath.Join(work, ".home"), filepath.Join(work, ".fake")
	git, err := exec.LookPath("git")
	if err := errors.Join(err, os.MkdirAll(home, 0o777), os.MkdirAll(fake, 0o777)); err != nil {
		return nil, err
	}
	path := []string{filepath.SplitList(os.Getenv("PATH"))[0], filepath.Dir(git), "/usr/bin", "/bin"}
	peers, err := linkPeers(filepath.Join(home, ".peers"))
	if err != nil {
		return nil, err
	}
	path = append(path, peers)
	const settings = "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n" +
		"[advice]\n\tdetachedHead = false\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n[core]\n\tfsync = none\n"
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "FAKE=" + fake, "LANG=C.UTF-8", "PARECER_TOOL_PATH=",
		"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		"GORACE=atexit_sleep_ms=0", // under -race, each of our programs would wait a second before it ends
		"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(work),
	}, os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(settings), 0o666)
}

// linkPeers fills a folder with the hook managers that the tests were started with, and nothing that lies beside them.
func linkPeers(dir string) (string, error) {
	err := os.MkdirAll(dir, 0o777)
	for _, name := range []string{"husky", "lefthook"} {
		if peer, missing := exec.LookPath(name); missing == nil && runtime.GOOS != "windows" {
			err = errors.Join(err, os.Symlink(peer, filepath.Join(dir, name)))
		}
	}
	return dir, err
}

// injectFault makes write step number $FAIL_WRITE fail as a full disk would,
// and ends the process just before step number $DIE_AT_WRITE.
func injectFault() {
	var steps atomic.Int64
	disk.Fault = func(step string) error {
		switch strconv.FormatInt(steps.Add(1), 10) {
		case os.Getenv("FAIL_WRITE"):
			return &os.PathError{Op: "injected", Path: step, Err: syscall.ENOSPC}
		case os.Getenv("DIE_AT_WRITE"):
			os.Exit(137)
		}
		return nil
	}
}

// exits CODE PROGRAM ARG... is exec for one exact exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exited, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exited.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// write FILE LINE... and append FILE LINE... make the file's folders too.
func writeLines(ts *testscript.TestScript, mode int, args []string) {
	name := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(name), 0o777))
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	ts.Check(err)
	_, err = f.WriteString(strings.Join(append(args[1:], ""), "\n"))
	ts.Check(errors.Join(err, f.Close()))
}

// replace FILE OLD NEW changes the first OLD, which must be there.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s has no %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o666))
}

// count N PATTERN checks how many paths match.
func count(ts *testscript.TestScript, _ bool, args []string) {
	found, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if strconv.Itoa(len(found)) != args[0] {
		ts.Fatalf("%d paths match, want %s: %q", len(found), args[0], found)
	}
}

// glob NAME PATTERN sets $NAME to the one path that matches.
func glob(ts *testscript.TestScript, _ bool, args []string) {
	count(ts, false, []string{"1", args[1]})
	found, _ := filepath.Glob(ts.MkAbs(args[1]))
	ts.Setenv(args[0], found[0])
}
