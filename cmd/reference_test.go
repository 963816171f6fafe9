package cmd

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

var update = flag.Bool("update", false, "rewrite docs/reference/commands.md")

const referenceIntro = `# Commands and exit codes

<!-- Generated from the code: go test ./cmd -run TestReference -update -->

Results go to stdout and progress to stderr. With ` + "`--json`" + `, stdout is one object whatever the outcome. Nothing prompts
without a terminal, and every command works from a subfolder and in a linked worktree. ` + "`--help`" + ` shows these texts in the
project's language.
`

var exitCodes = []struct {
	code    msg.Exit
	meaning string
}{
	{0, "Done, or passed."},
	{msg.ExitBlocked, "Blocked: findings, failing tests, a secret, stale shells or a refused push."},
	{msg.ExitUsage, "Wrong usage, invalid configuration or input, or a limit passed. From `guard`: the call is denied."},
	{msg.ExitPerson, "A person must decide."},
	{msg.ExitLogin, "No verdict: the back end is not logged in."},
	{msg.ExitQuota, "No verdict: its quota is spent."},
	{msg.ExitRateLimit, "No verdict: a rate limit."},
	{msg.ExitNetwork, "No verdict: the network."},
	{msg.ExitTimeout, "No verdict: the timeout."},
	{msg.ExitUnreadable, "No verdict: an unreadable or cut-off reply."},
	{msg.ExitTooLarge, "No verdict: the prompt is too large."},
	{msg.ExitOther, "No verdict: the back end is missing. Also any other failure."},
}

func TestReferenceIsCurrent(t *testing.T) {
	const page = "../docs/reference/commands.md"
	want := reference(wholeRoot(), ui.NewCatalogue(config.English).Text)
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := readFile(t, page); got != want {
		t.Errorf("run go test ./cmd -run TestReference -update\n%s", udiff.Unified(page, "the code", got, want))
	}
}

// wholeRoot has what cobra adds at run time too.
func wholeRoot() *cobra.Command {
	root := newRoot(newApp())
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	return root
}

func reference(root *cobra.Command, t msg.Translator) string {
	var index, pages strings.Builder
	for _, group := range append(root.Groups(), &cobra.Group{}) {
		for _, c := range root.Commands() {
			if c.GroupID != group.ID || !c.IsAvailableCommand() {
				continue
			}
			summary, _, _ := strings.Cut(t(helpOf(c)), "\n")
			fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s |\n", c.Name(), markdownText(summary))
			describe(&pages, c, "##", t)
		}
	}
	var codes strings.Builder
	for _, e := range exitCodes {
		fmt.Fprintf(&codes, "| %d | %s |\n", e.code, e.meaning)
	}
	return referenceIntro + "\n| Command | Job |\n|---|---|\n" + index.String() +
		"\n## Exit codes\n\n| Code | Meaning |\n|---|---|\n" + codes.String() + pages.String()
}

func describe(b *strings.Builder, c *cobra.Command, heading string, t msg.Translator) {
	c.DisableFlagsInUseLine = true
	summary, rest, _ := strings.Cut(markdownText(t(helpOf(c))), "\n")
	fmt.Fprintf(b, "\n%s %s\n\n`%s`\n\n%s\n", heading, strings.TrimPrefix(c.CommandPath(), "parecer "), c.UseLine(),
		strings.TrimSpace(strings.TrimSuffix(summary, ".")+".\n"+rest))
	header := "\n| Flag | Meaning |\n|---|---|\n"
	c.LocalFlags().VisitAll(func(f *pflag.Flag) {
		f.Usage = t(flagHelpOf(c, f))
		value, usage := pflag.UnquoteUsage(f)
		fmt.Fprintf(b, "%s| `%s` | %s |\n", header, strings.TrimSpace("--"+f.Name+" "+strings.ToUpper(value)), markdownText(usage))
		header = ""
	})
	for _, sub := range c.Commands() {
		if c.Name() != "completion" {
			describe(b, sub, heading+"#", t)
		}
	}
}

var markdownText = strings.NewReplacer("<", `\<`, "|", `\|`, "*", `\*`).Replace

func TestEveryCommandAndFlagHasHelp(t *testing.T) {
	catalogue := ui.NewCatalogue(config.English)
	text := func(m msg.Message) string {
		text, ok := catalogue.Lookup(m)
		if !ok {
			t.Errorf("the catalogue has no %s", m.ID)
		}
		return text
	}
	for queue := []*cobra.Command{wholeRoot()}; len(queue) > 0; queue = queue[1:] {
		if c := queue[0]; !c.Hidden && c.Name() != "completion" {
			helpPage(c, text)
			queue = append(queue, c.Commands()...)
		}
	}
}
