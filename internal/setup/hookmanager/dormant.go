package hookmanager

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// A clone may hold a lefthook config that nobody installed. Our hooks would start to run
// its jobs, so those are held back until the user agrees. A file in the git directory says that they are held.
func heldFile(hook string) string { return "parecer/" + hook + ".jobs-held" }

// Held reports whether a hook's jobs are waiting for consent.
func Held(repo *git.Repo, hook string) bool { return exists(repo.CommonDir, heldFile(hook)) }

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// Dormant is the lefthook jobs of one hook that do not run in this clone yet.
type Dormant struct {
	Hook string
	Jobs []string
}

// FindDormant lists the jobs that installing the hooks would start to run.
func FindDormant(repo *git.Repo) []Dormant {
	project := os.DirFS(repo.Root)
	initRan := exists(repo.CommonDir, LaunchDir)
	var dormant []Dormant
	for _, hook := range []string{PreCommit, PrePush} {
		installed, _ := os.ReadFile(filepath.Join(repo.HooksDir, hook)) // without a hook file, lefthook is not installed
		text := string(installed)
		running := strings.Contains(text, "lefthook") ||
			text != "" && strings.Contains(repo.HooksDir, HuskyDir) && HuskyRunsLefthook(project, hook) ||
			initRan && !Held(repo, hook)
		jobs := ReadUse(project, hook).Jobs
		if len(jobs) > 0 && !running {
			dormant = append(dormant, Dormant{hook, jobs})
		}
	}
	return dormant
}

// Hold keeps these jobs from running, and lets all others run.
func Hold(repo *git.Repo, held []Dormant) error {
	root, err := disk.Open(repo.CommonDir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, hook := range []string{PreCommit, PrePush} {
		wanted := slices.ContainsFunc(held, func(d Dormant) bool { return d.Hook == hook })
		switch {
		case wanted == Held(repo, hook):
			continue
		case wanted:
			err = root.Write(heldFile(hook), nil, 0o666)
		default:
			err = root.Remove(heldFile(hook))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
