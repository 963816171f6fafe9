package guard

import (
	"strings"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

// Edit is a change to one file.
type Edit struct {
	Path string
	// From is the file whose text the replacements start from: Path itself,
	// another file in a move, or "" where the file is written anew or deleted.
	From         string
	Replacements []Replacement
	Unplaced     string // new text whose place in the file is not given
}

// Replacement puts New in the place of Old, or at the end if Old is empty.
type Replacement struct {
	Old, New string
	All      bool
}

func (j judge) edits(edits []Edit, dir string) error {
	for _, e := range edits {
		for _, p := range j.places(dir, e.Path) {
			if p.zone == specFile && j.changesStatus(e, p.path, dir) {
				return deny(msg.GuardSpecStatus(p.name))
			}
			if err := p.refusal(); err != nil {
				return err
			}
		}
	}
	return nil
}

// changesStatus makes the edit in memory, and compares the spec before and after.
func (j judge) changesStatus(e Edit, file, dir string) bool {
	if e.Unplaced != "" {
		// The edit does not say where its text goes, so we judge by its words. Repeating a status that is already approved changes nothing.
		return aboutApproval(e.Unplaced) && !spec.Parse(j.disk.Text(file)).Approved
	}
	after := ""
	if e.From != "" {
		after = j.disk.Text(join(dir, e.From))
	}
	for _, r := range e.Replacements {
		old, text := unixText(r.Old), unixText(r.New)
		switch {
		case old == "":
			after += text
		case !strings.Contains(after, old):
			// The old text was not found, but some tools match loosely and may make the edit all the same.
			if aboutApproval(old + text) {
				return true
			}
		case r.All && strings.Count(after, old)*len(text) <= MaxInput:
			after = strings.ReplaceAll(after, old, text)
		default:
			after = strings.Replace(after, old, text, 1)
		}
	}
	return spec.Parse(j.disk.Text(file)).Approved != spec.Parse(after).Approved
}

func unixText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

// aboutApproval guesses from its words whether a change touches a spec's approval. It serves where we cannot work out the result.
func aboutApproval(text string) bool {
	text = strings.ToLower(text)
	has := func(word string) bool { return strings.Contains(text, word) }
	return (has("approved") || has("aprovad")) && (has("status") || has("draft") || has("rascunho"))
}

// parsePatch reads the "*** Begin Patch" format of Codex, OpenCode and Copilot.
func parsePatch(patch string) []Edit {
	var edits []Edit
	var old, text strings.Builder
	endHunk := func() {
		if len(edits) > 0 && old.Len()+text.Len() > 0 {
			last := &edits[len(edits)-1]
			last.Replacements = append(last.Replacements, Replacement{Old: old.String(), New: text.String()})
		}
		old.Reset()
		text.Reset()
	}
	for line := range strings.Lines(unixText(patch)) {
		directive, name, _ := strings.Cut(strings.TrimSpace(line), ":")
		name = strings.TrimSpace(name)
		switch {
		case directive == "*** Add File", directive == "*** Delete File":
			endHunk()
			edits = append(edits, Edit{Path: name})
		case directive == "*** Update File":
			endHunk()
			edits = append(edits, Edit{Path: name, From: name})
		case directive == "*** Move to" && len(edits) > 0:
			source := &edits[len(edits)-1]
			source.From = ""
			edits = append(edits, Edit{Path: name, From: source.Path})
		case line[0] == '+':
			text.WriteString(line[1:])
		case line[0] == '-':
			old.WriteString(line[1:])
		case line[0] == ' ', line[0] == '\n':
			old.WriteString(strings.TrimPrefix(line, " "))
			text.WriteString(strings.TrimPrefix(line, " "))
		default:
			endHunk()
		}
	}
	endHunk()
	return edits
}
