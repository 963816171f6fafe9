package disk

// MakeUnexecutable takes the execute bits off a file, where it has some and the file system can.
func (r *Root) MakeUnexecutable(name string) {
	if info, err := r.os.Lstat(name); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
		_ = r.os.Chmod(name, info.Mode().Perm()&^0o111)
	}
}
