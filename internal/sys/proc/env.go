package proc

import (
	"os"
	"slices"
	"strings"
)

// CleanEnv is our environment without git's variables, plus extra "NAME=value"
// entries. A hook inherits GIT_DIR and GIT_INDEX_FILE, and a child that runs
// git with them would act on the user's repository from any folder.
func CleanEnv(extra ...string) []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(strings.ToUpper(entry), "GIT_")
	})
	return append(env, extra...)
}
