package cmd

import (
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["bytes"] = writeBytes
	// readenv NAME FILE sets $NAME to a file's content.
	scriptCommands["readenv"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], ts.ReadFile(args[1])) }
}

// bytes FILE [COUNT] TEXT... writes texts with Go's escapes, each as often as the count before it says.
func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	content, times := "", 1
	for _, arg := range args[1:] {
		if n, err := strconv.Atoi(arg); err == nil {
			times = n
			continue
		}
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(arg, `"`, `\"`) + `"`)
		ts.Check(err)
		content, times = content+strings.Repeat(text, times), 1
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o666))
}
