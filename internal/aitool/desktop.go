package aitool

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// DesktopPath is the PATH of an editor or a git GUI that was started from the
// desktop, and so read no shell profile. On Windows, terminals get the same one.
func DesktopPath() []string {
	system := []string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	switch runtime.GOOS {
	case "windows":
		return filepath.SplitList(os.Getenv("PATH"))
	case "darwin":
		return system
	}
	return append(system, "/usr/local/bin", "/snap/bin")
}

// FoundFromDesktop reports whether Find would find a program under DesktopPath.
func FoundFromDesktop(name string) bool {
	return slices.ContainsFunc(append(DesktopPath(), usualFolders()...), func(dir string) bool {
		_, ok := Executable(filepath.Join(dir, name))
		return ok
	})
}
