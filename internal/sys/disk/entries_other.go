//go:build !linux

package disk

import (
	"iter"
	"os"
)

// Entries gives each name in a folder, and whether it is a folder itself. One that cannot be read has none.
func Entries(dir string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !yield(entry.Name(), entry.IsDir()) {
				return
			}
		}
	}
}
