package backend

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/sys/proc"
)

// prepare builds the command for one request, and puts the files that it needs in the folder where it starts.
// The caller must undo s afterwards, even after an error.
func (c *cli) prepare(s *startFolder, r Request, release aitool.Invocation) (cmd proc.Cmd, err error) {
	if c.spec.Outside {
		if s.dir, err = s.tempFolder(); err != nil {
			return cmd, err
		}
	}
	if err := s.hide(c.spec.Hide); err != nil {
		return cmd, err
	}
	cmd = proc.Cmd{Dir: s.dir, Env: without(environment(r, s.dir), c.spec.Unset)}
	if cmd.Args, err = c.arguments(s, r, release); err != nil {
		return cmd, err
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
				return cmd, err
			}
		}
	}
	return cmd, nil
}

// arguments joins the tool's arguments for one request, and fills in their placeholders.
func (c *cli) arguments(s *startFolder, r Request, release aitool.Invocation) (args []string, err error) {
	args = slices.Concat(c.spec.Args, release.Args, c.user.args)
	if c.model != "" {
		args = append(args, c.spec.ModelArgs...)
	}
	var schema, schemaFile string
	if r.Schema != "" {
		args = append(args, c.spec.SchemaArgs...)
		if schema, schemaFile, err = s.schema(r.Schema); err != nil {
			return nil, err
		}
	}
	fill := strings.NewReplacer("{model}", c.model, "{copy}", r.Dir, "{here}", s.dir, "{schema}", schema, "{schema_file}", schemaFile)
	for i, arg := range args {
		args[i] = fill.Replace(arg)
	}
	if c.adapter.forbid != nil {
		args = append(args, c.adapter.forbid(c.privateFolders(r))...)
	}
	return args, nil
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

func (s *startFolder) onUndo(step func() error) { s.steps = append(s.steps, step) }

// undo takes back our changes, the last first. It ignores errors: a step fails only where the reviewer has changed
// the same file, and that is then recorded as the reviewer's write.
func (s *startFolder) undo() {
	for _, step := range slices.Backward(s.steps) {
		_ = step()
	}
}

// tempFolder makes an empty folder outside the reviewed copy, which undo removes.
func (s *startFolder) tempFolder() (string, error) {
	dir, err := os.MkdirTemp("", "parecer-start-")
	if err == nil {
		s.onUndo(func() error { return os.RemoveAll(dir) })
	}
	return dir, err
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
		s.onUndo(func() error { return os.Rename(path+suffix, path) })
	}
	return nil
}

// write makes a file with its folders. undo removes the file, and each folder that is then empty.
func (s *startFolder) write(name, text string) error {
	path := s.dir
	for part := range strings.SplitSeq(name, "/") {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return err
		}
		path = filepath.Join(path, part)
		made := path
		s.onUndo(func() error { return os.Remove(made) })
	}
	return os.WriteFile(path, []byte(text), 0o600)
}

// schema gives a schema on one line, as a command line needs it, and in a file outside the reviewed copy.
func (s *startFolder) schema(text string) (line, file string, err error) {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return "", "", err
	}
	dir, err := s.tempFolder()
	if err != nil {
		return "", "", err
	}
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

// environment is what a reviewer's process starts with. PWD is set because OpenCode trusts it more than its real
// working directory. PATH is extended because the launchers that npm installs need to find node.
func environment(r Request, dir string) []string {
	return proc.CleanEnv(
		RoleVariable+"="+r.Role, KindVariable+"="+string(r.Kind), "PWD="+dir, "OLDPWD="+dir,
		"PATH="+strings.Join(aitool.SearchPath(), string(os.PathListSeparator)),
	)
}

func without(env []string, names []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// overlay lays one JSON object's members over another's, so that a provider
// that the user defines in a variable survives our settings in the same one.
// Anything that is not a pair of objects is simply replaced.
func overlay(under, over string) string {
	var merged map[string]json.RawMessage
	if err := readJSON([]byte(under), &merged); err != nil || merged == nil {
		return over
	}
	var top map[string]json.RawMessage
	if err := json.Unmarshal([]byte(over), &top); err != nil {
		return over
	}
	maps.Copy(merged, top)
	text, _ := json.Marshal(merged) // members that were just decoded always encode
	return string(text)
}
