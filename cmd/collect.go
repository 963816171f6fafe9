package cmd

import (
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"parecer/internal/class/roster"
	"parecer/internal/text/msg"
)

func init() { register(groupAudit, collectCommand) }

func collectCommand(a *app) *cobra.Command {
	var into, columns string
	c := &cobra.Command{Use: "collect ROSTER --into DIR [--columns name=HEADER,repo=HEADER,email=HEADER]", Args: cobra.ExactArgs(1)}
	c.RunE = func(c *cobra.Command, args []string) error {
		if into == "" {
			return msg.Usage(msg.CollectNoFolder(args[0]))
		}
		source := roster.Source{File: args[0], Columns: columns}
		list, err := a.loadRoster(source)
		if err != nil {
			return err
		}
		total := 0
		for _, team := range list.Teams {
			if team.Address == "" {
				a.ui.Warn(msg.CollectNoAddress(team.Name(), team.Students[0].Row))
			} else {
				total++
			}
		}
		a.ui.Note(msg.CollectStarting(into, total))
		results, err := roster.Collect(c.Context(), source, list.Teams, into, a.collectProgress(total))
		if err != nil {
			return err
		}
		return a.sayCollected(results, nextReport(source, []string{into}))
	}
	c.Flags().StringVar(&into, "into", "", "")
	columnsFlag(c, &columns)
	return c
}

// collectProgress prints a numbered line for each repository as it ends.
func (a *app) collectProgress(total int) func(roster.Collected) {
	var mu sync.Mutex
	ended := 0
	return func(r roster.Collected) {
		mu.Lock()
		defer mu.Unlock()
		ended++
		state := msg.CollectUpdated(r.Dir)
		switch {
		case r.Err != nil:
			state = msg.CollectFailed()
		case r.Cloned:
			state = msg.CollectCloned(r.Dir)
		case len(r.Rewritten) > 0:
			state = msg.CollectRewritten(strings.Join(r.Rewritten, ", "), r.Dir)
		}
		a.ui.Note(msg.CollectProgress(ended, r.Team.Name(), a.ui.Text(state), total))
		if r.NotShown {
			a.ui.Warn(msg.CollectNotShown(r.Dir))
		}
	}
}

func (a *app) sayCollected(results []roster.Collected, next string) error {
	var failures []msg.Message
	for _, r := range results {
		if r.Err != nil {
			failures = append(failures, msg.CollectFailure(roster.Shown(r.Team.Address), a.ui.Describe(r.Err), r.Team.Name(), r.Team.Students[0].Row))
		}
	}
	a.ui.Say(msg.CollectDone(next, len(results)-len(failures), len(results)))
	if len(failures) > 0 {
		return msg.Blocked(msg.CollectSomeFailed(len(failures))).With(failures...)
	}
	return nil
}
