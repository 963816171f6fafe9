package cmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"
)

// releasedDir holds what the first release wrote and answered. Its make.sh says how.
// The folder beside it, with "-format2" after the name, holds the same for the second release.
const releasedDir = "testdata/released"

func init() {
	scriptCommands["released"] = releasedProject
	scriptCommands["same-answers"] = sameAnswers
	scriptCommands["shell-hook"] = shellHook
}

func readReleased(ts *testscript.TestScript, name string) string {
	data, err := os.ReadFile(filepath.Join(ts.Getenv("RELEASED"), name))
	ts.Check(err)
	return string(data)
}

// released [format2] enters $WORK/repo, a clone as an earlier release left it, on main. Only main is on $WORK/remote.git.
func releasedProject(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("RELEASED", strings.Join(append([]string{releasedDir}, args...), "-"))
	stream, err := filepath.Abs(filepath.Join(ts.Getenv("RELEASED"), "project.export"))
	ts.Check(err)
	binary, err := exec.LookPath("parecer")
	ts.Check(err)
	ts.Check(ts.Exec("git", "init", "-q", "--bare", "remote.git"))
	ts.Check(ts.Exec("git", "init", "-q", "repo"))
	ts.Check(ts.Chdir("repo"))
	ts.Check(ts.Exec("sh", "-ec", `git fast-import --quiet <"$0"; git reset -q --hard
		git remote add origin "$1"; git push -q -u origin main`, stream, ts.MkAbs("../remote.git")))

	private := strings.ReplaceAll(readReleased(ts, "clone.txtar"), "@BINARY@", filepath.ToSlash(binary))
	for _, file := range txtar.Parse([]byte(private)).Files {
		// Appending serves .git/config too, of which only parecer's part is kept.
		writeLines(ts, os.O_APPEND, []string{file.Name, strings.TrimSuffix(string(file.Data), "\n")})
		if strings.HasPrefix(string(file.Data), "#!") {
			ts.Check(os.Chmod(ts.MkAbs(file.Name), 0o755))
		}
	}
}

// shell-hook FILE INPUT CODE runs the guard's command of a tool's JSON file under sh, and checks the exit code.
func shellHook(ts *testscript.TestScript, _ bool, args []string) {
	quoted := regexp.MustCompile(`"(?:command|bash)": (".*parecer guard.*")`).FindStringSubmatch(ts.ReadFile(args[0]))
	if quoted == nil {
		ts.Fatalf("%s has no command for the guard", args[0])
	}
	var command string
	ts.Check(json.Unmarshal([]byte(quoted[1]), &command))
	exits(ts, false, []string{args[2], "sh", "-c", `sh -c "$0" <"$1"`, command, args[1]})
}

// same-answers asks every question of questions.txt. An answer may have grown, and must keep all that it had.
func sameAnswers(ts *testscript.TestScript, _ bool, _ []string) {
	var faults []string
	checkedOut := "main"
	for line := range strings.Lines(readReleased(ts, "questions.txt")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		words := strings.Fields(line)
		name, branchName, args := words[0], words[1], words[2:]
		if branchName != checkedOut {
			ts.Check(ts.Exec("git", "switch", "-q", branchName))
			checkedOut = branchName
		}
		code := 0
		if exited, ok := errors.AsType[*exec.ExitError](ts.Exec("parecer", args...)); ok {
			code = exited.ExitCode()
		}
		got := strings.ReplaceAll(ts.ReadFile("stdout"), ts.Getenv("WORK"), "@WORK@")
		wantCode, want, _ := strings.Cut(readReleased(ts, filepath.Join("answers", name)), "\n")
		lost := answerLost(ts, args, want, got)
		if gotCode := fmt.Sprint("exit ", code); gotCode != wantCode {
			lost = append(lost, gotCode+", was "+wantCode)
		}
		for _, loss := range lost {
			faults = append(faults, name+": "+loss)
		}
	}
	if len(faults) > 0 {
		ts.Fatalf("answers differ from the earlier release's:\n%s", strings.Join(faults, "\n"))
	}
}

func answerLost(ts *testscript.TestScript, args []string, want, got string) []string {
	switch {
	case slices.Contains(args, "--csv"):
		return columnsLost(want, got)
	case !slices.Contains(args, "--json"):
		return nil // text for people may be reworded
	}
	var was, is any
	ts.Check(json.Unmarshal([]byte(want), &was))
	if err := json.Unmarshal([]byte(got), &is); err != nil {
		return []string{"no JSON: " + got}
	}
	if args[0] == "doctor" {
		return missingFrom(fieldsOf("", was), fieldsOf("", is)) // its checks depend on the machine
	}
	return valuesLost("", was, is)
}

// ranking names the fields of a report that must stay, while their values follow how students are ranked today.
var ranking = []string{"attention", "flags"}

// columnsLost allows new columns only at the end of a row.
func columnsLost(want, got string) (lost []string) {
	was, is := strings.Split(strings.TrimSpace(want), "\n"), strings.Split(strings.TrimSpace(got), "\n")
	if len(was) != len(is) {
		return []string{fmt.Sprintf("%d rows, were %d", len(is), len(was))}
	}
	header := strings.Split(was[0], ",")
	unranked := func(row string) string {
		cells := strings.Split(row, ",")
		for i := range min(len(cells), len(header)) {
			if row != was[0] && row != is[0] && slices.Contains(ranking, header[i]) {
				cells[i] = ""
			}
		}
		return strings.Join(cells, ",") + ","
	}
	for i := range was {
		if !strings.HasPrefix(unranked(is[i]), unranked(was[i])) {
			lost = append(lost, fmt.Sprintf("row %q was %q", is[i], was[i]))
		}
	}
	return lost
}

// valuesLost allows new fields, and new words in a message.
func valuesLost(at string, was, is any) (lost []string) {
	switch was := was.(type) {
	case map[string]any:
		now, _ := is.(map[string]any)
		for key, value := range was {
			if _, kept := now[key]; !kept {
				lost = append(lost, at+"."+key+" is gone")
			} else if key != "message" && key != "error" && !slices.Contains(ranking, key) {
				lost = append(lost, valuesLost(at+"."+key, value, now[key])...)
			}
		}
	case []any:
		now, isList := is.([]any)
		if !isList || len(now) != len(was) {
			return []string{fmt.Sprintf("%s is %v, was %v", at, is, was)}
		}
		for i := range was {
			lost = append(lost, valuesLost(fmt.Sprintf("%s[%d]", at, i), was[i], now[i])...)
		}
	default:
		if was != is {
			return []string{fmt.Sprintf("%s is %v, was %v", at, is, was)}
		}
	}
	return lost
}

func fieldsOf(at string, value any) (fields []string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			fields = append(append(fields, at+"."+key), fieldsOf(at+"."+key, inner)...)
		}
	case []any:
		for _, inner := range value {
			fields = append(fields, fieldsOf(at+"[]", inner)...)
		}
	}
	return fields
}

func missingFrom(was, is []string) (lost []string) {
	for _, name := range was {
		if !slices.Contains(is, name) {
			lost = append(lost, name+" is gone")
		}
	}
	return lost
}
