package scaffold

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"parecer/internal/config"
)

// files is a project's content by slash path.
type files map[string]string

func (f files) writeTo(t testing.TB, root string) string {
	t.Helper()
	for name, content := range f {
		file := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(file), 0o777))
		must(t, os.WriteFile(file, []byte(content), 0o666))
	}
	return root
}

func snapshot(t testing.TB, root string) files {
	t.Helper()
	all := files{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(root, name))
			all[name] = string(content)
		}
		return err
	}))
	return all
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runInit(root string, c Choices) error {
	job, err := Init(root, c)
	if err != nil {
		return err
	}
	return job.Apply()
}

func planSync(root string) (*Job, error) {
	cfg, err := config.Load(root)
	if err != nil {
		return nil, err
	}
	return Sync(root, cfg, false)
}

func runSync(root string) error {
	job, err := planSync(root)
	if err != nil {
		return err
	}
	return job.Apply()
}

func benchmarkProject(b *testing.B) (string, config.Config) {
	root := b.TempDir()
	must(b, runInit(root, Choices{Tools: []string{"claude", "cursor", "opencode"}}))
	cfg, err := config.Load(root)
	must(b, err)
	return root, cfg
}

func BenchmarkStale(b *testing.B) {
	root, cfg := benchmarkProject(b)
	for b.Loop() {
		if stale, _, err := Stale(root, cfg); err != nil || len(stale) > 0 {
			b.Fatal(stale, err)
		}
	}
}

func BenchmarkSyncEveryShell(b *testing.B) {
	root, cfg := benchmarkProject(b)
	none := cfg
	none.Tools = nil
	apply := func(cfg config.Config) {
		job, err := Sync(root, cfg, false)
		must(b, err)
		must(b, job.Apply())
	}
	for b.Loop() {
		b.StopTimer()
		apply(none)
		b.StartTimer()
		apply(cfg)
	}
}
