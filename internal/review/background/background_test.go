package background_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"parecer/internal/review/background"
	"parecer/internal/sys/git"
	"parecer/internal/ui/render"
)

// The test program stands in for parecer. Its job on the branch "slow" ends only when it is stopped.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[2] != background.Hook {
		os.Exit(m.Run())
	}
	dir, _ := os.Getwd()
	_ = os.Chdir(os.TempDir()) // Windows cannot remove a folder that a process is in
	err := background.Run(context.Background(), &git.Repo{Root: dir, Dir: dir}, os.Args[3], func(ctx context.Context, job background.Job) render.Background {
		if job.Branch == "slow" {
			_ = os.Mkdir(filepath.Join(dir, "started"), 0o777)
			<-ctx.Done()
			_ = os.Mkdir(filepath.Join(dir, "stopped"), 0o777)
		}
		return render.Background{State: render.BackgroundReady}
	})
	if err != nil {
		os.Exit(1)
	}
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never happened", what)
		}
	}
}

func TestANewerJobStopsTheOneThatRuns(t *testing.T) {
	dir := t.TempDir()
	repo := &git.Repo{Root: dir, Dir: dir}
	for _, step := range []struct{ branch, sign string }{{"slow", "started"}, {"quick", "stopped"}} {
		if err := background.Replace(repo, background.Job{Branch: step.branch, Background: render.Background{State: render.BackgroundRunning}}); err != nil {
			t.Fatal(err)
		}
		await(t, step.sign, func() bool {
			_, err := os.Stat(filepath.Join(dir, step.sign))
			return err == nil
		})
	}
	await(t, "the newer job's result", func() bool {
		job, _ := background.Current(repo)
		return job.Branch == "quick" && job.State == render.BackgroundReady
	})
}

func TestAJobWhoseProcessWasKilledHasFailed(t *testing.T) {
	repo := &git.Repo{Dir: t.TempDir()}
	file := filepath.Join(repo.StateDir(), "background", "1")
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(`{"ID": "1", "State": "running"}`), 0o666); err != nil {
		t.Fatal(err)
	}
	for touched, want := range map[time.Duration]render.BackgroundState{time.Hour: render.BackgroundRunning, -time.Hour: render.BackgroundFailed} {
		if err := os.Chtimes(file, time.Time{}, time.Now().Add(touched)); err != nil {
			t.Fatal(err)
		}
		if job, _ := background.Current(repo); job.State != want {
			t.Errorf("touched at %v from now, it is %q", touched, job.State)
		}
	}
}
