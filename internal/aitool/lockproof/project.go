package lockproof

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/tailscale/hujson"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/sys/disk"
)

// copyLock makes the rig's project a repository with the roles and the lock of
// the one at root. No hook, plugin or provider comes along unless it is the
// lock, so a shell that has been loosened cannot hide behind the guard.
func (r *Rig) copyLock(ctx context.Context, root string) error {
	from := os.DirFS(root)
	for _, name := range append([]string{".agents/agents", config.Path}, r.recipe.Copy...) {
		if err := r.copyTree(from, name); err != nil {
			return err
		}
	}
	for _, name := range r.recipe.Permissions {
		if err := r.copyPermissions(from, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := writeFile(r.Dir, "package.json", `{"scripts": {"test": "touch package.json"}}`); err != nil {
		return err
	}
	if err := errors.Join(r.git(ctx, "init"), r.git(ctx, "add", "."), r.git(ctx, "commit", "-m", "Start")); err != nil {
		return err
	}
	return r.addChangedFile(ctx, "change.txt") // git runs an external diff only if something differs
}

func (r *Rig) copyTree(from fs.FS, top string) error {
	return fs.WalkDir(from, top, func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil // the project has no such shell
		}
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return nil
		}
		data, err := disk.Read(from, name)
		if err != nil {
			return err
		}
		return writeFile(r.Dir, name, string(data))
	})
}

func (r *Rig) copyPermissions(from fs.FS, name string) error {
	text, err := disk.ReadText(from, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	standard, syntaxErr := hujson.Standardize([]byte(text))
	var members map[string]json.RawMessage
	if err := errors.Join(err, syntaxErr, json.Unmarshal(standard, &members)); err != nil {
		return err
	}
	maps.DeleteFunc(members, func(key string, _ json.RawMessage) bool {
		return !slices.Contains([]string{"agent", "agents", "mode", "permission", "permissions", "tools"}, key)
	})
	kept, err := json.Marshal(members)
	if err != nil {
		return err
	}
	return writeFile(r.Dir, name, string(kept))
}

// addChangedFile leaves a tracked file that differs from the index.
func (r *Rig) addChangedFile(ctx context.Context, file string) error {
	return errors.Join(writeFile(r.Dir, file, "tracked\n"), r.git(ctx, "add", file), writeFile(r.Dir, file, before))
}

func (r *Rig) git(ctx context.Context, args ...string) error {
	git, _ := aitool.Find("git")
	result, err := r.Run(ctx, "", git, args...)
	if err != nil {
		return err
	}
	if result.Code != 0 {
		return fmt.Errorf("git %s: %s", args[0], result.Stderr)
	}
	return nil
}
