package store

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/text/safe"
)

// A decision is one line under a key of its own, so that git's union merge
// joins two teammates' decisions into a file that still reads.
func encodeDecisions(decisions []record.Decision) ([]byte, error) {
	var out []byte
	for _, d := range decisions {
		fields, err := toml.Marshal(d)
		if err != nil {
			return nil, err
		}
		inline := strings.ReplaceAll(strings.TrimSpace(string(fields)), "\n", ", ")
		out = fmt.Appendf(out, "d-%s = { %s }\n", strings.ToLower(rand.Text()[:8]), safe.UTF8(inline))
	}
	return out, nil
}

func decodeDecisions(file string, data []byte) ([]record.Decision, error) {
	text, err := storedText(file, data)
	if err != nil {
		return nil, err
	}
	var byKey map[string]record.Decision
	meta, err := toml.Decode(text, &byKey)
	if err != nil {
		return nil, Altered(file)
	}
	var decisions []record.Decision
	for _, key := range meta.Keys() {
		if len(key) == 1 {
			decisions = append(decisions, byKey[key[0]])
		}
	}
	return decisions, nil
}

func readDecisions(fsys fs.FS, file string) ([]record.Decision, error) {
	data, err := disk.Read(fsys, file)
	if err != nil {
		return nil, err
	}
	return decodeDecisions(file, data)
}

// Keeps reports whether a record's file, as it is now, keeps an earlier version:
// the same text, or for decisions.toml the same lines, in order, among newer ones.
func Keeps(file string, earlier, now []byte) bool {
	if path.Base(file) != DecisionsFile {
		return tidy(string(earlier)) == tidy(string(now))
	}
	rest := decisionLines(now)
	for _, line := range decisionLines(earlier) {
		i := slices.Index(rest, line)
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

// decisionLines lists the decisions of a file as they are written. A file that cannot be read has none.
func decisionLines(data []byte) []string {
	text, _ := storedText(DecisionsFile, data)
	return slices.DeleteFunc(strings.Split(tidy(text), "\n"), func(line string) bool { return !strings.HasPrefix(line, "d-") })
}

// JoinDecisions is a decisions.toml with the lines that another has and it lacks put at its end.
func JoinDecisions(data, other []byte) []byte {
	has := decisionLines(data)
	added := slices.DeleteFunc(decisionLines(other), func(line string) bool { return slices.Contains(has, line) })
	if len(added) == 0 {
		return data
	}
	text, _ := storedText(DecisionsFile, data)
	return []byte(tidy(text) + strings.Join(added, "\n") + "\n")
}
