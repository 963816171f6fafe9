package cmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/text/msg"
)

// help prints a command's page. Its texts are looked up only now, so no other run pays for them.
func (a *app) help(c *cobra.Command, _ []string) {
	a.ui.Println(helpPage(c, a.ui.Text))
}

func helpPage(c *cobra.Command, t msg.Translator) string {
	c.DisableFlagsInUseLine = true
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n\n%s\n  %s\n", t(helpOf(c)), t(msg.UsageUsage()), c.UseLine())
	if c.HasParent() {
		listCommands(&b, t(msg.UsageCommands()), c, "", t)
	} else {
		listCommands(&b, t(msg.UsageGroupSetup()), c, groupSetup, t)
		listCommands(&b, t(msg.UsageGroupWork()), c, groupWork, t)
		listCommands(&b, t(msg.UsageGroupAudit()), c, groupAudit, t)
		listCommands(&b, t(msg.UsageGroupCalls()), c, groupCalls, t)
		listCommands(&b, t(msg.UsageGroupOther()), c, "", t)
	}
	c.LocalFlags().VisitAll(func(f *pflag.Flag) { f.Usage = t(flagHelpOf(c, f)) })
	fmt.Fprintf(&b, "\n%s\n%s", t(msg.UsageFlags()), c.LocalFlags().FlagUsages())
	return strings.TrimRight(b.String(), "\n")
}

func listCommands(b *strings.Builder, title string, parent *cobra.Command, group string, t msg.Translator) {
	for _, sub := range parent.Commands() {
		if sub.GroupID != group || !sub.IsAvailableCommand() {
			continue
		}
		if title != "" {
			fmt.Fprintf(b, "\n%s\n", title)
			title = ""
		}
		summary, _, _ := strings.Cut(t(helpOf(sub)), "\n")
		fmt.Fprintf(b, "  %-11s %s\n", sub.Name(), summary)
	}
}

// helpOf names a command's help: "init.help", or "tools.help-add" for a subcommand.
func helpOf(c *cobra.Command) msg.Message {
	words := strings.Fields(c.CommandPath())[1:]
	switch {
	case len(words) == 0 || words[0] == "help":
		return msg.Help("usage")
	case words[0] == "completion":
		return msg.Help("usage", "completion")
	}
	return msg.Help(words[0], words[1:]...)
}

// flagHelpOf names a flag's help: "init.flag-tools".
func flagHelpOf(c *cobra.Command, f *pflag.Flag) msg.Message {
	area, _, _ := strings.Cut(helpOf(c).ID, ".")
	if f.Name == "help" {
		area = "usage"
	}
	return msg.FlagHelp(area, f.Name)
}
