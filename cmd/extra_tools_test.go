package cmd

import (
	"os"

	"parecer/internal/aitool"
)

// A script that sets $EXTRA_TOOLS runs a parecer that also has the tools of that folder, as if they were in templates/.
func init() {
	if dir := os.Getenv("EXTRA_TOOLS"); dir != "" {
		aitool.Extra = os.DirFS(dir)
	}
}
