package report

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/class/roster"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Clones gives the clones that some folders stand for. A folder that only holds clones is replaced by its subfolders, so
// that a class can be named without a shell's wildcards.
func Clones(dirs []string) []string {
	var clones []string
	for _, dir := range dirs {
		inside := subfolders(dir)
		if !IsClone(dir) && slices.ContainsFunc(inside, IsClone) {
			clones = append(clones, inside...)
		} else {
			clones = append(clones, dir)
		}
	}
	return clones
}

// IsClone reports whether a folder is the top of a repository, bare or not.
func IsClone(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil || git.IsBare(dir)
}

func isFolder(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // If this fails, reading the folder as a clone will report why.
	var dirs []string
	for _, entry := range entries {
		sub := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && isFolder(sub) {
			dirs = append(dirs, sub)
		}
	}
	return dirs
}

// Isolate opens a clone so that nothing in it can run and nothing is written to it. The caller closes the result.
func Isolate(ctx context.Context, dir string) (*git.Repo, error) {
	if !isFolder(dir) {
		return nil, msg.Usage(msg.ReportNoFolder())
	}
	if !IsClone(dir) {
		return nil, msg.Usage(msg.ReportNoClone())
	}
	repo, err := git.OpenExactly(ctx, dir)
	if msg.Is(err, msg.GitNoRepositoryID) {
		return nil, msg.Usage(msg.ReportNoClone())
	}
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	view, err := repo.Isolated(ctx)
	if err != nil {
		return nil, err
	}
	if err := view.FetchMissing(ctx); err != nil {
		view.Close()
		return nil, err
	}
	return view, nil
}

// row is one row of the report: a clone, a team of the roster, or both.
type row struct {
	dir  string
	team roster.Team
}

func (r row) name() string {
	return cmp.Or(r.team.Name(), strings.TrimSuffix(filepath.Base(absolute(r.dir)), ".git"))
}

// rowsOf gives each clone its team, and adds a row for each team that has no clone.
func rowsOf(clones []string, teams []roster.Team) []row {
	rows := make([]row, len(clones))
	byOrigin, byPlace, byName := map[string]int{}, map[string]int{}, map[string]int{}
	for i, dir := range slices.Backward(clones) {
		rows[i].dir = dir
		if len(teams) == 0 {
			continue
		}
		origin := git.OriginOf(dir)
		byOrigin[roster.Key(origin)], byPlace[roster.Key(absolute(dir))] = i, i
		// If a clone's origin is on a server, that address alone says which team it belongs to. A folder may have moved
		// since it was cloned, so such a clone may be matched by its name too.
		if origin == "" || filepath.IsAbs(origin) {
			byName[strings.ToLower(rows[i].name())] = i
		}
	}
	address := func(team roster.Team) string { return roster.Key(team.Address) }
	repoName := func(team roster.Team) string { return strings.TrimSuffix(path.Base(address(team)), ".git") }
	left := slices.Clone(teams)
	// Each way of matching is tried on all clones before the next, less certain one. So a guess never takes another team's
	// clone.
	for _, way := range []struct {
		clones map[string]int
		keyOf  func(roster.Team) string
	}{{byOrigin, address}, {byPlace, address}, {byName, roster.Team.Folder}, {byName, repoName}} {
		var unmatched []roster.Team
		for _, team := range left {
			i, found := way.clones[way.keyOf(team)]
			if found && team.Address != "" && rows[i].team.Students == nil {
				rows[i].team = team
			} else {
				unmatched = append(unmatched, team)
			}
		}
		left = unmatched
	}
	for _, team := range left {
		rows = append(rows, row{team: team})
	}
	return rows
}

func absolute(dir string) string {
	full, _ := filepath.Abs(dir) // This fails only with no working directory, and the path is then used as given.
	return cmp.Or(full, dir)
}
