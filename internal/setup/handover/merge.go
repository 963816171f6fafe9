package handover

import (
	"reflect"
	"strings"
	"unicode/utf8"

	"parecer/internal/config"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
)

// Merger is what a three-way merge needs from outside.
type Merger struct {
	// Versions lists places to look for a text as it was handed over, the cheapest first.
	Versions []func(path string) ([][]byte, error)
	// Lines merges three texts line by line. Without it, only settings can be merged.
	Lines func(ancestor, ours, theirs string) (merged string, clean bool, err error)
	// Settings stands in for the settings that were handed over, where none were.
	Settings []byte
}

// merge applies to ours what changed between the version with this digest and file.
func (m Merger) merge(file File, digest string, ours []byte) (merged []byte, clean bool, err error) {
	if !isText(ours) || !isText(file.Content) {
		return file.Content, false, nil // there are no lines to merge, so the conflict file is the template's version
	}
	ancestor, err := m.ancestor(file.Path, digest)
	if err != nil {
		return nil, false, err
	}
	// A team may have written its own text under a built-in name. Changes to the built-in one are not merged into that.
	if file.BuiltIn && ancestor != nil && !sharesASentence(disk.Text(ancestor), disk.Text(ours)) {
		return ours, true, nil
	}
	mergeTexts := m.mergeLines
	if file.Path == config.Path {
		mergeTexts = m.mergeSettings
	}
	text, clean, err := mergeTexts(disk.Text(ancestor), disk.Text(ours), disk.Text(file.Content))
	// The result is saved as the user saves the file.
	if strings.Contains(disk.Decode(ours), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(string(ours), "\ufeff") {
		text = "\ufeff" + text
	}
	return []byte(text), clean, err
}

// sharesASentence reports whether ours still has a line of the ancestor. It passes over the
// header and short lines, which unrelated texts have in common.
func sharesASentence(ancestor, ours string) bool {
	const sentence = 40 // bytes
	if document, err := config.ParseDocument("", ancestor); err == nil {
		ancestor = document.Body
	}
	ours = strings.Join(strings.Fields(ours), " ") // a formatter may have moved the line ends
	for line := range strings.Lines(ancestor) {
		line = strings.Join(strings.Fields(line), " ")
		if len(line) >= sentence && strings.Contains(ours, line) {
			return true
		}
	}
	return false
}

// isText reports whether decoding loses nothing. UTF-16 passes, since its zero bytes are gone once it is decoded.
func isText(content []byte) bool {
	text := disk.Text(content)
	garbled := strings.ContainsRune(text, utf8.RuneError) && !utf8.Valid(content)
	return !garbled && !strings.ContainsRune(text, 0)
}

// ancestor finds the version that a merge starts from. If that is not found, it gives an empty
// text, so that every difference is a conflict and nothing is lost.
func (m Merger) ancestor(path, digest string) ([]byte, error) {
	for _, list := range m.Versions {
		versions, err := list(path)
		if err != nil {
			return nil, err
		}
		for _, version := range versions {
			own, _ := SplitBlock(version)
			if reconcile.Sum(own) == digest {
				return own, nil
			}
		}
	}
	if path == config.Path {
		return m.Settings, nil
	}
	return nil, nil
}

func (m Merger) mergeLines(ancestor, ours, theirs string) (string, bool, error) {
	if m.Lines == nil {
		return ours, false, nil
	}
	// An editor that adds or drops the last line end has not edited the last line.
	texts := []string{ancestor, ours, theirs}
	for i, text := range texts {
		if text != "" && !strings.HasSuffix(text, "\n") {
			texts[i] += "\n"
		}
	}
	return m.Lines(texts[0], texts[1], texts[2])
}

// mergeSettings tries lines first, since that also brings the template's comments.
func (m Merger) mergeSettings(ancestor, ours, theirs string) (string, bool, error) {
	byLine, lineClean, err := m.mergeLines(ancestor, ours, theirs)
	if err != nil {
		return "", false, err
	}
	byKey, keyClean := config.Merge(ancestor, ours, theirs)
	if !keyClean {
		return byKey, false, nil
	}
	// Two valid edits can add up to settings that are not, such as a back end with a command and a URL.
	wanted, invalid := config.Parse(byKey)
	if invalid != nil {
		marked, _, err := m.mergeLines("", ours, theirs)
		return marked, false, err
	}
	got, invalid := config.Parse(byLine)
	if lineClean && invalid == nil && reflect.DeepEqual(got, wanted) {
		return byLine, true, nil
	}
	return byKey, true, nil
}
