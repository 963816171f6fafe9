package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Download clones a repository, bare, into a temporary folder that Close removes. It uses
// the user's own settings and credentials. With no checkout, nothing of the repository's runs.
func Download(ctx context.Context, url string) (*Repo, error) {
	dir, err := os.MkdirTemp("", "parecer-git-")
	if err != nil {
		return nil, err
	}
	r := &Repo{Root: dir, Dir: dir, CommonDir: dir, scratch: dir, env: slices.DeleteFunc(os.Environ(), locatesRepository)}
	// --no-local reads a folder as it would a server, so that none of its files or links is copied.
	_, err = r.output(ctx, "-c", "protocol.ext.allow=never", "clone", "--quiet", "--bare", "--no-local", "--template=", "--", url, dir)
	if err != nil {
		r.Close()
		return nil, err
	}
	r.env = append(r.env, "GIT_DIR="+dir)
	format, err := r.output(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		r.Close()
		return nil, err
	}
	r.sha256 = format == "sha256"
	return r, nil
}

// literal keeps git from reading a path as a pattern.
func literal(paths []string) []string {
	specs := make([]string, len(paths))
	for i, name := range paths {
		specs[i] = ":(literal)" + name
	}
	return specs
}

// MergeText applies to ours the change from base to theirs. Where they clash, the text has git's markers.
func MergeText(ctx context.Context, base, ours, theirs string) (merged string, clean bool, err error) {
	dir, err := os.MkdirTemp("", "parecer-merge-")
	if err != nil {
		return "", false, err
	}
	defer disk.Discard(dir)
	// The files' names are the markers' labels.
	for name, text := range map[string]string{"project": ours, "base": base, "template": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", false, err
		}
	}
	r := inFolder(dir)
	result, err := proc.Run(ctx, r.command([]string{"-c", "merge.conflictStyle=merge", "merge-file", "--stdout", "project", "base", "template"}))
	if err != nil {
		return "", false, err
	}
	// The exit code counts the conflicts, up to 127.
	if result.Code < 0 || result.Code > 127 {
		return "", false, msg.Other(msg.GitFailed("merge-file")).Because(errors.New(strings.TrimSpace(string(result.Stderr))))
	}
	return string(result.Stdout), result.Code == 0, nil
}
