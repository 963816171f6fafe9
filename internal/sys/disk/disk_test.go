package disk_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"parecer/internal/sys/disk"
)

func TestTextReadsFilesAsPeopleSaveThem(t *testing.T) {
	for name, data := range map[string]string{
		"plain": "ação\n", "BOM and CRLF": "\ufeffação\r\n",
		"PowerShell's UTF-16": "\xff\xfea\x00\xe7\x00\xe3\x00o\x00\r\x00\n\x00", "big-endian": "\xfe\xff\x00a\x00\xe7\x00\xe3\x00o\x00\n",
	} {
		if got := disk.Text([]byte(data)); got != "ação\n" {
			t.Errorf("%s reads as %q", name, got)
		}
	}
}

// On Windows an indexer or an antivirus that holds a file open makes a rename over it fail.
func TestAWriteOutwaitsAFileHeldOpen(t *testing.T) {
	dir := t.TempDir()
	root, err := disk.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	held, err := os.Create(filepath.Join(dir, "file"))
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _ = held.Close() })
	if err := root.Write("file", []byte("new"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got, err := disk.ReadText(root.FS(), "file"); got != "new" {
		t.Errorf("the file holds %q, %v", got, err)
	}
}
