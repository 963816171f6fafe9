package disk

import "path"

// Ignore makes a folder whose files git does not see. The ignore file is
// written in place, since a temporary name would itself show up in git.
func (r *Root) Ignore(dir string) error {
	err := r.os.MkdirAll(dir, 0o777)
	if err == nil {
		err = r.os.WriteFile(path.Join(dir, ".gitignore"), []byte("*\n"), 0o666)
	}
	return writeError(dir, err)
}
