// Command parecer sets a project up for AI coding tools and lets no work through unreviewed.
package main

import (
	"os"

	"parecer/cmd"
	"parecer/internal/sys/startup"
)

func main() {
	startup.Finish()
	os.Exit(cmd.Main())
}
