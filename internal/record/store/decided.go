package store

import (
	"time"

	"parecer/internal/record/format1"
)

// DecidedFiles reads a decisions.toml alone. It gives the files that a person decided about
// in that very round, each with the time of the last decision. A damaged file has none.
func DecidedFiles(data []byte) map[string]time.Time {
	decisions, _ := decodeDecisions(DecisionsFile, data)
	files := map[string]time.Time{}
	for _, d := range decisions {
		if file, _ := format1.ParsePlace(d.Place); file != "" && d.From == "" {
			files[file] = d.When
		}
	}
	return files
}
