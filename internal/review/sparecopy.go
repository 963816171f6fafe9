package review

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/text/secret"
)

// Copying a large project takes seconds. So a round leaves one copy that no reviewer wrote
// in, and the next round only rewrites the files that have changed since.

const (
	spareFile = "spare-copy.json" // in the state folder
	// spareLife is how long a copy is used. It is less than any system waits before it clears out old temporary files.
	spareLife = 24 * time.Hour
)

// spareCopy describes that copy.
type spareCopy struct {
	Dir     string
	Made    time.Time
	Tree    git.ID
	Audit   bool   // it lacks what the final auditor may not read
	Secrets string // a digest of the values that are masked in it
}

func readSpare(repo *git.Repo) (spare spareCopy) {
	data, _ := os.ReadFile(filepath.Join(repo.StateDir(), spareFile))
	if json.Unmarshal(data, &spare) != nil || time.Since(spare.Made) > spareLife {
		return spareCopy{}
	}
	return spare
}

// roundCopies are the copies for a round that holds the round lock.
func roundCopies(ctx context.Context, repo *git.Repo, content git.Tree, kind record.Kind) *copies {
	c := contentCopies(copyPrefix(repo), content, kind)
	wanted := spareCopy{Made: time.Now(), Tree: content.ID, Audit: kind == record.Final}
	c.reuse = func() string {
		spare := readSpare(repo)
		wanted.Secrets = secret.KnownDigest()
		// The note goes first, so that a killed run leaves none about a copy that is half rewritten.
		if os.Remove(filepath.Join(repo.StateDir(), spareFile)) != nil || !isPrivateFolder(spare.Dir) {
			return ""
		}
		if spare.Audit != wanted.Audit || spare.Secrets != wanted.Secrets || spare.update(ctx, repo, content, kind) != nil {
			c.discardLater(spare.Dir)
			return ""
		}
		wanted.Made = spare.Made
		return spare.Dir
	}
	c.leave = func(dir string) bool {
		wanted.Dir = dir
		data, err := json.Marshal(wanted)
		return err == nil && writeState(repo.StateDir(), spareFile, data) == nil
	}
	return c
}

// isPrivateFolder is false where the system has removed the folder, and someone else may have made one of its name.
func isPrivateFolder(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir() && (runtime.GOOS == "windows" || info.Mode().Perm() == 0o700)
}

// update turns the copy into one of some other content.
func (s spareCopy) update(ctx context.Context, repo *git.Repo, content git.Tree, kind record.Kind) error {
	changes, err := repo.Changes(ctx, s.Tree, content.ID)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	changed := map[string]bool{} // the files, and the folders above them
	for _, change := range changes {
		if change.Old.IsFile() && mayRead(kind, change.Path) {
			if err := root.Remove(change.Path); err != nil {
				return err
			}
		}
		for name := change.Path; name != "."; name = path.Dir(name) {
			changed[name] = true
			_ = root.Remove(name) // this also takes a link's file, and each folder that is now empty
		}
	}
	return content.Exporter(func(file string) bool { return changed[file] && mayRead(kind, file) }, secret.MaskFile).To(s.Dir)
}
