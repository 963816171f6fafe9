package cmd

import (
	"os"
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// unhook takes the hooks out of the current repository, both as files and as a newer git's settings.
	scriptCommands["unhook"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		ts.Check(os.RemoveAll(ts.MkAbs(".git/hooks")))
		settings := regexp.MustCompile(`\[hook .*\n(\t.*\n)*`).ReplaceAllString(ts.ReadFile(".git/config"), "")
		ts.Check(os.WriteFile(ts.MkAbs(".git/config"), []byte(settings), 0o666))
	}
}
