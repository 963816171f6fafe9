package aitool

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// PathVariable replaces the folders that are searched after PATH. Set to
// nothing, it leaves PATH as the only place.
const PathVariable = "PARECER_TOOL_PATH"

// Installed reports whether the tool is on this machine, as a command or as an editor.
func (t Tool) Installed() bool {
	_, ok := Find(slices.Concat(t.Programs, t.Editors)...)
	return ok
}

// Find gives the absolute path of the first of these programs in SearchPath.
func Find(names ...string) (string, bool) {
	dirs := SearchPath()
	for _, name := range names {
		for _, dir := range dirs {
			file, ok := Executable(filepath.Join(dir, name))
			if ok && !isStub(dir, name) {
				return file, true
			}
		}
	}
	return "", false
}

// isStub reports whether a program has a tool's name without being that tool, as the installer that an editor puts on PATH.
func isStub(dir, name string) bool {
	t, _ := find(func(t Tool) bool { return slices.Contains(t.Programs, name) })
	folder := strings.ToLower(filepath.ToSlash(filepath.Clean(dir)))
	return slices.ContainsFunc(t.Stubs, func(end string) bool { return strings.HasSuffix(folder, strings.ToLower(end)) })
}

// Executable gives the program that a path stands for: itself, or on Windows
// the same name with .exe, .cmd or .bat, as npm's shims have.
func Executable(file string) (string, bool) {
	for _, candidate := range executableNames(file, runtime.GOOS) {
		info, err := os.Stat(candidate)
		if err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0) {
			return candidate, true
		}
	}
	return "", false
}

func executableNames(file, goos string) []string {
	if goos != "windows" || slices.Contains([]string{".exe", ".cmd", ".bat"}, strings.ToLower(filepath.Ext(file))) {
		return []string{file}
	}
	return []string{file + ".exe", file + ".cmd", file + ".bat"}
}

// SearchPath is PATH followed by the folders where installers put these tools,
// which a git GUI leaves out of PATH. Relative entries are dropped, since they
// would find a program among the reviewed files.
func SearchPath() []string {
	var dirs []string
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), usualFolders()...) {
		if filepath.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func usualFolders() []string {
	if list, ok := os.LookupEnv(PathVariable); ok {
		return filepath.SplitList(list)
	}
	var dirs []string
	if home, err := os.UserHomeDir(); err == nil {
		for _, dir := range []string{
			".local/bin", ".opencode/bin", ".claude/local", ".npm-global/bin", ".bun/bin", ".volta/bin",
			".local/share/pnpm", "Library/pnpm", ".local/share/mise/shims", ".asdf/shims", "scoop/shims",
			".local/share/fnm/aliases/default/bin",
		} {
			dirs = append(dirs, filepath.Join(home, dir))
		}
		nvm, _ := filepath.Glob(filepath.Join(home, ".nvm/versions/node/*/bin"))
		slices.Reverse(nvm)
		dirs = append(dirs, nvm...)
	}
	if runtime.GOOS == "windows" {
		return append(dirs,
			filepath.Join(os.Getenv("APPDATA"), "npm"),
			filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft/WinGet/Links"),
			filepath.Join(os.Getenv("ProgramFiles"), "nodejs"))
	}
	return append(dirs, "/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin")
}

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
