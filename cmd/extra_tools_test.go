package cmd

import (
	"os"

	"parecer/internal/tool"
)

// A script that sets $EXTRA_TOOLS runs a parecer that also has the tools of that folder, as if they were in templates/.
func init() {
	if dir := os.Getenv("EXTRA_TOOLS"); dir != "" {
		tool.Extra = os.DirFS(dir)
	}
}
