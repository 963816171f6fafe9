package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// npmPackage is a package.json. It has no scripts: npm may be told not to run them.
type npmPackage struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	License     string `json:"license"`

	Bin      *npmCommands      `json:"bin,omitempty"`
	Optional map[string]string `json:"optionalDependencies,omitempty"` // versions, by package

	OS  []string `json:"os,omitempty"`
	CPU []string `json:"cpu,omitempty"`
	// Yarn would otherwise keep the binary inside a zip file.
	Unplugged bool `json:"preferUnplugged,omitempty"`
}

type npmCommands struct {
	Parecer string `json:"parecer"`
}

// nodeNames are Node's words for a system and a processor, where they differ from Go's.
var nodeNames = map[string]string{"windows": "win32", "amd64": "x64"}

func nodeName(goName string) string { return cmp.Or(nodeNames[goName], goName) }

// writeNPM packs one package for each platform, and the one that people install, which depends on them all.
func (r release) writeNPM() error {
	front := npmPackage{
		Name: "parecer", Version: r.Version, License: "MIT", Description: "Has a second model review your code before each push",
		Bin: &npmCommands{"bin/parecer.js"}, Optional: map[string]string{},
	}
	for _, p := range r.Platforms {
		system, cpu := nodeName(p.OS), nodeName(p.Arch)
		native := npmPackage{
			Name: "parecer-" + system + "-" + cpu, Version: r.Version, License: "MIT", Description: "parecer's binary for " + system + " on " + cpu,
			OS: []string{system}, CPU: []string{cpu}, Unplugged: true,
		}
		binary, err := os.ReadFile(p.Binary)
		if err != nil {
			return err
		}
		if err := native.pack("bin/"+filepath.Base(p.Binary), binary); err != nil {
			return err
		}
		front.Optional[native.Name] = r.Version
	}
	wrapper, err := files.ReadFile("files/parecer.js")
	if err != nil {
		return err
	}
	return front.pack(front.Bin.Parecer, wrapper)
}

// pack writes the tarball that "npm pack" would: the manifest, the licence and one program.
func (p npmPackage) pack(programPath string, program []byte) error {
	manifest, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	licence, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	err = errors.Join(
		addFile(archive, "package.json", manifest, 0o644),
		addFile(archive, "LICENSE", licence, 0o644),
		addFile(archive, programPath, program, 0o755),
		archive.Close(), zipped.Close(),
		os.MkdirAll(filepath.Join(dist, "npm"), 0o777),
	)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, "npm", p.Name+"-"+p.Version+".tgz"), packed.Bytes(), 0o666)
}

func addFile(archive *tar.Writer, name string, data []byte, mode int64) error {
	if err := archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(data)), Mode: mode}); err != nil {
		return err
	}
	_, err := archive.Write(data)
	return err
}
