package proc_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"parecer/internal/sys/proc"
)

// The test binary is its own child, in the part that PROC_PART names.
func TestMain(m *testing.M) {
	switch os.Getenv("PROC_PART") {
	case "":
		os.Exit(m.Run())
	case "echo":
		fmt.Printf("%q", os.Args[1:])
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 1<<10))
		}
	case "parent":
		child := exec.Command(os.Args[0], os.Args[1:]...)
		child.Env = append(os.Environ(), "PROC_PART=grandchild")
		_ = child.Run()
	case "grandchild":
		if line, err := net.Dial("tcp", os.Args[1]); err == nil {
			_, _ = bufio.NewReader(line).ReadByte()
		}
	}
}

func self(t *testing.T, part string, args ...string) proc.Cmd {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return proc.Cmd{Path: path, Args: args, Env: append(os.Environ(), "PROC_PART="+part)}
}

func TestCancellingKillsTheWholeTree(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	parent := self(t, "parent", listener.Addr().String())
	result := proc.Ahead(func() (proc.Result, error) { return proc.Run(ctx, parent) })
	line, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := result(); !errors.Is(err, context.Canceled) {
		t.Errorf("the run ended with %v", err)
	}
	// The grandchild holds the line for as long as it lives, so a survivor hangs this read.
	_, _ = io.ReadAll(line)
}

func TestAFloodIsStopped(t *testing.T) {
	flood := self(t, "flood")
	flood.MaxOutput = 1 << 16
	if result, err := proc.Run(t.Context(), flood); !errors.Is(err, proc.ErrOutputLimit) || len(result.Stdout) > flood.MaxOutput {
		t.Errorf("kept %d bytes, and ended with %v", len(result.Stdout), err)
	}
}

func TestAShellLineKeepsItsQuotes(t *testing.T) {
	echo := self(t, "echo")
	line := proc.Shell(`"` + echo.Path + `" "a b" && exit 3`)
	line.Env = echo.Env
	if result, err := proc.Run(t.Context(), line); err != nil || result.Code != 3 || string(result.Stdout) != `["a b"]` {
		t.Errorf("%s, exit %d, %v", result.Stdout, result.Code, err)
	}
}

func TestArgumentsSurviveACmdShim(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("npm installs .cmd shims only on Windows")
	}
	echo := self(t, "echo", "plain", "two words", `C:\dir\`, "a&b", "")
	shim := filepath.Join(t.TempDir(), "my tool.cmd")
	if err := os.WriteFile(shim, []byte("@\""+echo.Path+"\" %*\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	echo.Path = shim
	if result, err := proc.Run(t.Context(), echo); err != nil || string(result.Stdout) != fmt.Sprintf("%q", echo.Args) {
		t.Errorf("the program got %s%s, %v", result.Stdout, result.Stderr, err)
	}
}
