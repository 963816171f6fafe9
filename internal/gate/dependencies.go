package gate

import (
	"slices"
	"strings"
)

// DependencyFolders are the folders that package managers and interpreters fill, and that do not belong in a commit.
// "vendor" is not among them, since many projects commit it on purpose.
var DependencyFolders = []string{"node_modules", "bower_components", ".venv", "venv", "site-packages", "__pycache__", ".tox", ".gradle"}

// DependencyFolder is the outermost such folder that a path lies in; "" when there is none.
func DependencyFolder(file string) string {
	parts := strings.Split(file, "/")
	i := slices.IndexFunc(parts[:len(parts)-1], func(name string) bool { return slices.Contains(DependencyFolders, strings.ToLower(name)) })
	// A Python environment can have any name. Its packages are in NAME/lib/python3.N/site-packages, or NAME/Lib/site-packages.
	if lib := slices.IndexFunc(parts[:max(i, 0)], func(name string) bool { return strings.EqualFold(name, "lib") }); lib > 0 && i-lib <= 2 && parts[i] == "site-packages" {
		i = lib - 1
	}
	return strings.Join(parts[:i+1], "/")
}
