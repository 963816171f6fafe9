package config

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// UserBackends is the file, in UserDir, of the back ends that the user has added in any project or in none.
// It has the layout of config.local.toml. A project's rounds never read it: code goes where the project's settings say.
const UserBackends = "backends.toml"

// UserDir is parecer's folder among the user's settings. It may not exist.
func UserDir() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", msg.Other(msg.BackendsNoUserFolder()).Because(err)
	}
	return filepath.Join(dir, "parecer"), nil
}

// ReadUserBackends reads UserBackends. Without that file there are none.
func ReadUserBackends() (Backends, error) {
	dir, err := UserDir()
	if err != nil {
		return Backends{}, nil //nolint:nilerr // a user with no home folder has stored nothing
	}
	text, err := disk.ReadText(os.DirFS(dir), UserBackends)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Backends{}, err
	}
	return BackendFile{filepath.Join(dir, UserBackends), text}.Read()
}

// LockUserFile keeps other parecer processes from changing a file of UserDir between our read and our write.
func LockUserFile(ctx context.Context, name string) (unlock func(), err error) {
	// Locks stay out of the settings, which people copy and keep in git.
	dir, err := os.UserCacheDir()
	if err != nil {
		dir, err = os.UserConfigDir()
	}
	if err != nil {
		return nil, msg.Other(msg.BackendsNoUserFolder()).Because(err)
	}
	return disk.Lock(ctx, filepath.Join(dir, "parecer", name+".lock"), func() {})
}
