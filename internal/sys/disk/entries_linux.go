package disk

import (
	"encoding/binary"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Entries gives each name in a folder, and whether it is a folder itself. One that cannot be read has none.
//
// Every hook lists the whole work tree. os.ReadDir makes an object of each entry, and in a
// large project that costs nearly as much as the listing. So the system's records are read as they come.
func Entries(dir string) iter.Seq2[string, bool] {
	const sizeAt, typeAt, nameAt = unsafe.Offsetof(unix.Dirent{}.Reclen), unsafe.Offsetof(unix.Dirent{}.Type), unsafe.Offsetof(unix.Dirent{}.Name)
	return func(yield func(string, bool) bool) {
		folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK, 0)
		if err != nil {
			return
		}
		defer func() { _ = folder.Close() }()
		var buffer [8 << 10]byte
		for size := 1; size > 0 || errors.Is(err, unix.EINTR); {
			size, err = unix.ReadDirent(int(folder.Fd()), buffer[:])
			for rest := buffer[:max(size, 0)]; len(rest) > 0; rest = rest[binary.NativeEndian.Uint16(rest[sizeAt:]):] {
				name, isFolder := unix.ByteSliceToString(rest[nameAt:]), rest[typeAt] == unix.DT_DIR
				if rest[typeAt] == unix.DT_UNKNOWN { // Some file systems do not say.
					info, err := os.Lstat(filepath.Join(dir, name))
					isFolder = err == nil && info.IsDir()
				}
				if name != "." && name != ".." && !yield(name, isFolder) {
					return
				}
			}
		}
	}
}
