package store_test

import (
	"os"
	"sync"
	"testing"

	"parecer/internal/record/store"
)

func TestEntriesSurviveOtherWritersAndACutLine(t *testing.T) {
	dir := t.TempDir()
	if entries, _, err := store.ReadLog(dir); len(entries) > 0 || err != nil {
		t.Fatalf("no log yet: %v, %v", entries, err)
	}
	add := func() {
		if err := store.AppendLog(dir, store.LogEntry{Branch: "1-a\nb", Result: "approved"}); err != nil {
			t.Error(err)
		}
	}
	add()
	if err := os.Truncate(store.LogPath(dir), 20); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(add)
	}
	writers.Wait()
	entries, damaged, err := store.ReadLog(dir)
	if err != nil || len(entries) != 8 || damaged != 1 || entries[0].Branch != "1-a\nb" {
		t.Errorf("got %d entries, %d damaged, %v", len(entries), damaged, err)
	}
}
