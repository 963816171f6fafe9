package hooks_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"parecer/cmd"
	"parecer/hooks"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// These scripts test the wiring with real git and real hook managers. Their
// parecer has a gate that only logs its call, so that calls can be counted;
// cmd/testdata/script/hooks has the real gate behind the same wiring.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"parecer": func() { os.Exit(wiring()) }})
}

func wiring() int {
	if !slices.Contains([]string{"install", "uninstall", "hook", "probe"}, os.Args[1]) {
		return cmd.Main()
	}
	ctx := context.Background()
	repo, err := git.Open(ctx, ".")
	if err == nil {
		defer repo.Close()
		err = act(ctx, repo, os.Args[1], os.Args[2:])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	return int(msg.ExitOf(err))
}

func act(ctx context.Context, repo *git.Repo, command string, args []string) (err error) {
	injectFault()
	var said []msg.Message
	switch command {
	case "install":
		said, err = hooks.Install(ctx, repo, slices.Contains(args, "--dry-run"))
	case "uninstall":
		said, err = hooks.Uninstall(ctx, repo)
	case "probe":
		route, err := hooks.ProbeFile(ctx, repo, args[0])
		fmt.Println(route, hooks.ProbeConfig(ctx, repo, args[0]))
		return err
	default:
		call := hooks.Call{Name: args[0], Args: args[1:], Stdout: os.Stdout, Stderr: os.Stderr}
		if call.Name == "pre-push" {
			call.Stdin, _ = io.ReadAll(os.Stdin)
		}
		return hooks.Dispatch(ctx, repo, call, loggingGate)
	}
	for _, m := range said {
		fmt.Println(m.ID, m.Args)
	}
	return err
}

// loggingGate writes "gate", "gate-hidden" or "gate-REMOTE-REFS" to $LOG, and refuses while $REFUSE is set.
func loggingGate(_ context.Context, call hooks.Call) error {
	entry := "gate"
	if call.Name == "pre-push" {
		entry = fmt.Sprintf("gate-%s-%d", filepath.Base(call.Args[0]), strings.Count(string(call.Stdin), "\n"))
	} else if call.FilesHidden {
		entry = "gate-hidden"
	}
	log, err := os.OpenFile(os.Getenv("LOG"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, entry)
	if os.Getenv("REFUSE") != "" {
		err = msg.Blocked(msg.Message{ID: "the gate refuses"})
	}
	return errors.Join(err, log.Close())
}

func injectFault() {
	steps := 0
	disk.Fault = func(string) error {
		steps++
		switch strconv.Itoa(steps) {
		case os.Getenv("FAIL_WRITE"):
			return syscall.ENOSPC
		case os.Getenv("DIE_AT_WRITE"):
			os.Exit(137)
		}
		return nil
	}
}

func TestScripts(t *testing.T) {
	release, err := git.InstalledRelease(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS == "windows" {
		t.Skip("the scripts need POSIX links and modes")
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, Setup: isolate,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"repo": newRepo, "ran": ran, "change": change},
		Condition: func(name string) (bool, error) {
			if name != "confighooks" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return release.AtLeast(git.Release{Major: 2, Minor: 54}), nil
		},
	})
}

// isolate gives a script its own home. $SHORT is a GUI's PATH, with git and no parecer.
func isolate(env *testscript.Env) error {
	program, err := exec.LookPath("git")
	if err != nil {
		return err
	}
	short, peers := filepath.Dir(program)+":/usr/bin:/bin", filepath.Join(env.WorkDir, "peers")
	env.Vars = append(env.Vars, "HOME="+env.WorkDir, "LOG="+filepath.Join(env.WorkDir, "log"), "GIT_CONFIG_NOSYSTEM=1", "LANG=C.UTF-8",
		"SHORT="+short, "PATH="+filepath.SplitList(os.Getenv("PATH"))[0]+":"+peers+":"+short)
	const settings = "[user]\n\tname = Test\n\temail = test@example.com\n[init]\n\tdefaultBranch = main\n[maintenance]\n\tauto = false\n"
	err = os.Mkdir(peers, 0o777)
	for _, name := range []string{"husky", "lefthook", "git-lfs"} {
		if peer, missing := exec.LookPath(name); missing == nil {
			err = errors.Join(err, os.Symlink(peer, filepath.Join(peers, name)))
		}
	}
	return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, ".gitconfig"), []byte(settings), 0o666))
}

// repo enters $WORK/repo, whose first commit is pushed to $WORK/remote.git.
func newRepo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "init", "-q", "--bare", "remote.git"))
	ts.Check(ts.Exec("git", "init", "-q", "repo"))
	ts.Check(ts.Chdir("repo"))
	ts.Check(ts.Exec("git", "remote", "add", "origin", ts.MkAbs("../remote.git")))
	change(ts, false, nil)
	ts.Check(ts.Exec("git", "commit", "-qm", "Start"))
	ts.Check(ts.Exec("git", "push", "-qu", "origin", "main"))
}

// change stages everything, and one more line in work.txt.
func change(ts *testscript.TestScript, _ bool, _ []string) {
	old, _ := os.ReadFile(ts.MkAbs("work.txt"))
	ts.Check(os.WriteFile(ts.MkAbs("work.txt"), append(old, "more\n"...), 0o666))
	ts.Check(ts.Exec("git", "add", "-A"))
}

// ran [-any-order] ENTRY... checks the whole of $LOG, and empties it.
func ran(ts *testscript.TestScript, _ bool, want []string) {
	log, _ := os.ReadFile(ts.Getenv("LOG"))
	got := strings.Fields(string(log))
	if len(want) > 0 && want[0] == "-any-order" {
		want = slices.Sorted(slices.Values(want[1:]))
		slices.Sort(got)
	}
	if !slices.Equal(got, want) {
		ts.Fatalf("ran %q, want %q", got, want)
	}
	ts.Check(os.WriteFile(ts.Getenv("LOG"), nil, 0o666))
}
