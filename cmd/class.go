package cmd

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"parecer/internal/class/roster"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/proc"
)

// This file holds what collect, report and recheck share.

func columnsFlag(c *cobra.Command, columns *string) { c.Flags().StringVar(columns, "columns", "", "") }

// loadRoster reads a roster, and says which of a form's answers were replaced by later ones.
func (a *app) loadRoster(source roster.Source) (roster.Roster, error) {
	list, err := roster.Load(source.File, source.Columns)
	for _, note := range list.Notes {
		a.ui.Note(note)
	}
	return list, err
}

// nextReport is the report to suggest for some clones. It keeps the roster, takes the repository that
// it is run in as the policy, and puts the page beside the clones but outside any repository around them.
func nextReport(source roster.Source, dirs []string, more ...string) string {
	command := []string{"parecer", "report"}
	if source.File != "" {
		command = append(command, "--roster", fromHere(source.File))
	}
	if source.Columns != "" {
		command = append(command, "--columns", source.Columns)
	}
	if here := roster.RepositoryAround("."); here != "" {
		if _, err := os.Stat(filepath.Join(here, agents.Dir)); err == nil {
			command = append(command, "--policy", fromHere(here))
		}
	}
	folder, _ := filepath.Abs(filepath.Join(dirs[0], ".."))
	if around := roster.RepositoryAround(folder); around != "" {
		folder = filepath.Dir(around)
	}
	return proc.CommandLine(slices.Concat(command, more, []string{"--html", fromHere(filepath.Join(folder, "class.html"))}, dirs))
}

// fromHere spells an absolute path from the working directory, where that is shorter.
func fromHere(file string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, file); err == nil && len(relative) < len(file) {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(file)
}
