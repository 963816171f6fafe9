package cmd

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"parecer/internal/class/page"
	"parecer/internal/class/report"
	"parecer/internal/class/roster"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

func init() { register(groupAudit, reportCommand) }

type reportFlags struct {
	json, csv, stories, students, earlier                bool
	page, packs, roster, columns, policy, until, recheck string
}

func reportCommand(a *app) *cobra.Command {
	var flags reportFlags
	c := &cobra.Command{
		Use:  "report [DIR...] [--json|--csv|--html FILE] [--stories|--students] [--packs DIR] [--roster FILE] [--policy DIR] [--until DATE] [--recheck DIR]",
		Args: cobra.ArbitraryArgs,
	}
	c.RunE = func(c *cobra.Command, dirs []string) error {
		// "--html class/*" would otherwise take the first clone for the page's name.
		if ext := strings.ToLower(filepath.Ext(flags.page)); c.Flags().Changed("html") && ext != ".html" && ext != ".htm" {
			return msg.Usage(msg.ReportNotAPage(flags.page))
		}
		if flags.students && !flags.csv {
			return msg.Usage(msg.ReportStudentsNeedCsv())
		}
		return a.report(c.Context(), dirs, flags)
	}
	c.Flags().BoolVar(&flags.json, "json", false, "")
	c.Flags().BoolVar(&flags.csv, "csv", false, "")
	c.Flags().StringVar(&flags.page, "html", "", "")
	c.Flags().BoolVar(&flags.stories, "stories", false, "")
	c.Flags().BoolVar(&flags.students, "students", false, "")
	c.Flags().StringVar(&flags.packs, "packs", "", "")
	c.Flags().BoolVar(&flags.earlier, "earlier", false, "")
	c.Flags().StringVar(&flags.roster, "roster", "", "")
	columnsFlag(c, &flags.columns)
	c.Flags().StringVar(&flags.policy, "policy", "", "")
	c.Flags().StringVar(&flags.until, "until", "", "")
	c.Flags().StringVar(&flags.recheck, "recheck", "", "")
	c.MarkFlagsMutuallyExclusive("json", "csv", "html")
	c.MarkFlagsMutuallyExclusive("stories", "students")
	return c
}

func (a *app) report(ctx context.Context, dirs []string, flags reportFlags) error {
	req, err := a.reportRequest(ctx, flags)
	if err != nil {
		return err
	}
	// With a roster, the repository that we are in is the instructor's own. Reading only that would report every student as
	// missing.
	if len(dirs) == 0 && flags.roster != "" && report.IsClone(".") && len(req.Roster.Teams) > 1 {
		return msg.Usage(msg.ReportNoClassFolder(flags.roster))
	}
	req.Clones = a.clones(ctx, dirs)
	readings, err := a.readClass(ctx, req)
	if err != nil {
		return err
	}
	class := classOf(readings)
	class.Policy, class.Until, class.Others = flags.policy, flags.until, req.Roster.Others
	if req.Policy != nil {
		class.PolicyRepository, class.PolicyCommit = req.Policy.Repository, string(req.Policy.Commit)
	}
	if slices.ContainsFunc(class.Repos, report.Repo.Read) {
		return a.showClass(class, flags)
	}
	if flags.json {
		if err := a.ui.JSON(class); err != nil {
			return err
		}
	}
	return noneRead(class)
}

// reportRequest reads what the flags name.
func (a *app) reportRequest(ctx context.Context, f reportFlags) (req report.Request, err error) {
	// Only this form is taken, since others mean different days in different countries.
	if _, err := time.Parse(time.DateOnly, f.until); err != nil && f.until != "" {
		return req, msg.Usage(msg.ReportBadDate(f.until))
	}
	req.Until, req.Earlier = f.until, f.earlier
	if f.roster != "" {
		req.Roster, err = a.loadRoster(roster.Source{File: f.roster, Columns: f.columns})
		if err != nil {
			return req, err
		}
	}
	if f.policy != "" {
		req.Policy, err = report.LoadPolicy(ctx, f.policy)
		if err != nil {
			return req, err
		}
	}
	if f.recheck != "" {
		req.Opinions, err = report.LoadOpinions(f.recheck)
	}
	return req, err
}

// readClass reads a class, with a progress bar.
func (a *app) readClass(ctx context.Context, req report.Request) ([]report.Reading, error) {
	step, finish := a.ui.Bar(msg.ReportProgress(), len(req.Clones))
	defer finish()
	req.Say = a.ui.Text
	return report.ReadClass(ctx, req, step)
}

func classOf(readings []report.Reading) report.Class {
	var class report.Class
	for _, reading := range readings {
		class.Repos = append(class.Repos, reading.Repo)
	}
	return class
}

// clones lists the clones in dirs. With no dirs, it gives the repository around the working directory, or else the clones in
// it.
func (a *app) clones(ctx context.Context, dirs []string) []string {
	if len(dirs) > 0 {
		return report.Clones(dirs)
	}
	repo, err := git.OpenHistory(ctx, ".")
	if err != nil {
		return report.Clones([]string{"."})
	}
	defer repo.Close()
	return []string{repo.Root}
}

func noneRead(class report.Class) error {
	refusal := msg.Usage(msg.ReportNoneRead())
	for _, r := range class.Repos {
		if r.Error != "" {
			refusal = refusal.With(msg.ReportUnread(r.Error, r.Path))
		}
	}
	return refusal
}

func (a *app) showClass(class report.Class, flags reportFlags) (err error) {
	if flags.packs != "" {
		if err := a.writePacks(class, flags.packs); err != nil {
			return err
		}
	}
	switch {
	case flags.json:
		err = a.ui.JSON(class)
	case flags.students:
		_, err = a.ui.Out.Write(page.StudentsCSV(class))
	case flags.csv && flags.stories:
		_, err = a.ui.Out.Write(page.StoriesCSV(class))
	case flags.csv:
		_, err = a.ui.Out.Write(page.CSV(class))
	case flags.page != "":
		err = a.writePage(class, flags.page)
	case flags.packs == "":
		a.ui.Println(page.Table(class, flags.stories || len(class.Repos) == 1, a.ui.Text))
	}
	return err
}

func (a *app) writePage(class report.Class, file string) error {
	html, err := page.HTML(class, time.Now(), a.ui.Text)
	if err != nil {
		return err
	}
	if err := disk.WriteIn(filepath.Dir(file), filepath.Base(file), html, 0o666); err != nil {
		return err
	}
	a.ui.Say(msg.ReportWritten(file))
	return nil
}

func (a *app) writePacks(class report.Class, dir string) error {
	packs, err := page.Packs(class, time.Now(), a.ui.Text)
	if err != nil {
		return err
	}
	folder, err := roster.CreatePrivate(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	for _, pack := range packs {
		if err := folder.Write(pack.File, pack.HTML, 0o666); err != nil {
			return err
		}
	}
	a.ui.Note(msg.PackWritten(dir, len(packs)))
	return nil
}
