package hooks

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/guard"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/disk"
)

// Guard judges the tool call that an AI tool describes on stdin; the error is the
// reason to deny it. It runs before every call, so it starts no process, and reads
// the settings only for a call that names its agent.
func Guard(client guard.Client, stdin io.Reader) (guard.Kind, error) {
	dialect, _ := aitool.Dialect(client) // an unknown tool may still use the format of a known one
	data, err := io.ReadAll(io.LimitReader(stdin, guard.MaxInput+1))
	if err != nil {
		return guard.Other, err
	}
	call, err := guard.Parse(data, aitool.Dialects(dialect))
	if err != nil {
		return guard.Other, err
	}
	here, err := os.Getwd()
	if err != nil {
		return call.Kind, err
	}
	if filepath.Base(here) == dialect.RunsIn {
		here = filepath.Dir(here) // the agent itself works in the project's root
	}
	call.Dir = nativePath(call.Dir)
	if !filepath.IsAbs(call.Dir) {
		call.Dir = filepath.Join(here, call.Dir)
	}
	// Every role may read, so the roles are not looked up for that. A role stays read-only when it works outside its project.
	readOnly := call.Kind != guard.Read && call.Role != "" && (isReadOnly(call.Role, here) || call.Dir != here && isReadOnly(call.Role, call.Dir))
	return call.Kind, guard.Judge(call, readOnly, guardDisk{})
}

// isReadOnly reports whether an agent is one of the roles of the project around dir, and no writer.
// An AI tool's own agents are not roles.
func isReadOnly(agent, dir string) bool {
	name := path.Base(agent) // a tool may put the role's subfolder in its name
	project := os.DirFS(dir)
	_, err := agents.Role(project, name)
	// In a project whose roles cannot be listed, any agent may be one.
	unknown := err != nil && !errors.Is(err, fs.ErrNotExist) && guardDisk{}.Exists(filepath.Join(dir, config.Path))
	if err == nil || unknown {
		// Settings that cannot be read give the defaults, in which reviewers are locked.
		cfg, _ := config.Read(project)
		return !slices.Contains(cfg.Writers, name)
	}
	return filepath.Dir(dir) != dir && isReadOnly(agent, filepath.Dir(dir))
}

// guardDisk is the real guard.Disk.
type guardDisk struct{}

func (guardDisk) Exists(file string) bool {
	_, err := os.Stat(nativePath(file))
	return err == nil
}

func (guardDisk) Text(file string) string {
	dir, name := filepath.Split(nativePath(file))
	text, _ := disk.ReadText(os.DirFS(dir), name)
	return text
}

func (guardDisk) Meanings(file string) []string {
	var found []string
	if strings.ContainsAny(file, "*?[") {
		found, _ = filepath.Glob(nativePath(file))
	}
	if target := throughLinks(nativePath(file)); target != nativePath(file) {
		found = append(found, target)
	}
	for i, name := range found {
		found[i] = filepath.ToSlash(name)
	}
	return found
}

// throughLinks resolves the links of a path whose end may not exist yet.
func throughLinks(file string) string {
	const maxMissing = 32
	for dir, missing := file, 0; missing < maxMissing && filepath.Dir(dir) != dir; dir, missing = filepath.Dir(dir), missing+1 {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(target, file[len(dir):])
		}
	}
	return file
}

// nativePath also reads Git Bash's /c/Users as C:\Users.
func nativePath(file string) string {
	if runtime.GOOS == "windows" && len(file) > 2 && file[0] == '/' && file[2] == '/' {
		file = file[1:2] + ":" + file[2:]
	}
	return filepath.Clean(file)
}
