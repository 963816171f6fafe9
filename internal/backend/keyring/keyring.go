// Package keyring keeps the keys of services: in the system's keyring, or where
// there is none, in a file that only the user can read.
//
// The file lists every key, also those that are kept in the system's keyring. So a
// back end that has no stored key never waits for a keyring.
package keyring

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"parecer/internal/config"
	"parecer/internal/sys/debug"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

const fileName = "keys.toml"

// Account is what a key was given for. It includes the origin, so that a key is never sent on when a back end's address changes.
type Account struct {
	Backend string `toml:"backend"`
	Origin  string `toml:"origin"` // scheme://host:port
}

// Place is where a key is kept.
type Place string

// The places, as "backends list --json" names them.
const (
	Nowhere Place = ""
	System  Place = "keyring"
	File    Place = "file"
)

type entry struct {
	Account
	Key string `toml:"key,omitempty"` // empty where the system's keyring has it
}

type entries struct {
	Keys []entry `toml:"keys"`
}

// Path is where the file is kept.
func Path() (string, error) {
	dir, err := config.UserDir()
	return filepath.Join(dir, fileName), err
}

// Find says where an account's key is kept, without opening the system's keyring.
func Find(account Account) (Place, error) {
	e, found, err := lookUp(account)
	switch {
	case err != nil || !found:
		return Nowhere, err
	case e.Key == "":
		return System, nil
	}
	return File, nil
}

// Get gives an account's key; "" where it has none.
func Get(ctx context.Context, account Account) (string, error) {
	e, found, err := lookUp(account)
	if err != nil {
		return "", err
	}
	if found && e.Key == "" {
		e.Key, err = systemGet(ctx, account)
	}
	debug.Hide(e.Key)
	return e.Key, err
}

// Set stores a key. If there is a keyring and it does not open, that is an error. Its user expects keys to be
// encrypted, so we do not fall back on the file.
func Set(ctx context.Context, account Account, key string) (Place, error) {
	unlock, err := config.LockUserFile(ctx, fileName)
	if err != nil {
		return Nowhere, err
	}
	defer unlock()
	all, err := read()
	if err != nil {
		return Nowhere, err
	}
	taken, err := systemSet(ctx, account, key)
	if err != nil {
		return Nowhere, err
	}
	place := File
	if taken {
		place, key = System, ""
	}
	all = slices.DeleteFunc(all, func(e entry) bool { return e.Account == account })
	return place, write(append(all, entry{account, key}))
}

// Delete forgets a back end's keys, for every origin, and reports whether there were any.
func Delete(ctx context.Context, backend string) (deleted bool, err error) {
	unlock, err := config.LockUserFile(ctx, fileName)
	if err != nil {
		return false, err
	}
	defer unlock()
	all, err := read()
	if err != nil {
		return false, err
	}
	var kept []entry
	for _, e := range all {
		switch {
		case e.Backend != backend:
			kept = append(kept, e)
		case e.Key == "":
			if err := systemDelete(ctx, e.Account); err != nil {
				return false, err
			}
		}
	}
	if len(kept) == len(all) {
		return false, nil
	}
	return true, write(kept)
}

func lookUp(account Account) (e entry, found bool, err error) {
	all, err := read()
	i := slices.IndexFunc(all, func(e entry) bool { return e.Account == account })
	if i < 0 {
		return entry{}, false, err
	}
	return all[i], true, nil
}

func read() ([]entry, error) {
	path, err := Path()
	if err != nil {
		return nil, nil //nolint:nilerr // a user with no home folder has stored nothing
	}
	text, err := disk.ReadText(os.DirFS(filepath.Dir(path)), fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, msg.Fail(msg.ExitLogin, msg.BackendsKeysUnreadable(path)).Because(err)
	}
	var file entries
	if _, err := toml.Decode(text, &file); err != nil {
		// The parser's own words could quote a key.
		return nil, msg.Fail(msg.ExitLogin, msg.BackendsKeysUnreadable(path))
	}
	return file.Keys, nil
}

func write(all []entry) error {
	path, err := Path()
	if err != nil {
		return err
	}
	data, err := toml.Marshal(entries{all})
	if err != nil {
		return err
	}
	root, err := disk.Create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	if len(all) == 0 {
		return root.Remove(fileName)
	}
	// Write keeps an existing file's mode, which a copy or a backup may have opened up.
	if err := os.Chmod(path, 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return root.Write(fileName, data, 0o600)
}

// InFile lists the keys that are kept in the file, for masking them. It never opens the system's keyring.
func InFile() []string {
	all, _ := read() // asking a back end says what is wrong with the file
	var keys []string
	for _, e := range all {
		keys = append(keys, e.Key)
	}
	return keys
}
