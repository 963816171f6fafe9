package store

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
)

// A round may lie in several places at once: the git directory, the work tree, a commit and the
// records branch. Its files are the same everywhere, but for decisions.toml, which only grows.

// Copy is a round with its files, by name, on its way from one place to another.
type Copy struct {
	record.Round
	Files map[string][]byte
}

// ReadAny reads a round from the first place that has it, with the decisions that any of the others has on it.
// The error is fs.ErrNotExist where none has it.
func ReadAny(places []fs.FS, dir string) (record.Round, error) {
	round, _, _, err := readAny(places, dir)
	return round, err
}

func readAny(places []fs.FS, dir string) (round record.Round, from fs.FS, decisions []byte, err error) {
	file := path.Join(dir, DecisionsFile)
	for i, place := range places {
		round, err = Read(place, dir)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return round, nil, nil, err
		}
		decisions, _ = disk.Read(place, file) // most rounds have none
		for _, other := range places[i+1:] {
			more, _ := disk.Read(other, file)
			if joined := JoinDecisions(decisions, more); len(joined) != len(decisions) && !Clashes(other, round) {
				decisions = joined
			}
		}
		round.Decisions, err = decodeDecisions(file, decisions)
		return round, place, decisions, err
	}
	return round, nil, nil, fs.ErrNotExist
}

// Clashes reports whether a place has something else under a round's name, as when
// two people had the same content reviewed without knowing of each other.
func Clashes(place fs.FS, round record.Round) bool {
	other, err := Read(place, round.Dir)
	same := other.FindingsDigest == round.FindingsDigest && other.Created.Equal(round.Created) && other.Who == round.Who
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || !same)
}

// Load is ReadAny with the round's files.
func Load(places []fs.FS, dir string) (Copy, error) {
	round, from, decisions, err := readAny(places, dir)
	if err != nil {
		return Copy{}, err
	}
	files, err := Files(from, dir)
	if err != nil {
		return Copy{}, err
	}
	c := Copy{round, map[string][]byte{}}
	for _, file := range files {
		c.Files[path.Base(file)], err = disk.Read(from, file)
		if err != nil {
			return Copy{}, err
		}
	}
	if len(decisions) > 0 {
		c.Files[DecisionsFile] = decisions
	}
	return c, nil
}

// Decide adds a decision to the copy.
func (c Copy) Decide(decision record.Decision) error {
	line, err := encodeDecisions([]record.Decision{decision})
	if err != nil {
		return err
	}
	c.Files[DecisionsFile] = JoinDecisions(c.Files[DecisionsFile], line)
	return checkReadable(c.Dir, DecisionsFile, c.Files[DecisionsFile])
}

// Lacking gives what a place lacks of the round, by path: whole files, or its own decisions with the new ones after them.
func (c Copy) Lacking(place fs.FS) (map[string][]byte, error) {
	lacking := map[string][]byte{}
	for name, data := range c.Files {
		file := path.Join(c.Dir, name)
		present, err := disk.Read(place, file)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			lacking[file] = data
		case err != nil:
			return nil, err
		case name == DecisionsFile:
			if joined := JoinDecisions(present, data); !bytes.Equal(joined, present) {
				lacking[file] = joined
			}
		}
	}
	return lacking, nil
}

// WriteTo gives a folder what it lacks of the round, and overwrites nothing. A new round arrives whole or not at all.
func (c Copy) WriteTo(root *disk.Root) error {
	lacking, err := c.Lacking(root.FS())
	if err != nil {
		return err
	}
	if !Has(root.FS(), c.Dir) {
		return staged(root, c.Dir, func(temp string) error {
			for _, name := range slices.Sorted(maps.Keys(c.Files)) {
				if err := root.Write(path.Join(temp, name), c.Files[name], 0o666); err != nil {
					return err
				}
			}
			return nil
		})
	}
	for file, data := range lacking {
		if err := Put(root, file, data); err != nil {
			return err
		}
	}
	return nil
}
