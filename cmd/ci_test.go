package cmd

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

// TestCIJobs runs the generated jobs' shell steps as a forge's runner would, with a server of archives on loopback.
func TestCIJobs(t *testing.T) {
	slow(t)
	if exec.Command("python3", "-c", "import tomllib").Run() != nil {
		t.Skip("needs python3, 3.11 or later")
	}
	archive := wrapperArchive(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/parecer.tar.gz" {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(archive)
	}))
	t.Cleanup(server.Close)

	params := scriptParams("testdata/ci")
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("URL", server.URL)
		env.Setenv("SHA256", fmt.Sprintf("%x", sha256.Sum256(archive)))
		env.Setenv("ACTIONLINT", lookPath("actionlint"))
		return isolate(env)
	}
	testscript.Run(t, params)
}

func lookPath(program string) string {
	path, _ := exec.LookPath(program)
	return path
}

// wrapperArchive holds a parecer that says it was downloaded, and starts the test's own.
func wrapperArchive(t *testing.T) []byte {
	script := "#!/bin/sh\necho downloaded >&2\nexec '" + lookPath("parecer") + "' \"$@\"\n"
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	headerErr := archive.WriteHeader(&tar.Header{Name: "parecer", Mode: 0o755, Size: int64(len(script))})
	_, writeErr := archive.Write([]byte(script))
	if err := errors.Join(headerErr, writeErr, archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func init() { scriptCommands["jobscript"] = jobScript }

// jobscript FILE OUT writes the shell steps of a generated job to OUT, leaving out those with a condition.
func jobScript(ts *testscript.TestScript, _ bool, args []string) {
	var file struct {
		Jobs struct {
			Verify struct{ Steps []struct{ If, Run string } }
		}
		Parecer struct{ Script []string }
	}
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &file))
	steps := file.Parecer.Script
	for _, step := range file.Jobs.Verify.Steps {
		if step.If == "" {
			steps = append(steps, step.Run)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte("set -e\n"+strings.Join(steps, "\n")), 0o666))
}
