// Command release adds the install scripts and the npm packages to what GoReleaser left in dist/.
// .ci/release runs it.
package main

import (
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed files
var files embed.FS

const dist = "dist"

// release is one version, and the folder that it will be downloaded from.
type release struct {
	Version, URL string
	Platforms    []platform
}

// platform is the build for one system, named as Go names it.
type platform struct {
	OS, Arch        string
	Binary          string // a path
	Archive, SHA256 string // a file name, and its checksum
}

func main() {
	log.SetFlags(0)
	checkOnly := flag.Bool("check", false, "only check the version and the address")
	flag.Parse()
	r := release{Version: flag.Arg(0), URL: flag.Arg(1)}
	if err := r.check(); err != nil {
		log.Fatal(err)
	}
	if *checkOnly {
		return
	}
	if err := r.build(); err != nil {
		log.Fatal(err)
	}
}

// check keeps out whatever a script or a manifest could read as more than text.
func (r release) check() error {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.Version) {
		return fmt.Errorf("%q is not a version such as 1.2.3", r.Version)
	}
	if !regexp.MustCompile(`^https?://[\w.~:/%+@-]+$`).MatchString(r.URL) {
		return fmt.Errorf("%q is not the address of a folder, such as https://example.com/parecer/1.2.3", r.URL)
	}
	return nil
}

func (r release) build() (err error) {
	r.Platforms, err = readPlatforms()
	if err != nil {
		return err
	}
	return errors.Join(r.writeScript("install.sh"), r.writeScript("install.ps1"), r.writeNPM())
}

// artifact is an entry of GoReleaser's artifacts.json.
type artifact struct {
	Name, Path, Type string
	Goos, Goarch     string
	Extra            struct{ Checksum string }
}

func readPlatforms() ([]platform, error) {
	data, err := os.ReadFile(filepath.Join(dist, "artifacts.json"))
	if err != nil {
		return nil, err
	}
	var artifacts []artifact
	if err := json.Unmarshal(data, &artifacts); err != nil {
		return nil, err
	}
	binaries := map[[2]string]string{}
	for _, a := range artifacts {
		if a.Type == "Binary" {
			binaries[[2]string{a.Goos, a.Goarch}] = a.Path
		}
	}
	var platforms []platform
	for _, a := range artifacts {
		if a.Type != "Archive" {
			continue
		}
		sum, known := strings.CutPrefix(a.Extra.Checksum, "sha256:")
		if !known {
			return nil, fmt.Errorf("%s has no SHA-256 checksum", a.Name)
		}
		platforms = append(platforms, platform{a.Goos, a.Goarch, binaries[[2]string{a.Goos, a.Goarch}], a.Name, sum})
	}
	return platforms, nil
}
