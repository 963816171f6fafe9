package cmd

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"parecer/internal/disk"
	"parecer/internal/history"
	"parecer/internal/msg"
	"parecer/internal/render"
)

func init() { register(groupAudit, reportCommand) }

type reportFlags struct {
	json, csv, stories bool
	page               string
}

func reportCommand(a *app) *cobra.Command {
	var flags reportFlags
	c := &cobra.Command{Use: "report [DIR...] [--json|--csv|--html FILE] [--stories]", Args: cobra.ArbitraryArgs}
	c.RunE = func(c *cobra.Command, dirs []string) error {
		// "--html class/*" would otherwise take the first clone for the page's name.
		if ext := strings.ToLower(filepath.Ext(flags.page)); c.Flags().Changed("html") && ext != ".html" && ext != ".htm" {
			return msg.Usage(msg.ReportNotAPage(flags.page))
		}
		clones := a.clones(c.Context(), dirs)
		step, finish := a.ui.Bar(msg.ReportProgress(), len(clones))
		class, err := history.Class(c.Context(), clones, a.ui.Describe, step)
		finish()
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(class.Repos, func(r render.Repo) bool { return r.Error == "" }) {
			return a.noneRead(class, flags)
		}
		return a.showClass(class, flags)
	}
	c.Flags().BoolVar(&flags.json, "json", false, "")
	c.Flags().BoolVar(&flags.csv, "csv", false, "")
	c.Flags().StringVar(&flags.page, "html", "", "")
	c.Flags().BoolVar(&flags.stories, "stories", false, "")
	c.MarkFlagsMutuallyExclusive("json", "csv", "html")
	return c
}

// clones are those in dirs; with none, the repository around the working directory, or else the clones in it.
func (a *app) clones(ctx context.Context, dirs []string) []string {
	if len(dirs) > 0 {
		return history.Clones(dirs)
	}
	if repo, err := a.repository(ctx); err == nil {
		return []string{repo.Root}
	}
	return history.Clones([]string{"."})
}

func (a *app) noneRead(class render.Class, flags reportFlags) error {
	if flags.json {
		if err := a.ui.JSON(class); err != nil {
			return err
		}
	}
	refusal := msg.Usage(msg.ReportNoneRead())
	for _, r := range class.Repos {
		refusal.Details = append(refusal.Details, msg.ReportUnread(r.Error, r.Path))
	}
	return refusal
}

func (a *app) showClass(class render.Class, flags reportFlags) (err error) {
	switch {
	case flags.json:
		err = a.ui.JSON(class)
	case flags.csv && flags.stories:
		_, err = a.ui.Out.Write(render.StoriesCSV(class))
	case flags.csv:
		_, err = a.ui.Out.Write(render.CSV(class))
	case flags.page != "":
		err = a.writePage(class, flags.page)
	default:
		a.ui.Println(render.Table(class, flags.stories || len(class.Repos) == 1, a.ui.Text))
	}
	return err
}

func (a *app) writePage(class render.Class, file string) error {
	page, err := render.HTML(class, time.Now(), a.ui.Text)
	if err != nil {
		return err
	}
	folder, err := disk.Create(filepath.Dir(file))
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := folder.Write(filepath.Base(file), page, 0o666); err != nil {
		return err
	}
	a.ui.Say(msg.ReportWritten(file))
	return nil
}
