package template

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

func TestAnAddressIsRecordedWithoutCredentials(t *testing.T) {
	for given, want := range map[string]string{
		"https://ana:secret@git.example/c/t.git#v1": "https://git.example/c/t.git",
		"https://secret@git.example/c/t@2.git":      "https://git.example/c/t@2.git",
		"https://ana:se/cr@et@git.example/c/t.git":  "https://git.example/c/t.git",
		"https://git.example/c/t.git?token=secret":  "https://git.example/c/t.git",
		"ssh://git:secret@git.example:2222/c/t.git": "ssh://git@git.example:2222/c/t.git",
		"git@git.example:c/t.git#release/2026-2":    "git@git.example:c/t.git",
	} {
		if got := ParseAddress(given, ".").String(); got != want {
			t.Errorf("%s is recorded as %s", given, got)
		}
	}
}

func TestAPrivateTemplateIsFetchedWithTheUsersCredentials(t *testing.T) {
	dir := t.TempDir()
	settings := filepath.Join(dir, "gitconfig")
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": settings, "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS": "",
		"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1",
	} {
		t.Setenv(name, value)
	}
	git := func(args ...string) {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %q: %v\n%s", args, err, out)
		}
	}
	if err := os.CopyFS(dir, fstest.MapFS{".agents/rules/a.md": {Data: []byte("A rule.")}}); err != nil {
		t.Fatal(err)
	}
	git("init", "-q")
	git("add", "-A")
	git("-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "Publish")
	git("update-server-info")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" {
			w.Header().Set("WWW-Authenticate", `Basic realm="course"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(filepath.Join(dir, ".git"))).ServeHTTP(w, r)
	}))
	defer server.Close()
	open := func(user string) (recorded string, err error) {
		template, err := Open(t.Context(), ParseAddress(strings.Replace(server.URL, "//", "//"+user, 1), "."))
		if err != nil {
			return "", err
		}
		defer template.Close()
		rendered, err := template.Render(nil)
		return rendered.Source.URL, err
	}

	if _, err := open("ana:mistyped@"); !msg.Is(err, msg.TemplateCannotFetchID) || strings.Contains(err.Error(), "mistyped") {
		t.Errorf("with a wrong password: %v", err)
	}
	if recorded, err := open("ana:secret@"); err != nil || recorded != server.URL {
		t.Errorf("with the password in the address: %q, %v", recorded, err)
	}
	git("config", "--file", settings, "credential.helper", "!echo username=ana; echo password=secret; :")
	if _, err := open(""); err != nil {
		t.Errorf("with a credential helper: %v", err)
	}
}

func TestATemplatePastALimitOrWithAnUnsafePathIsRefused(t *testing.T) {
	many, large := fstest.MapFS{}, fstest.MapFS{}
	for i := range MaxFiles {
		many[fmt.Sprintf("docs/%d.md", i)] = &fstest.MapFile{}
	}
	data := make([]byte, disk.MaxText)
	for i := range MaxSize/disk.MaxText + 1 {
		large[fmt.Sprintf("docs/%d.pdf", i)] = &fstest.MapFile{Data: data}
	}
	check := func(files fstest.MapFS, want msg.ID) {
		files[".agents/rules/a.md"] = &fstest.MapFile{}
		if _, err := read(files, "t"); !msg.Is(err, want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
	check(many, msg.TemplateTooManyID)
	check(large, msg.TemplateTooLargeID)
	for _, name := range []string{`docs/..\..\x`, "docs/GIT~1/config", "docs/.git./config", "docs/.g\u200cit/config", "docs/c:x", "docs/...tmpl", "docs/a\nb"} {
		check(fstest.MapFS{name: {}}, msg.TemplateBadPathID)
	}
}

func TestEveryListedFunctionExists(t *testing.T) {
	for name, function := range functions() {
		if function == nil {
			t.Errorf("sprig has no %s", name)
		}
	}
}

func TestRenderRefusesWhatWouldFillTheMemory(t *testing.T) {
	const loop = `{{ $s := "xx" }}{{ $l := list 1 }}{{ range until 60 }}%s{{ end }}`
	for _, step := range []string{
		`{{ $s = cat $s $s }}`, `{{ $s = print $s $s }}`, `{{ $s = printf "%s%s" $s $s }}`, `{{ $s = replace "x" $s $s }}`,
		`{{ $s = toJson $s }}`, `{{ $l = concat $l $l }}`, `{{ $l = list $l $l }}`, `{{ $s = indent 9000000000 $s }}`,
		`{{ $s = printf (repeat 90000 "%[1]999999d") 1 }}`, `{{ $d := dict }}{{ set $d "d" $d }}`, `{{ until 9000000000 }}`,
	} {
		_, err := Render("a.tmpl", fmt.Appendf(nil, loop, step), nil)
		if !errors.Is(err, errTooLarge) {
			t.Errorf("%s: %v", step, err)
		}
	}
	text, err := Render("a.tmpl", []byte(`{{ printf "%03d-%s" 7 (replace "a" "b" .team) | indent 2 }}`), map[string]string{"team": "aa"})
	if string(text) != "  007-bb" || err != nil {
		t.Errorf("an ordinary template gives %q, %v", text, err)
	}
}
