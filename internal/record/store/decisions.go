package store

import (
	"crypto/rand"
	"errors"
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
		return Digest(earlier) == Digest(now)
	}
	// A file that cannot be read has no lines to keep, or keeps none.
	before, _ := storedText(file, earlier)
	after, _ := storedText(file, now)
	rest := strings.Split(after, "\n")
	for line := range strings.SplitSeq(before, "\n") {
		if !strings.HasPrefix(line, "d-") {
			continue
		}
		i := slices.Index(rest, line)
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

// Append adds decisions to a stored round.
func Append(root *disk.Root, dir string, decisions ...record.Decision) error {
	file := path.Join(dir, DecisionsFile)
	data, err := disk.Read(root.FS(), file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := storedText(file, data)
	if err != nil {
		return err
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	lines, err := encodeDecisions(decisions)
	if err != nil {
		return err
	}
	data = append([]byte(text), lines...)
	if err := checkReadable(dir, DecisionsFile, data); err != nil {
		return err
	}
	return Put(root, file, data)
}
