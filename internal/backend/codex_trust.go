package backend

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/sys/proc"
)

// Trust is whether a tool will run a project's hook. Codex skips one that it does not trust, and does not say so.
type Trust int

// The states of a hook.
const (
	TrustUnknown Trust = iota
	ProjectUntrusted
	HookUntrusted // never approved, changed since, or turned off
	ApprovedOnce  // only the tool could tell whether it has changed since
	Trusted
)

const trustTimeout = 10 * time.Second

// HookTrust says whether a tool trusts the hook that the project at root has for it. Only Codex has such a notion.
//
// It asks Codex itself, since only Codex knows how it hashes a hook. Where there is just the editor extension,
// and so no program to ask, it reads what it can from Codex's settings.
func HookTrust(ctx context.Context, t aitool.Tool, root string) Trust {
	if spec, err := t.Reviewer(); err != nil || spec.Format != "codex" || t.Lock.Approved == "" {
		return TrustUnknown
	}
	hooks, answered := askCodexHooks(ctx, t, root)
	if !answered {
		return storedCodexTrust(root, filepath.Join(root, t.Lock.Approved))
	}
	i := slices.IndexFunc(hooks, func(h codexHook) bool { return h.Source == "project" && strings.Contains(h.Command, "parecer") })
	switch {
	case i < 0:
		return ProjectUntrusted // it does not even list such a project's hooks
	case hooks[i].Enabled && (hooks[i].TrustStatus == "trusted" || hooks[i].TrustStatus == "managed"):
		return Trusted
	}
	return HookUntrusted
}

type codexHook struct {
	Source, Command, TrustStatus string
	Enabled                      bool
}

// askCodexHooks speaks to `codex app-server`, which calls no model and runs no hook to list them.
func askCodexHooks(ctx context.Context, t aitool.Tool, root string) (hooks []codexHook, answered bool) {
	program, ok := aitool.Find(t.Programs...)
	if !ok {
		return nil, false
	}
	// It stops, with no answer, as soon as its input ends. So the input stays open until the answer is in.
	input, questions, err := os.Pipe()
	if err != nil {
		return nil, false
	}
	defer func() { _, _ = input.Close(), questions.Close() }()
	const listing = 2
	_, _ = io.WriteString(questions, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"parecer","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":["`+escape(root)+`"]}}
`)
	ctx, cancel := context.WithTimeout(ctx, trustTimeout)
	defer cancel()
	answers := &lineWriter{stop: func(error) { cancel() }, each: func(line []byte) {
		var answer struct {
			ID     int
			Result struct{ Data []struct{ Hooks []codexHook } }
		}
		_ = json.Unmarshal(line, &answer) // any other line is a notice
		if answer.ID != listing {
			return
		}
		if data := answer.Result.Data; len(data) > 0 {
			hooks, answered = data[0].Hooks, true
		}
		_ = questions.Close()
	}}
	dir := os.TempDir()
	_, _ = proc.Run(ctx, proc.Cmd{Path: program, Args: []string{"app-server"}, Dir: dir, Env: environment(Request{}, dir), Stdin: input, Stdout: answers})
	return hooks, answered
}

func storedCodexTrust(root, hookFile string) Trust {
	settings := readCodexConfig()
	projectTrusted := false
	for path, project := range settings.Projects {
		projectTrusted = projectTrusted || project.Trust == "trusted" && sameFile(path, root)
	}
	if !projectTrusted {
		return ProjectUntrusted
	}
	for key, state := range settings.Hooks.State {
		file, _, _ := strings.Cut(key, ":pre_tool_use:")
		if sameFile(file, hookFile) && state.Hash != "" && (state.Enabled == nil || *state.Enabled) {
			return ApprovedOnce
		}
	}
	return HookUntrusted
}

// sameFile compares two paths by the file that they lead to, since links, letter case and Windows' long-path prefix may differ.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
