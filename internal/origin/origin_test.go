package origin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"parecer/internal/disk"
	"parecer/internal/msg"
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

func TestAFailedDownloadShowsNoPassword(t *testing.T) {
	t.Setenv("GIT_TERMINAL_PROMPT", "0")
	t.Setenv("NO_PROXY", "127.0.0.1")
	t.Setenv("no_proxy", "127.0.0.1")
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := Open(t.Context(), ParseAddress(strings.Replace(server.URL, "//", "//ana:secret@", 1)+"/t.git", "."))
	if !msg.Is(err, msg.TemplateCannotFetchID) || strings.Contains(err.Error(), "secret") {
		t.Error(err)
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
