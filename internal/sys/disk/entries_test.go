package disk_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parecer/internal/sys/disk"
)

func TestEntriesOfAFolderThatTakesSeveralReads(t *testing.T) {
	dir, want := t.TempDir(), map[string]bool{}
	for n := range 300 {
		name, isFolder := fmt.Sprint("ação ", n, strings.Repeat("x", n%100)), n%7 == 0
		want[name] = isFolder
		create := func(name string) error { return os.WriteFile(name, nil, 0o600) }
		if isFolder {
			create = func(name string) error { return os.Mkdir(name, 0o700) }
		}
		if err := create(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	if got := maps.Collect(disk.Entries(dir)); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := maps.Collect(disk.Entries(filepath.Join(dir, "missing"))); len(got) > 0 {
		t.Errorf("a missing folder has %v", got)
	}
}
