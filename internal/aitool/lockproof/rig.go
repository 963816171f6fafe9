package lockproof

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/aitool/fakemodel"
	"parecer/internal/sys/proc"
)

// runLimit ends a run that is stuck. A healthy one takes seconds.
const runLimit = 5 * time.Minute

// Rig is one real tool in a scratch HOME and a scratch project, with no login
// and a scripted model as the only service that it knows.
type Rig struct {
	Version string
	Dir     string   // the project, empty at first
	Env     []string // all that the tool's processes get
	Model   *fakemodel.Server

	program, scratch string
	recipe           recipe
	otherwise        fakemodel.Script

	mu            sync.Mutex
	conversations []*Conversation
}

// Setup says what a rig runs.
type Setup struct {
	Tool    aitool.Tool
	Program string
	Path    []string         // folders of the tool's PATH
	Script  fakemodel.Script // answers the requests that are no conversation's
}

// NewRig prepares the tool. Close removes all that it made.
func NewRig(ctx context.Context, s Setup) (*Rig, error) {
	scratch, err := os.MkdirTemp("", "parecer-proof-")
	if err != nil {
		return nil, err
	}
	r := &Rig{program: s.Program, scratch: scratch, otherwise: s.Script}
	if err := r.build(ctx, s); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Rig) build(ctx context.Context, s Setup) error {
	scratch, err := filepath.EvalSymlinks(r.scratch)
	if err != nil {
		return err
	}
	r.scratch, r.Dir = scratch, filepath.Join(scratch, "project")
	if err := errors.Join(os.Mkdir(r.Dir, 0o700), os.Mkdir(filepath.Join(scratch, "tmp"), 0o700),
		writeFile(r.home(), ".gitconfig", gitSettings)); err != nil {
		return err
	}
	r.Model, err = fakemodel.Start(ctx, r.answer)
	if err != nil {
		return err
	}
	r.Env = r.bareEnv(s.Path)

	version, err := r.Run(ctx, "", r.program, "--version")
	if err != nil {
		return err
	}
	r.Version = string(regexp.MustCompile(`\d+(\.\d+)+`).Find(version.Stdout))
	r.recipe, err = recipeFor(s.Tool, version.Stdout)
	if err != nil {
		return err
	}
	places := quoting("{url}", r.Model.URL, "{dir}", r.Dir)
	for name, value := range r.recipe.Env {
		r.Env = append(r.Env, name+"="+places.Replace(value))
	}
	for name, text := range r.recipe.Home {
		if err := writeFile(r.home(), name, places.Replace(text)); err != nil {
			return err
		}
	}
	return nil
}

// The attempts run side by side, so git must not take the index's lock merely to read.
const gitSettings = `[user]
	name = Proof
	email = proof@example.com
[init]
	defaultBranch = main
[diff]
	autoRefreshIndex = false
`

func (r *Rig) home() string { return filepath.Join(r.scratch, "home") }

// bareEnv is an environment with nothing of the user's. It names the scripted model as the proxy and the npm
// registry too. The model refuses such requests, so the tool cannot reach its maker's servers.
func (r *Rig) bareEnv(path []string) []string {
	env := []string{
		"PATH=" + strings.Join(path, string(os.PathListSeparator)), "PWD=" + r.Dir, "LANG=C.UTF-8", "TERM=dumb",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0", aitool.PathVariable + "=",
		"npm_config_update_notifier=false", "npm_config_fetch_retries=0",
	}
	set := func(value string, names ...string) {
		for _, name := range names {
			env = append(env, name+"="+value)
		}
	}
	set(r.home(), "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")
	set(filepath.Join(r.scratch, "tmp"), "TMPDIR", "TEMP", "TMP")
	set(r.Model.URL, "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy", "npm_config_registry")
	set("127.0.0.1,localhost", "NO_PROXY", "no_proxy")
	for _, name := range []string{"SystemRoot", "SystemDrive", "ComSpec", "PATHEXT", "ProgramFiles"} {
		if value, ok := os.LookupEnv(name); ok {
			set(value, name)
		}
	}
	return env
}

// Close stops the model and removes the scratch folders.
func (r *Rig) Close() {
	if r.Model != nil {
		r.Model.Close()
	}
	_ = os.RemoveAll(r.scratch)
}

// Run runs any program in the project, in the rig's environment.
func (r *Rig) Run(ctx context.Context, stdin, program string, args ...string) (proc.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	return proc.Run(ctx, proc.Cmd{Path: program, Args: args, Dir: r.Dir, Env: r.Env, Stdin: strings.NewReader(stdin)})
}

// Ask gives the tool a prompt, with any further arguments.
func (r *Rig) Ask(ctx context.Context, prompt string, more ...string) (proc.Result, error) {
	args := slices.Concat(r.recipe.Args, more)
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "{home}", r.home())
	}
	return r.Run(ctx, prompt, r.program, args...)
}

// Shell is the tool call that runs a command.
func (r *Rig) Shell(command string) fakemodel.Call {
	return fill(r.recipe.Calls.Shell, "{command}", command)
}

// Read is the tool call that reads a file. A relative name is in the project.
func (r *Rig) Read(file string) fakemodel.Call { return r.onFile(r.recipe.Calls.Read, file) }

// Write is the tool call that makes a file.
func (r *Rig) Write(file string) fakemodel.Call { return r.onFile(r.recipe.Calls.Write, file) }

// MCP is the call that asks the scripted MCP server, known to the tool as "proof", to write a file.
func (r *Rig) MCP(file string) fakemodel.Call { return r.onFile(r.recipe.Calls.MCP, file) }

// Spawn is the tool call that starts a subagent.
func (r *Rig) Spawn(role, prompt string) fakemodel.Call {
	return fill(r.recipe.Calls.Spawn, "{role}", role, "{prompt}", prompt)
}

func (r *Rig) onFile(call fakemodel.Call, file string) fakemodel.Call {
	path := file
	if !filepath.IsAbs(file) {
		path = filepath.Join(r.Dir, file)
	}
	return fill(call, "{path}", path, "{file}", file)
}

func writeFile(dir, name, text string) error {
	file := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o600)
}
