// Package disk writes files whole or not at all, and never outside a given folder.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"parecer/internal/text/msg"
)

// tempSuffix is fixed, so that a run overwrites what a killed one left behind.
const tempSuffix = ".parecer-tmp"

// Fault is asked before each write step, and its error fails that step. Only tests replace it.
var Fault = func(_ string) error { return nil }

// Root is a folder. Names are slash paths inside it, and a link that leaves it is an error.
type Root struct{ os *os.Root }

// Open opens an existing folder.
func Open(dir string) (*Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Root{root}, nil
}

// Create opens a folder, making it first if need be.
func Create(dir string) (*Root, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, writeError(dir, err)
	}
	return Open(dir)
}

// WriteIn is Root.Write for one file in a folder, which it makes if need be.
func WriteIn(dir, name string, data []byte, perm fs.FileMode) error {
	root, err := Create(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Write(name, data, perm)
}

// Close releases the folder.
func (r *Root) Close() { _ = r.os.Close() }

// FS reads the folder. It implements fs.ReadLinkFS.
func (r *Root) FS() fs.FS { return r.os.FS() }

// Write replaces a file atomically, making its folders. An existing file keeps
// its mode, gaining any execute bits of perm. A link is replaced, not followed.
func (r *Root) Write(name string, data []byte, perm fs.FileMode) error {
	if old, err := r.os.Lstat(name); err == nil && old.Mode().IsRegular() {
		perm = old.Mode().Perm() | perm&0o111
	}
	temp := name + tempSuffix
	err := r.writeTemp(temp, data, perm)
	if err == nil {
		err = r.rename(temp, name)
	}
	if err != nil {
		_ = r.os.Remove(temp)
	}
	return writeError(name, err)
}

func (r *Root) writeTemp(temp string, data []byte, perm fs.FileMode) error {
	if err := Fault("write " + temp); err != nil {
		return err
	}
	if err := r.os.MkdirAll(path.Dir(temp), 0o777); err != nil {
		return err
	}
	_ = r.os.Remove(temp)
	f, err := r.os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// Rename moves a file or a folder atomically, making the new name's folders.
func (r *Root) Rename(from, to string) error {
	err := r.os.MkdirAll(path.Dir(to), 0o777)
	if err == nil {
		err = r.rename(from, to)
	}
	return writeError(to, err)
}

func (r *Root) rename(from, to string) error {
	if err := Fault("rename " + to); err != nil {
		return err
	}
	return patiently(func() error { return r.os.Rename(from, to) })
}

// Remove deletes a file or an empty folder. A missing one is no error.
func (r *Root) Remove(name string) error { return r.remove(name, r.os.Remove) }

// RemoveAll deletes a folder with all that it holds.
func (r *Root) RemoveAll(name string) error { return r.remove(name, r.os.RemoveAll) }

func (r *Root) remove(name string, remove func(string) error) error {
	err := Fault("remove " + name)
	if err == nil {
		err = patiently(func() error { return remove(name) })
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return writeError(name, err)
}

// Discard deletes a temporary folder of ours, as far as it can.
func Discard(dir string) { _ = robustio.RemoveAll(dir) }

// patiently retries while Windows says that another program has the file open.
func patiently(step func() error) error {
	for wait := time.Millisecond; ; wait *= 2 {
		err := step()
		if err == nil || wait > time.Second || errors.Is(err, fs.ErrNotExist) || !robustio.IsEphemeralError(err) {
			return err
		}
		time.Sleep(wait)
	}
}

func writeError(name string, err error) error {
	if err == nil {
		return nil
	}
	return msg.Other(msg.DiskWrite(name)).Because(err)
}

// Ignore makes a folder whose files git does not see. The ignore file is
// written in place, since a temporary name would itself show up in git.
func (r *Root) Ignore(dir string) error {
	err := r.os.MkdirAll(dir, 0o777)
	if err == nil {
		err = r.os.WriteFile(path.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
	}
	return writeError(dir, err)
}

// MakeUnexecutable takes the execute bits off a file, where it has some and the file system can.
func (r *Root) MakeUnexecutable(name string) {
	if info, err := r.os.Lstat(name); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		_ = r.os.Chmod(name, info.Mode().Perm()&^0o111)
	}
}
