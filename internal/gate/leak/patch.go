package leak

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math"
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

// Patch is the difference between two trees, in some paths or in all, with its secrets masked. Each version of a
// file is masked whole, since a hunk may show the middle of a private key and nothing that says so.
// Past limit bytes, the error is proc.ErrOutputLimit.
func Patch(ctx context.Context, repo *git.Repo, from, to git.ID, limit int, paths ...string) ([]diff.File, error) {
	patch, err := repo.Patch(ctx, from, to, limit, paths...)
	if err != nil {
		return nil, err
	}
	files, err := diff.Parse([]byte(readable(string(patch))))
	for i, file := range files {
		if !file.HasLines() {
			continue
		}
		before, inBefore, beforeErr := masked(ctx, repo, from, file.OldPath)
		after, inAfter, afterErr := masked(ctx, repo, to, file.Path)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return nil, err
		}
		if inBefore || inAfter {
			files[i] = file.WithLinesOf(readable(string(before)), readable(string(after)))
		}
	}
	return files, err
}

// ZeroByte is how a patch shows one, since some services and tools would end the text there.
const ZeroByte = "␀"

func readable(text string) string { return strings.ReplaceAll(text, "\x00", ZeroByte) }

func masked(ctx context.Context, repo *git.Repo, tree git.ID, file string) (data []byte, changed bool, err error) {
	entry, err := repo.Tree(ctx, tree).Find(file)
	if errors.Is(err, fs.ErrNotExist) || entry.IsDir() || entry.Mode == submodule {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	plain, err := repo.Blob(ctx, entry.ID, math.MaxInt64)
	data = secret.MaskFile(file, plain)
	return data, !bytes.Equal(data, plain), err
}
