package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestTheGeneratedCodeIsCurrent(t *testing.T) {
	files, err := generate("../../../ui/messages/en")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(filepath.Join("..", name)); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: run go generate ./internal/text/msg", name)
		}
	}
	if present, _ := filepath.Glob("../*" + suffix); len(present) != len(files) {
		t.Errorf("%d generated files for %d areas: run go generate ./internal/text/msg", len(present), len(files))
	}
}
