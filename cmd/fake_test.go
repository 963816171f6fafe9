package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// fakeReviewer is a command back end that tests steer through the folder $FAKE.
// It replies with the first of $FAKE/<argument>.<role>, <argument>, <role> and
// "reply" that exists, else with NO FINDINGS; a reply of "exit N" is that
// failure instead. Each call leaves its prompt in $FAKE/calls/<argument>.<role>.<pid>
// and in $FAKE/last.<role>. It does not reply while the file $FAKE/hold exists.
func fakeReviewer() int {
	dir, role, name := os.Getenv("FAKE"), os.Getenv("PARECER_ROLE"), "fake"
	if len(os.Args) > 1 {
		name = os.Args[1]
	}
	prompt, _ := io.ReadAll(os.Stdin)
	_ = os.MkdirAll(filepath.Join(dir, "calls"), 0o777)
	_ = os.WriteFile(filepath.Join(dir, "calls", fmt.Sprintf("%s.%s.%d", name, role, os.Getpid())), prompt, 0o666)
	_ = os.WriteFile(filepath.Join(dir, "last."+role), prompt, 0o666)

	for exists(filepath.Join(dir, "hold")) {
		time.Sleep(10 * time.Millisecond)
	}
	reply := "NO FINDINGS\n"
	for _, file := range []string{name + "." + role, name, role, "reply"} {
		if text, err := os.ReadFile(filepath.Join(dir, file)); err == nil {
			reply = string(text)
			break
		}
	}
	if code, fails := strings.CutPrefix(reply, "exit "); fails {
		n, _ := strconv.Atoi(strings.TrimSpace(code))
		return n
	}
	fmt.Print(reply)
	return 0
}

// fakeConfig names the fake reviewer, under two families.
const fakeConfig = `author = "anthropic"

[review]
backends = ["fake"]

[backends.fake]
command = ["fake-reviewer", "fake"]
family = "mistral"

[backends.same]
command = ["fake-reviewer", "same"]
family = "anthropic"
`

func init() {
	scriptCommands["project"] = newProject
	scriptCommands["story"] = newStory
	scriptCommands["commit"] = commitAll
	scriptCommands["calls"] = calls
	scriptCommands["tick"] = func(ts *testscript.TestScript, _ bool, args []string) {
		replace(ts, false, []string{"specs/12-login/plan.md", "[ ] Task " + args[0], "[x] Task " + args[0]})
	}
	scriptCommands["set"] = setKey
	scriptCommands["await"] = await
	// utf16 FILE LINE... writes as PowerShell's ">" does.
	scriptCommands["utf16"] = func(ts *testscript.TestScript, _ bool, args []string) {
		data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Join(args[1:], "\r\n") + "\r\n")
		ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(args[0]), []byte(data), 0o666)))
	}
}

// project [INIT FLAG...] enters $WORK/repo, set up with the fake reviewer and pushed to $WORK/remote.git.
func newProject(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "init", "-q", "--bare", "remote.git"))
	ts.Check(os.MkdirAll(ts.MkAbs("repo"), 0o777))
	ts.Check(ts.Chdir("repo"))
	if ts.Getenv(apartVariable) != "" {
		args = append(args, "--records-branch", "parecer/reviews")
	}
	ts.Check(ts.Exec("parecer", append([]string{"init", "--yes", "--tools", "opencode"}, args...)...))
	ts.Check(os.WriteFile(ts.MkAbs(".agents/config.local.toml"), []byte(fakeConfig), 0o666))
	ts.Check(ts.Exec("git", "remote", "add", "origin", ts.MkAbs("../remote.git")))
	commitAll(ts, false, []string{"Start"})
	ts.Check(ts.Exec("git", "push", "-q", "-u", "origin", "main"))
}

// story starts branch 12-login with an approved spec of two criteria and a plan of two tasks.
func newStory(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("parecer", "spec", "new", "12", "Login"))
	writeLines(ts, os.O_TRUNC, []string{"specs/12-login/spec.md", "---", "issue: 12", "status: draft", "---", "# Login", "",
		"## Acceptance criteria", "", "- [ ] A right password signs in", "- [ ] A wrong password is refused"})
	ts.Check(ts.Exec("parecer", "spec", "approve"))
	writeLines(ts, os.O_TRUNC, []string{"specs/12-login/plan.md", "# Plan", "", "## Tasks", "",
		"- [ ] Task 1: sign in", "- [ ] Task 2: refuse strangers"})
	commitAll(ts, false, []string{"Plan"})
}

// commit MESSAGE [GIT COMMIT FLAG...] stages everything and commits it.
func commitAll(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	if ts.Getenv(apartVariable) != "" {
		args = append(args, "--allow-empty") // it may have been meant for a record alone
		defer publishRounds(ts)
	}
	ts.Check(ts.Exec("git", append([]string{"commit", "-q", "-m"}, args...)...))
}

// publishRounds makes the kept rounds a records branch, as if another remote had been sent them all. Scripts
// commit a record in order to let verify see it, and this is what does that where records travel apart.
func publishRounds(ts *testscript.TestScript) {
	// It is not run as a script's command, whose output would replace the commit's.
	publish := exec.Command("sh", "-ec", `
		export GIT_DIR="$(git rev-parse --path-format=absolute --git-common-dir)" GIT_INDEX_FILE="$WORK/.rounds-index"
		cd "$GIT_DIR/parecer/rounds" 2>/dev/null || exit 0
		git read-tree --empty && git --work-tree=. add specs
		git update-ref refs/remotes/elsewhere/parecer/reviews "$(git commit-tree "$(git write-tree)" <index)"`)
	publish.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "WORK"} {
		publish.Env = append(publish.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(publish.Run())
}

// calls N checks how many times a reviewer was called since the last check.
func calls(ts *testscript.TestScript, _ bool, args []string) {
	dir := filepath.Join(ts.Getenv("FAKE"), "calls")
	count(ts, false, []string{args[0], filepath.Join(dir, "*")})
	ts.Check(os.RemoveAll(dir))
}

// set KEY VALUE replaces a line of config.toml. On main it also pushes that, past the hooks, as a merged pull request would.
func setKey(ts *testscript.TestScript, _ bool, args []string) {
	const file = ".agents/config.toml"
	line, text := regexp.MustCompile(`(?m)^`+args[0]+` = .*$`), ts.ReadFile(file)
	at := line.FindStringIndex(text)
	if at == nil {
		ts.Fatalf("%s has no key %s", file, args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text[:at[0]]+args[0]+" = "+args[1]+text[at[1]:]), 0o666))
	if strings.HasSuffix(ts.ReadFile(".git/HEAD"), "/main\n") {
		commitAll(ts, false, []string{"Set " + args[0], "--no-verify"})
		ts.Check(ts.Exec("git", "push", "-q", "--no-verify"))
	}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// await exists FILE, or await background STATE, waits for another process to get that far.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if args[0] == "exists" {
			if exists(ts.MkAbs(args[1])) {
				return
			}
			continue
		}
		ts.Check(ts.Exec("parecer", "status", "--json"))
		if status := ts.ReadFile("stdout"); strings.Contains(status, `"background": "`+args[1]+`"`) {
			return
		} else if !strings.Contains(status, `"background": "running"`) {
			break
		}
	}
	ts.Fatalf("%s never came", args[1])
}
