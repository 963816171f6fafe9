package enforce

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// freshShells, in the work tree's private folder, spares most commits from rendering every shell again.
// It has a digest of the files that were last found in line, and under it the shells among them.
const freshShells = "fresh-shells"

// checkShells refuses shells that lag behind .agents/, on disk or in the commit.
func checkShells(ctx context.Context, state branch.State, changes []diff.Change, stale func() ([]string, error)) error {
	paths, err := stale()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		paths, err = shellsLeftOut(ctx, state, changes)
	}
	if len(paths) > 0 {
		return msg.Blocked(msg.GateStaleShells(paths[0], len(paths)))
	}
	return err
}

// staleShells finds none in a checkout from before the set-up, or in a sparse one that has only a part of it.
func staleShells(ctx context.Context, p *branch.Project, c Commit) ([]string, error) {
	if _, err := os.Stat(filepath.Join(p.Repo.Root, config.Path)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if stillFresh(p.Repo) {
		return nil, nil
	}
	leftOut, err := branch.SetupLeftOut(ctx, p.Repo)
	if err != nil {
		return nil, err
	}
	if len(leftOut) > 0 {
		return nil, nil
	}
	// The digest is taken first, so that an edit made during the check is seen next time.
	shells := listedShells(p.Repo.Root)
	digest, digestErr := digestShells(p.Repo.Root, shells)
	stale, err := c.StaleShells(p.Repo.Root, p.Config)
	if err != nil {
		return nil, err
	}
	if len(stale) == 0 && digestErr == nil {
		p.Repo.Remember(freshShells, checkedShells{digest, shells})
	}
	return stale, nil
}

// checkedShells is what the last check found in line with .agents/.
type checkedShells struct {
	Digest string
	Shells []string
}

func stillFresh(repo *git.Repo) bool {
	var last checkedShells
	if !repo.Recall(freshShells, &last) {
		return false
	}
	digest, err := digestShells(repo.Root, last.Shells)
	return err == nil && digest == last.Digest
}

// listedShells are those of the manifest. The check itself reports one that cannot be read.
func listedShells(root string) []string {
	data, _ := disk.Read(os.DirFS(root), reconcile.ManifestPath)
	stored, _ := reconcile.ParseManifest(data)
	return slices.Sorted(maps.Keys(stored.Shells))
}

// digestShells covers all of .agents/ and the shells. A link may lead anywhere, and is an error.
func digestShells(root string, shells []string) (string, error) {
	work, files := os.DirFS(root), slices.Clone(shells)
	err := fs.WalkDir(work, ".agents", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if !entry.IsDir() {
			files = append(files, name)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, name := range files {
		info, err := fs.Lstat(work, name)
		if err != nil {
			return "", err
		}
		if !info.Mode().IsRegular() || info.Size() > disk.MaxText {
			return "", fs.ErrInvalid
		}
		data, err := fs.ReadFile(work, name)
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintf(sum, "%q %v %d\n", name, info.Mode(), len(data))
		_, _ = sum.Write(data)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

// isAsSynced reports whether a file is just as sync wrote it. It is false on any doubt.
func isAsSynced(tree fs.FS, file string) bool {
	data, readErr := disk.Read(tree, reconcile.ManifestPath)
	record, parseErr := reconcile.ParseManifest(data)
	content, err := disk.Read(tree, file)
	return errors.Join(readErr, parseErr, err) == nil && record.Untouched(file, content)
}

// shellsLeftOut lists the shells that sync wrote for the staged changes to .agents/, and that are not staged with them.
func shellsLeftOut(ctx context.Context, state branch.State, staged []diff.Change) ([]string, error) {
	isSource := func(c diff.Change) bool {
		// The user's own skills stand among the shells of .agents/skills/.
		isOwnSkill := strings.HasPrefix(c.Path, agents.SkillsDir+"/") && c.New.Exists() && !isAsSynced(os.DirFS(state.Repo.Root), c.Path)
		return isOwnSkill || strings.HasPrefix(c.Path, ".agents/") && c.Path != reconcile.ManifestPath && !aitool.IsSynced(c.Path)
	}
	if !slices.ContainsFunc(staged, isSource) {
		return nil, nil
	}
	work, err := state.Repo.WorkTree(ctx)
	if err != nil {
		return nil, err
	}
	unstaged, err := state.Repo.Changes(ctx, state.Tree.ID, work)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(unstaged, isSource) {
		return nil, nil // the shells on disk are for other texts than the staged ones
	}
	var paths []string
	for _, change := range unstaged {
		if aitool.IsSynced(change.Path) && isAsSynced(state.Repo.Tree(ctx, work), change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths, nil
}
