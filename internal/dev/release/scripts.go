package main

import (
	"bytes"
	"os"
	"path/filepath"
	"text/template"
)

// writeScript fills in an install script. The checksums go into the script itself,
// so that it holds even where the archives come from a mirror.
func (r release) writeScript(name string) error {
	script, err := template.ParseFS(files, "files/"+name+".tmpl")
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := script.Execute(&text, r); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dist, name), text.Bytes(), 0o755)
}
