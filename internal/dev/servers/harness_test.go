package servers

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// folder is a place to run programs in, with a HOME of its own.
type folder struct {
	*testing.T
	dir string
	env []string
}

func newFolder(t *testing.T) *folder {
	t.Helper()
	return &folder{t, t.TempDir(), []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "PARECER_KEYRING=off"}}
}

// newProject is a repository that parecer has set up, on a branch that needs no spec.
func newProject(t *testing.T) *folder {
	t.Helper()
	p := newFolder(t)
	p.ok(`git config --global user.name Test; git config --global user.email test@example.com
		git init -q -b main; parecer init --yes --preset review --tools claude
		git add -A; git commit -qm Start; git switch -qc fix/cart`)
	return p
}

func (f *folder) command(script string) *exec.Cmd {
	cmd := exec.CommandContext(f.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = f.dir, f.env
	return cmd
}

// run gives a script's exit code, and all that it printed.
func (f *folder) run(script string) (code int, output string) {
	cmd := f.command(script)
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

func (f *folder) ok(script string) string {
	f.Helper()
	code, output := f.run(script)
	if code != 0 {
		f.Fatalf("%s: exit %d\n%s", script, code, output)
	}
	return strings.TrimSpace(output)
}

func (f *folder) write(name, text string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
}

// freeAddress is a port of loopback that nothing listens on.
func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	return listener.Addr().String()
}

// serve runs a server until the test ends, and returns once it answers at the address.
func (f *folder) serve(program, address string) {
	f.Helper()
	server := f.command("exec " + program + " >server.log 2>&1")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // so that it stops its own children
	server.WaitDelay = 20 * time.Second
	if err := server.Start(); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		request, _ := http.NewRequestWithContext(f.Context(), http.MethodGet, "http://"+address, nil)
		if answer, err := http.DefaultClient.Do(request); err == nil {
			_ = answer.Body.Close()
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	f.Fatalf("%s did not start:\n%s", program, f.ok("cat server.log"))
}
