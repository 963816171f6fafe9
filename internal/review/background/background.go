// Package background keeps track of the one review that a work tree may have running in a detached process.
//
// There is no daemon, and no process id is kept. A job is one file in the git directory. Its process touches
// that file several times a second, which shows that it is alive, and stops itself once the file is gone.
package background

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/ui/render"
)

// Hook is the argument of "parecer hook" that runs a job.
const Hook = "background"

const (
	// pulse is how often a job's process touches its file, and so how soon it notices that it was stopped.
	pulse = 100 * time.Millisecond
	// silence is how long a running job's file may go untouched before its process counts as dead.
	silence = 5 * time.Second
)

// Job is a review of one commit.
type Job struct {
	ID          string // the name of its file; a later job's sorts later
	Branch      string
	Commit      git.ID
	Fingerprint string
	Kind        record.Kind

	render.Background
}

func dirOf(repo *git.Repo) string { return filepath.Join(repo.StateDir(), "background") }

func (j Job) file(repo *git.Repo) string { return filepath.Join(dirOf(repo), j.ID) }

// Current gives the work tree's job, if it has one.
func Current(repo *git.Repo) (job Job, found bool) {
	entries, _ := os.ReadDir(dirOf(repo))
	for _, entry := range slices.Backward(entries) {
		data, err := os.ReadFile(filepath.Join(dirOf(repo), entry.Name()))
		if err != nil || json.Unmarshal(data, &job) != nil || job.ID != entry.Name() {
			continue
		}
		if info, err := os.Stat(job.file(repo)); err == nil && job.State == render.BackgroundRunning && time.Since(info.ModTime()) > silence {
			job.State = render.BackgroundFailed
		}
		return job, true
	}
	return Job{}, false
}

// Stop forgets the work tree's job. Its process ends within a pulse, with all that it has started.
func Stop(repo *git.Repo) {
	// The folder stays, since on Windows one that is in use can be neither removed nor made anew.
	entries, _ := os.ReadDir(dirOf(repo))
	for _, entry := range entries {
		disk.Discard(filepath.Join(dirOf(repo), entry.Name()))
	}
}

// Replace makes job the current one, and starts its process if it is to be running.
func Replace(repo *git.Repo, job Job) error {
	Stop(repo)
	job.ID = strconv.FormatInt(time.Now().UnixNano(), 10)
	if err := job.write(repo); err != nil || job.State != render.BackgroundRunning {
		return err
	}
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	// Git's variables are left out: they name the commit's temporary index, which will be gone.
	return proc.Detach(proc.Cmd{Path: binary, Args: []string{"hook", Hook, job.ID}, Dir: repo.Root, Env: proc.CleanEnv()})
}

// Run does the job of this id in its own process. The context of review ends when the job is stopped or replaced.
func Run(ctx context.Context, repo *git.Repo, id string, review func(context.Context, Job) render.Background) error {
	job, found := Current(repo)
	if !found || job.ID != id {
		return nil // a newer commit has replaced it already
	}
	file := job.file(repo)
	isStopped := func() bool { return errors.Is(os.Chtimes(file, time.Time{}, time.Now()), fs.ErrNotExist) }
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for ctx.Err() == nil && !isStopped() {
			time.Sleep(pulse)
		}
		cancel()
	}()
	job.Background = review(ctx, job)
	if isStopped() {
		return nil
	}
	return job.write(repo)
}

func (j Job) write(repo *git.Repo) error {
	data, err := json.Marshal(j)
	if err != nil {
		return err
	}
	return disk.WriteIn(dirOf(repo), j.ID, data, 0o666)
}
