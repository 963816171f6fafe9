package cmd

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const releaseVersion = "1.2.3"

// TestRelease builds a release, serves it on loopback, and installs it in each way that can run here.
func TestRelease(t *testing.T) {
	if lookPath("goreleaser") == "" || runtime.GOOS == "windows" {
		t.Skip("needs goreleaser on PATH, on Linux or macOS")
	}
	source := sourceCopy(t)
	dist := filepath.Join(source, "dist")
	server := httptest.NewServer(downloads(dist))
	t.Cleanup(server.Close)

	stubOtherSystems(t, source)
	// GoReleaser wants a remote. A snapshot never contacts it.
	runIn(t, source, "git", "remote", "add", "origin", "https://example.com/team/parecer.git")
	runIn(t, source, ".ci/release", "v"+releaseVersion, server.URL+"/files/")

	// A script looks on its own PATH for the programs that it needs.
	optional := t.TempDir()
	for _, program := range []string{"npm", "pwsh"} {
		if err := os.Symlink(cmp.Or(lookPath(program), "missing"), filepath.Join(optional, program)); err != nil {
			t.Fatal(err)
		}
	}
	params := scriptParams("testdata/release")
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := isolate(env)
		for _, program := range []string{"node", "npm", "pwsh"} {
			env.Setenv(strings.ToUpper(program), lookPath(program))
		}
		env.Setenv("PATH", env.Getenv("PATH")+":"+optional)
		// $BARE is a PATH without the test's own parecer.
		env.Setenv("BARE", strings.Join(filepath.SplitList(env.Getenv("PATH"))[1:], ":"))
		env.Setenv("FAKE_REVIEWER", lookPath("fake-reviewer"))
		env.Setenv("DIST", dist)
		env.Setenv("URL", server.URL)
		env.Setenv("PLATFORM", runtime.GOOS+"_"+runtime.GOARCH)
		return err
	}
	t.Run("installs", func(t *testing.T) { testscript.Run(t, params) })

	bin := t.TempDir()
	runIn(t, bin, "tar", "-xzf", filepath.Join(dist, fmt.Sprintf("parecer_%s_%s_%s.tar.gz", releaseVersion, runtime.GOOS, runtime.GOARCH)))
	for _, script := range []string{"parecer.bash", "_parecer", "parecer.fish", "parecer.ps1"} {
		if !strings.Contains(readFile(t, filepath.Join(bin, "completions", script)), "parecer") {
			t.Errorf("completions/%s is not a completion script", script)
		}
	}
	runMainJob(t, bin, releaseVersion)
}

// stubOtherSystems builds an empty program for the targets that cannot run here, which saves minutes each.
func stubOtherSystems(t *testing.T, source string) {
	file, host := filepath.Join(source, ".goreleaser.yaml"), runtime.GOOS+"_"+runtime.GOARCH
	settings := readFile(t, file)
	line := regexp.MustCompile(`targets: \[(.*)\]`).FindStringSubmatch(settings)
	others := slices.DeleteFunc(strings.Split(line[1], ", "), func(target string) bool { return target == host })
	builds := fmt.Sprintf("targets: [%s]\n  - {id: stub, main: ./stub.go, env: [CGO_ENABLED=0], targets: [%s]}", host, strings.Join(others, ", "))
	for name, text := range map[string]string{
		file:                             strings.Replace(settings, line[0], builds, 1),
		filepath.Join(source, "stub.go"): "package main\n\nfunc main() {}\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// downloads serves dist/ under /files, a damaged copy under /damaged, and its npm packages as a registry under /npm.
func downloads(dist string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/files/", http.StripPrefix("/files/", http.FileServer(http.Dir(dist))))
	mux.HandleFunc("/damaged/{name}", func(w http.ResponseWriter, r *http.Request) {
		data, _ := os.ReadFile(filepath.Join(dist, r.PathValue("name")))
		_, _ = w.Write(append(data, 0))
	})
	mux.HandleFunc("/npm/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		tarball := "npm/" + name + "-" + releaseVersion + ".tgz"
		manifest, err := packedManifest(filepath.Join(dist, tarball))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		version := fmt.Sprintf(`{"dist": {"tarball": "http://%s/files/%s"}, %s`, r.Host, tarball, manifest[1:])
		_, _ = fmt.Fprintf(w, `{"name": %q, "dist-tags": {"latest": %q}, "versions": {%[2]q: %s}}`, name, releaseVersion, version)
	})
	return mux
}

// packedManifest reads package.json, the first file of a package.
func packedManifest(tarball string) (manifest json.RawMessage, err error) {
	file, err := os.Open(tarball)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(unzipped)
	if _, err := archive.Next(); err != nil {
		return nil, err
	}
	err = json.NewDecoder(archive).Decode(&manifest)
	return manifest, err
}
