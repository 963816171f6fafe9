package story

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// refusalFile, in the work tree's private folder, holds a line with pushDigest and then what the last refused push said. VS
// Code shows nothing of a refused push, so status repeats it.
const refusalFile = "last-refusal"

// RememberRefusal keeps what a refused push said. The refusal itself has been shown, so a failure to keep it is not reported.
func RememberRefusal(ctx context.Context, repo *git.Repo, text string) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return
	}
	_ = disk.WriteIn(repo.StateDir(), refusalFile, []byte(pushDigest(repo, refs)+"\n"+text), 0o666)
}

// ForgetRefusal drops the kept refusal, once the gate has passed a push.
func ForgetRefusal(repo *git.Repo) { _ = os.Remove(filepath.Join(repo.StateDir(), refusalFile)) }

// lastRefusal is what the last push was told, while nothing that could change the answer has changed; else "".
func lastRefusal(repo *git.Repo, refs []git.Ref) string {
	data, err := os.ReadFile(filepath.Join(repo.StateDir(), refusalFile))
	if err != nil {
		return ""
	}
	then, text, _ := strings.Cut(string(data), "\n")
	if then != pushDigest(repo, refs) {
		return ""
	}
	return text
}

// pushDigest digests what the gate's answer to a push depends on: the local branches, the remotes' copies of the checked-out
// one, the settings, and the records on disk.
func pushDigest(repo *git.Repo, refs []git.Ref) string {
	sum := sha256.New()
	current := ""
	for _, ref := range refs { // Local branches come first.
		if ref.Current {
			current = ref.Branch()
		}
		if ref.OfRemote() == "" || ref.Branch() == current {
			_, _ = fmt.Fprintln(sum, ref.Name, ref.ID, ref.Current)
		}
	}
	work := os.DirFS(repo.Root)
	for _, file := range []string{config.Path, config.LocalPath} {
		data, _ := disk.Read(work, file)
		_, _ = sum.Write(data)
	}
	// Records only ever grow, so their names and sizes tell of a new round or decision.
	records, _ := fs.Glob(work, path.Join(gate.Specs, "*", gate.Reviews, "*", "*.toml"))
	for _, file := range records {
		if info, err := fs.Stat(work, file); err == nil {
			_, _ = fmt.Fprintln(sum, file, info.Size())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
