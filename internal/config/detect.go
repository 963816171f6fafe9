package config

import (
	"encoding/json"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"parecer/internal/sys/disk"
)

// DetectTest guesses a project's test command from its files; "" when it cannot.
// Where the root is no project, it chains the tests of the projects in its folders.
func DetectTest(fsys fs.FS) string {
	if command := testIn(fsys); command != "" {
		return command
	}
	// The command must work in sh and in cmd.exe. Only sh undoes a "cd" inside parentheses, so each "cd" starts from the folder before.
	var steps []string
	up := ""
	for _, p := range subprojects(fsys, ".", subprojectDepth) {
		folder := up + p.dir
		if strings.Contains(folder, " ") {
			folder = `"` + folder + `"`
		}
		steps = append(steps, "cd "+folder, p.test)
		up = strings.Repeat("../", strings.Count(p.dir, "/")+1)
	}
	return strings.Join(steps, " && ")
}

// IsPortable is false for a test command that starts a wrapper script, which has another name on Windows.
func IsPortable(test string) bool {
	return !strings.HasPrefix(test, ".") && !strings.Contains(test, "&& .")
}

// subprojectDepth reaches backend/ and apps/web/.
const subprojectDepth = 2

type subproject struct{ dir, test string }

func subprojects(fsys fs.FS, dir string, depth int) []subproject {
	if depth == 0 {
		return nil
	}
	entries, _ := fs.ReadDir(fsys, dir) // a folder that cannot be read has no tests to run
	var found []subproject
	for _, entry := range entries {
		if !entry.IsDir() || !mayBeProject(entry.Name()) {
			continue
		}
		folder := path.Join(dir, entry.Name())
		inside, _ := fs.Sub(fsys, folder) // only an invalid path fails
		if test := testIn(inside); test != "" {
			found = append(found, subproject{folder, test})
		} else {
			found = append(found, subprojects(fsys, folder, depth-1)...)
		}
	}
	return found
}

// mayBeProject leaves out others' code, samples, and any name that a shell could read as more than a name.
func mayBeProject(name string) bool {
	foreign := []string{"node_modules", "vendor", "third_party", "venv", "env", "build", "dist", "target", "docs", "specs", "examples", "testdata", "fixtures"}
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(" ._-", r)
	}
	return !slices.Contains(foreign, strings.ToLower(name)) && !strings.ContainsFunc(name, unsafe) && !strings.ContainsAny(name[:1], ".-")
}

func testIn(fsys fs.FS) string {
	has := func(patterns ...string) bool {
		for _, pattern := range patterns {
			if found, _ := fs.Glob(fsys, pattern); len(found) > 0 {
				return true
			}
		}
		return false
	}
	isNode := hasTestScript(fsys)
	switch {
	case isNode && has("pnpm-lock.yaml"):
		return "pnpm test"
	case isNode && has("yarn.lock"):
		return "yarn test"
	case isNode:
		return "npm test"
	case has("pom.xml") && has("mvnw"):
		return wrapper("mvnw", ".cmd") + " test"
	case has("pom.xml"):
		return "mvn test"
	case has("gradlew"):
		return wrapper("gradlew", ".bat") + " test"
	case has("build.gradle", "build.gradle.kts"):
		return "gradle test"
	case has("go.mod"):
		return "go test ./..."
	case has("Cargo.toml"):
		return "cargo test"
	case has("pubspec.yaml"):
		return "flutter test"
	case has("*.sln", "*.slnx", "*.csproj"):
		return "dotnet test"
	case has("pytest.ini", "conftest.py", "pyproject.toml", "test_*.py", "tests/test_*.py"):
		return "pytest"
	}
	return ""
}

// hasTestScript is false for the placeholder that "npm init" writes, which always fails.
func hasTestScript(fsys fs.FS) bool {
	var manifest struct{ Scripts struct{ Test string } }
	text, err := disk.ReadText(fsys, "package.json")
	if err != nil {
		return false
	}
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		return false
	}
	return manifest.Scripts.Test != "" && !strings.Contains(manifest.Scripts.Test, "no test specified")
}

func wrapper(name, windowsExt string) string {
	if runtime.GOOS == "windows" {
		return `.\` + name + windowsExt
	}
	return "./" + name
}
