package backend

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/record"
)

func TestMain(m *testing.M) {
	programs := map[string]func(){"own-script": replay}
	for _, t := range aitool.All() {
		programs[t.Programs[0]] = replay
	}
	testscript.Main(m, programs)
}

// call is how the fake program was started.
type call struct {
	Args, Env, Files []string
	Dir, Stdin       string
}

func (c call) variable(name string) string {
	for _, entry := range c.Env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// replay stands in for every tool. It prints the "stdout" and "stderr" of the
// recording $RECORDING, and ends with its "exit", or never if there is none.
// "flood" is printed without end, "deaf" leaves stdin unread, and "next" names
// the recording for the next start.
func replay() {
	if slices.Contains(os.Args, "--version") {
		fmt.Println(os.Getenv("VERSION"))
		return
	}
	parts := partsOf(os.Getenv("RECORDING"))
	if next, ok := parts["next"]; ok {
		_ = os.Rename(strings.TrimSpace(next), os.Getenv("RECORDING"))
	}
	if _, deaf := parts["deaf"]; !deaf {
		stdin, _ := io.ReadAll(os.Stdin)
		dir, _ := os.Getwd()
		data, _ := json.Marshal(call{os.Args[1:], os.Environ(), filesIn(dir), dir, string(stdin)})
		_ = os.WriteFile(os.Getenv("CALL"), data, 0o600)
	}
	fmt.Fprint(os.Stderr, parts["stderr"])
	fmt.Print(parts["stdout"])
	for flood := strings.Repeat(parts["flood"], 4096); flood != ""; {
		fmt.Print(flood)
	}
	if code, err := strconv.Atoi(strings.TrimSpace(parts["exit"])); err == nil {
		os.Exit(code)
	}
	time.Sleep(time.Hour)
}

func partsOf(file string) map[string]string {
	data, _ := os.ReadFile(file)
	parts := map[string]string{}
	for _, f := range txtar.Parse(data).Files {
		parts[f.Name] = string(f.Data)
	}
	return parts
}

func filesIn(dir string) []string {
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files
}

// bench is a machine with nothing on it but the fake programs.
type bench struct {
	*testing.T
	home, copy string
}

func newBench(t *testing.T) bench {
	t.Helper()
	b := bench{t, t.TempDir(), t.TempDir()}
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "OPENCODE") || strings.HasPrefix(name, "CODEX") {
			t.Setenv(name, "")
		}
	}
	for name, value := range map[string]string{
		"PATH": filepath.SplitList(os.Getenv("PATH"))[0], aitool.PathVariable: "", "HOME": b.home, "USERPROFILE": b.home,
		"XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": "", "LOCALAPPDATA": b.home, "APPDATA": b.home, "CALL": filepath.Join(b.home, "call"), "VERSION": "1.19.5",
	} {
		t.Setenv(name, value)
	}
	return b
}

func (b bench) write(dir, name, text string) string {
	b.Helper()
	file := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
		b.Fatal(err)
	}
	return file
}

func (b bench) play(recording string) { b.Setenv("RECORDING", b.write(b.home, "recording", recording)) }

// playClean plays a tool's recorded clean review.
func (b bench) playClean(t aitool.Tool) { b.Setenv("RECORDING", recordings(b.T, t, "reply.clean*")[0]) }

func recordings(t *testing.T, of aitool.Tool, pattern string) []string {
	t.Helper()
	dir, _ := filepath.Abs(filepath.Join("..", "..", "templates", "tools", of.ID, "testdata"))
	files, _ := filepath.Glob(filepath.Join(dir, pattern+".txtar"))
	if len(files) == 0 {
		t.Fatalf("%s has no recording %s", of.ID, pattern)
	}
	return files
}

func (b bench) backend(name string, settings config.Backend) *Backend {
	b.Helper()
	backend, err := New(name, settings, b.home)
	if err != nil {
		b.Fatal(err)
	}
	return backend
}

func (b bench) run(backend *Backend, prompt string) (Reply, error) {
	return backend.Run(b.Context(), Request{Role: "logic", Kind: record.Task, Prompt: prompt, Dir: b.copy})
}

// call runs a review that must succeed, and gives how the program was started.
func (b bench) call(backend *Backend, prompt string) call {
	b.Helper()
	_, err := b.run(backend, prompt)
	data, readErr := os.ReadFile(os.Getenv("CALL"))
	var c call
	if err := errors.Join(err, readErr, json.Unmarshal(data, &c)); err != nil {
		b.Fatal(err)
	}
	return c
}

func wantFailure(t *testing.T, err error, class record.Class, says string) {
	t.Helper()
	if f, ok := errors.AsType[*Failure](err); !ok || f.Class != class || !strings.Contains(f.Error(), says) {
		t.Errorf("got %v, want class %s saying %q", err, class, says)
	}
}
