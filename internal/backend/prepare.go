package backend

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/sys/proc"
)

func emptyFolder() (string, error) { return os.MkdirTemp("", "parecer-start-") }

// prepare builds the command and the folder where it starts. undo leaves the
// copy as it was but for the reviewer's own writes; call it even after an error.
func (c *cli) prepare(r Request, release aitool.Invocation) (cmd proc.Cmd, undo func(), err error) {
	s := &startFolder{dir: r.Dir}
	if c.spec.Outside {
		s.dir, err = emptyFolder()
		if err != nil {
			return cmd, s.undo, err
		}
		s.later(func() error { return os.RemoveAll(s.dir) })
	}
	if err := s.hide(c.spec.Hide); err != nil {
		return cmd, s.undo, err
	}

	cmd = proc.Cmd{Dir: s.dir, Env: without(environment(r, s.dir), c.spec.Unset)}
	cmd.Args = slices.Concat(c.spec.Args, release.Args, c.user.args)
	if c.model != "" {
		cmd.Args = append(cmd.Args, c.spec.ModelArgs...)
	}
	schema, schemaFile := "", ""
	if r.Schema != "" {
		cmd.Args = append(cmd.Args, c.spec.SchemaArgs...)
		schema, schemaFile, err = s.schema(r.Schema)
		if err != nil {
			return cmd, s.undo, err
		}
	}
	inArgs := strings.NewReplacer("{model}", c.model, "{copy}", r.Dir, "{here}", s.dir, "{schema}", schema, "{schema_file}", schemaFile)
	for i, arg := range cmd.Args {
		cmd.Args[i] = inArgs.Replace(arg)
	}

	if c.dialect.forbid != nil {
		cmd.Args = append(cmd.Args, c.dialect.forbid(c.privateFolders(r))...)
	}

	inJSON := strings.NewReplacer("{model}", escape(c.model), "{copy}", escape(r.Dir), "{here}", escape(s.dir))
	values := map[string]string{}
	for _, part := range []aitool.Invocation{c.spec.Invocation, release} {
		for name, value := range part.Env {
			under, ok := values[name]
			if !ok {
				under = os.Getenv(name)
			}
			values[name] = overlay(under, inJSON.Replace(value))
			cmd.Env = append(cmd.Env, name+"="+values[name])
		}
		for name, text := range part.Files {
			if err := s.write(name, text); err != nil {
				return cmd, s.undo, err
			}
		}
	}
	return cmd, s.undo, nil
}

// escape fits a path inside a JSON string.
func escape(path string) string {
	quoted, _ := json.Marshal(filepath.ToSlash(path))
	return string(quoted[1 : len(quoted)-1])
}

// startFolder is the folder in which a tool starts. Our changes to it can be taken back.
type startFolder struct {
	dir   string
	steps []func() error
}

func (s *startFolder) later(step func() error) { s.steps = append(s.steps, step) }

// undo ignores errors: what stays out of place was changed by the reviewer, and is recorded as its write.
func (s *startFolder) undo() {
	for _, step := range slices.Backward(s.steps) {
		_ = step()
	}
}

// hide renames, at any depth and in any letter case, what the tool would load as its own configuration.
func (s *startFolder) hide(names []string) error {
	if len(names) == 0 {
		return nil
	}
	var found []string
	err := filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path != s.dir && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, entry.Name()) }) {
			found = append(found, path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	suffix := ".off-" + rand.Text()[:6]
	for _, path := range slices.Backward(found) {
		if err := os.Rename(path, path+suffix); err != nil {
			return err
		}
		s.later(func() error { return os.Rename(path+suffix, path) })
	}
	return nil
}

func (s *startFolder) write(name, text string) error {
	path := s.dir
	for part := range strings.SplitSeq(name, "/") {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return err
		}
		path = filepath.Join(path, part)
		made := path
		s.later(func() error { return os.Remove(made) })
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// schema gives a schema on one line, as a command line needs it, and in a file outside the reviewed copy.
func (s *startFolder) schema(text string) (line, file string, err error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return "", "", err
	}
	dir, err := emptyFolder()
	if err != nil {
		return "", "", err
	}
	s.later(func() error { return os.RemoveAll(dir) })
	file = filepath.Join(dir, "schema.json")
	return compact.String(), file, os.WriteFile(file, compact.Bytes(), 0o600)
}

// privateFolders are the places of secrets that parecer knows of: the real work tree, with its .env files, and the stored keys.
// A folder that holds the copy or the tool itself is left out, since the reviewer could then read nothing.
func (c *cli) privateFolders(r Request) []string {
	keys, _ := config.UserDir()
	program, _ := aitool.Find(c.tool.Programs...)
	return slices.DeleteFunc([]string{c.root, keys}, func(folder string) bool {
		_, err := os.Stat(folder)
		inside := folder + string(filepath.Separator)
		return err != nil || strings.HasPrefix(r.Dir+string(filepath.Separator), inside) || strings.HasPrefix(program, inside)
	})
}
