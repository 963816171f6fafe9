package cmd

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"parecer/internal/story/spec"
)

func init() { register(groupCalls, alignTicksCommand) }

// alignTicksCommand is the first half of the merge driver for plans. It rewrites git's three temporary files, and "git merge-file" follows.
func alignTicksCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "align-ticks BASE OURS THEIRS", Args: cobra.ExactArgs(3), RunE: func(_ *cobra.Command, files []string) (err error) {
		var texts [3]string
		for i, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			texts[i] = string(data)
		}
		texts[0], texts[1], texts[2] = spec.AlignTicks(texts[0], texts[1], texts[2])
		for i, file := range files {
			err = errors.Join(err, os.WriteFile(file, []byte(texts[i]), 0o666))
		}
		return err
	}}
}
