package clients

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool"
	"parecer/internal/aitool/fakemodel"
	"parecer/internal/aitool/lockproof"
)

// installed is a folder with one subfolder for each client, and "bin" for parecer, git, node, npm and rg.
var installed = os.Getenv("PARECER_CLIENTS")

// client is one release of a tool, by the name of its subfolder.
type client string

const (
	claude    client = "claude"
	opencode1 client = "opencode1"
	opencode2 client = "opencode2"
	codex     client = "codex"
	copilot   client = "copilot"
)

var all = []client{claude, opencode1, opencode2, codex, copilot}

// id is the client's name in tools and in review.backends.
func (c client) id() string { return strings.TrimRight(string(c), "12") }

// each runs a test for every one of the clients. With the tier switched on, a missing client fails.
func each(t *testing.T, clients []client, test func(*testing.T, client)) {
	if installed == "" {
		t.Skip("needs the real AI tools: .ci/clients installs them and runs this test")
	}
	t.Parallel()
	for _, c := range clients {
		t.Run(string(c), func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// project is a folder that parecer has set up, with one client and its scripted model.
type project struct {
	*lockproof.Rig
	t       *testing.T
	client  client
	program string
}

func newProject(t *testing.T, c client, script fakemodel.Script) *project {
	t.Helper()
	described, _ := aitool.Get(c.id())
	dir := filepath.Join(installed, string(c))
	p := &project{t: t, client: c, program: filepath.Join(dir, described.Programs[0])}
	var err error
	p.Rig, err = lockproof.NewRig(t.Context(), lockproof.Setup{
		Tool: described, Program: p.program, Script: script,
		Path: []string{dir, filepath.Join(installed, "bin"), "/usr/bin", "/bin"},
	})
	p.check(err)
	t.Cleanup(p.Close)
	p.ok("parecer", "init", "--yes", "--tools", c.id())
	return p
}

func say(text string) fakemodel.Script {
	return func(fakemodel.Request) fakemodel.Answer { return fakemodel.Answer{Text: text} }
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

type output struct{ stdout, both string }

// exits runs parecer or git in the project, and insists on the exit code.
func (p *project) exits(code int, program string, args ...string) output {
	p.t.Helper()
	result, err := p.Run(p.t.Context(), "", filepath.Join(installed, "bin", program), args...)
	out := output{string(result.Stdout), string(result.Stdout) + string(result.Stderr)}
	if err != nil || result.Code != code {
		p.t.Fatalf("%s %q: exit %d (%v), want %d\n%s", program, args, result.Code, err, code, out.both)
	}
	return out
}

func (p *project) ok(program string, args ...string) output {
	p.t.Helper()
	return p.exits(0, program, args...)
}

// ask runs the client itself.
func (p *project) ask(prompt string, args ...string) {
	p.t.Helper()
	result, err := p.Ask(p.t.Context(), prompt, args...)
	if err != nil || result.Code != 0 {
		p.t.Fatalf("%s: exit %d (%v)\n%s%s", p.client, result.Code, err, result.Stdout, result.Stderr)
	}
}

// play has the client's own agent act a part to its end.
func (p *project) play(conversation *lockproof.Conversation, args ...string) {
	p.t.Helper()
	p.ask(conversation.Prompt(), args...)
	if !conversation.Finished() {
		p.t.Fatalf("%s stopped before the last step", p.client)
	}
}

func (p *project) path(file string) string { return filepath.Join(p.Dir, file) }

func (p *project) write(file, text string) {
	p.t.Helper()
	p.check(os.MkdirAll(filepath.Dir(p.path(file)), 0o777))
	p.check(os.WriteFile(p.path(file), []byte(text), 0o666))
}

func (p *project) read(file string) string {
	p.t.Helper()
	text, err := os.ReadFile(p.path(file))
	p.check(err)
	return string(text)
}

func (p *project) replace(file, old, with string) {
	p.t.Helper()
	text := p.read(file)
	p.contains(file, text, old)
	p.write(file, strings.Replace(text, old, with, 1))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (p *project) contains(what, text string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Fatalf("%s lacks %q:\n%s", what, part, text[max(0, len(text)-4000):])
		}
	}
}

// sent reports whether the model has been sent the text.
func (p *project) sent(text string) bool {
	return slices.ContainsFunc(p.Model.Requests(), func(r fakemodel.Request) bool { return r.Has(text) })
}

// firstRequest is the first one that offers tools: a client may ask for a title before it.
func (p *project) firstRequest() fakemodel.Request {
	p.t.Helper()
	requests := p.Model.Requests()
	i := slices.IndexFunc(requests, offersTools)
	if i < 0 {
		p.t.Fatalf("none of %d requests offers a tool", len(requests))
	}
	return requests[i]
}

func offersTools(r fakemodel.Request) bool { return len(r.Tools) > 0 }
