package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"parecer/internal/text/msg"
)

// OpenExactly opens the repository, bare or not, whose root is dir. Where dir's own is
// damaged, git would otherwise go on to one that encloses it.
func OpenExactly(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r, err := OpenHistory(ctx, dir)
	if err != nil {
		return nil, err
	}
	asked, askedErr := os.Stat(dir)
	found, foundErr := os.Stat(r.Root)
	if err := errors.Join(askedErr, foundErr); err != nil {
		return nil, msg.Usage(msg.GitNoRepository()).Because(err)
	}
	if !os.SameFile(asked, found) {
		return nil, msg.Usage(msg.GitNoRepository())
	}
	return r, nil
}
