// Package lockfile tells a routine change to a lock file from one that a reviewer has to see.
//
// A lock file is long, and a new version or checksum in it says nothing to a reviewer. But it also says where each
// package is fetched from, so one line of it can replace any dependency. A change is routine if every package
// still comes, under its own name, from a place that the earlier version uses.
package lockfile

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// source is a value that says where a package comes from.
type source struct{ name, address string }

// reader lists the sources in a lock file's text. It fails on a text that is not of its format.
type reader func(text string) ([]source, error)

func readerFor(file string) reader {
	switch strings.ToLower(path.Base(file)) {
	case "package-lock.json", "npm-shrinkwrap.json", "bun.lock", "deno.lock", "composer.lock", "flake.lock",
		"pipfile.lock", "renv.lock", "package.resolved", "packages.lock.json":
		return readJSON
	case "pnpm-lock.yaml", "pixi.lock", "conda-lock.yml", "pubspec.lock", "podfile.lock":
		return readYAML
	case "cargo.lock", "poetry.lock", "uv.lock", "pdm.lock":
		return readTOML
	case "yarn.lock":
		return readYarn
	case "gemfile.lock", "paket.lock":
		return readRemotes
	case "go.sum", "go.work.sum":
		return readGoSum
	case "mix.lock":
		return readMix
	case "gradle.lockfile":
		return readGradle
	case ".terraform.lock.hcl":
		return readTerraform
	}
	return nil
}

// Is reports whether a package manager writes the file.
func Is(file string) bool { return readerFor(file) != nil }

// NewSources gives one address for each place that a lock file's new text fetches from and its old text does not.
// None means that the change is routine. An error means that the new text is not of the file's format.
func NewSources(file, before, after string) ([]string, error) {
	read := readerFor(file)
	now, err := read(after)
	if err != nil {
		return nil, err
	}
	old, _ := read(before) // a version that is absent or broken vouches for no place
	known := map[string]bool{}
	for _, s := range old {
		known[s.origin()] = true
	}
	slices.SortFunc(now, func(a, b source) int { return strings.Compare(a.address+a.name, b.address+b.name) })
	var addresses []string
	for _, s := range now {
		if origin := s.origin(); !known[origin] {
			known[origin], addresses = true, append(addresses, s.address)
		}
	}
	return addresses, nil
}

// revision matches what changes with each release of a package: a version, or a hash.
var revision = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bv?\d+(\.\d+)+[\w.+]*|\b[0-9a-f]{7,}\b`) })

// origin is what must not change about a source. Sources with the same origin are trusted alike.
//
//	left  https://registry.npmjs.org/left/-/left-1.0.0.tgz   https://registry.npmjs.org/       any package, by its name
//	left  https://pypi.org/simple                            https://pypi.org/simple           a registry
//	left  https://registry.npmjs.org/pad/-/pad-1.0.0.tgz     left from https://…/pad/-/pad-*   this package alone
func (s source) origin() string {
	address := strings.NewReplacer("%2f", "/", "%2F", "/", "%40", "@").Replace(s.address)
	host, location := splitHost(address)
	// A step back or an escape could lead from the package's own folder to any other.
	isPlain := !strings.Contains(location, "..") && !strings.ContainsAny(location, `%\`)
	if folder, own := cutAtName(location, s.name); own && isPlain && host != "" {
		return host + folder
	}
	general := revision().ReplaceAllString(location, "*")
	isFile := path.Ext(location) != "" && !strings.HasSuffix(location, "-index") // Cargo's registry is "crates.io-index"
	if isRegistry := host != "" && general == location && !isFile; isRegistry {
		return address
	}
	return s.name + " from " + host + general
}

// splitHost cuts an address after its host, which is "" for a path on the disk or another package's name.
func splitHost(address string) (host, location string) {
	_, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return "", address
	}
	end := len(address)
	if slash := strings.IndexByte(rest, '/'); slash >= 0 {
		end += slash - len(rest)
	}
	return address[:end], address[end:]
}

// cutAtName gives the folders of a URL's path that come before the package's name, and whether the name is there.
func cutAtName(location, name string) (folder string, found bool) {
	location, _, _ = strings.Cut(location, "#")
	location, _, _ = strings.Cut(location, "?")
	dir, file := path.Split(strings.TrimSuffix(location, ".git"))
	// Python's file names spell "a-b" as "a_b".
	loosely := strings.NewReplacer("_", "-", ".", "-").Replace
	version, named := strings.CutPrefix(loosely(strings.ToLower(file)), loosely(strings.ToLower(path.Base(name)))+"-")
	isOwnFile := named && version != "" && '0' <= version[0] && version[0] <= '9'
	isOtherFile := !isOwnFile && strings.Contains(file, "-") && path.Ext(file) != ""
	if at := strings.Index(strings.ToLower(dir+file)+"/", "/"+strings.ToLower(name)+"/"); at >= 0 && !isOtherFile {
		return location[:at+1], true
	}
	// PyPI and conda keep a package's file in folders that are named for its hash or its platform.
	if isOwnFile && !strings.Contains(dir, "/-/") {
		top, _, _ := strings.Cut(dir[1:], "/")
		return "/" + top + "/*", true
	}
	return "", false
}
