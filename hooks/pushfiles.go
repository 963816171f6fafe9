package hooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/setup/hookmanager"
)

// maxFileFlags keeps a command line within Windows' 32,767 characters.
const maxFileFlags = 24_000

// pushFileFlags tells the embedded lefthook what a new branch changes, where it would fail
// to find out: it compares with the remote's default branch by that branch's local name,
// which a clone need not have. Elsewhere there are no flags.
func (d *dispatch) pushFileFlags(ctx context.Context, use hookmanager.Use) ([]string, error) {
	head, _ := os.ReadFile(filepath.Join(d.repo.Dir, "refs", "remotes", "origin", "HEAD")) // lefthook reads it so too
	trunk, named := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/remotes/origin/")
	if d.Name != PrePush || !named {
		return nil, nil
	}
	local, err := d.repo.Commit(ctx, trunk)
	if err != nil {
		return nil, err
	}
	if local != "" || d.repo.WasPushed(ctx) {
		return nil, nil
	}
	flags, err := d.changedFileFlags(ctx, "refs/remotes/origin/"+trunk)
	if err != nil {
		return nil, err
	}
	// With --file, lefthook uses these files for every list, so it is right only if no job uses another list.
	switch {
	case len(flags) > 0 && len(strings.Join(flags, " ")) < maxFileFlags && !use.OtherFiles:
		return flags, nil
	case use.PushFiles:
		return []string{"--all-files"}, nil
	}
	return []string{"--force"}, nil
}

func (d *dispatch) changedFileFlags(ctx context.Context, trunk string) ([]string, error) {
	tip, err := d.repo.Commit(ctx, trunk)
	if err != nil {
		return nil, err
	}
	if tip == "" {
		return nil, nil
	}
	base, err := d.repo.MergeBase(ctx, "HEAD", tip)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, nil
	}
	changes, err := d.repo.Changes(ctx, base, "HEAD")
	if err != nil {
		return nil, err
	}
	var flags []string
	for _, change := range changes {
		if change.New.IsFile() {
			flags = append(flags, "--file="+change.Path)
		}
	}
	return flags, nil
}
