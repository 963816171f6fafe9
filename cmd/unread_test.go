package cmd

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	// longlock FILE writes an npm lock file of the packages p0 to p199, three lines each.
	scriptCommands["longlock"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var packages []string
		for i := range 200 {
			packages = append(packages, fmt.Sprintf("\"node_modules/p%[1]d\": {\n  \"resolved\": \"https://npm.test/p%[1]d/-/p%[1]d-1.0.0.tgz\"\n}", i))
		}
		ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("{\"packages\": {\n"+strings.Join(packages, ",\n")+"\n}}\n"), 0o666))
	}
}
