package store

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"parecer/internal/disk"
	"parecer/internal/gate"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/verdict"
)

// staging is where files are written before one rename puts them in place. It is on
// the records' own file system, and git ignores it, so a killed run leaves no trace in a diff.
const staging = gate.Specs + "/.staging"

// Seal reads a round's replies into its findings. It gives the round its place
// in a spec folder, and the replies and findings their digests.
func Seal(round *record.Round, folder string) {
	verdict.Read(round)
	round.Dir = path.Join(folder, gate.Reviews, round.Name())
	for i, reply := range round.Replies {
		name := reply.Role
		if reply.Part > 0 {
			name += fmt.Sprintf(".part%d", reply.Part)
		}
		if strings.EqualFold(name+".md", VerdictFile) {
			name += ".reply"
		}
		round.Replies[i].File, round.Replies[i].Digest = name+".md", Digest([]byte(reply.Text))
		if original := reply.Original; original != nil {
			original.File, original.Digest = name+".original.md", Digest([]byte(original.Text))
		}
	}
	round.FindingsDigest = findingsDigest(*round)
}

type file struct {
	name string
	data []byte
}

// Write stores a sealed round, whole or not at all.
func Write(root *disk.Root, round record.Round, page []byte) error {
	var record bytes.Buffer
	encoder := toml.NewEncoder(&record)
	encoder.Indent = ""
	encodeErr := encoder.Encode(round)
	decisions, err := encodeDecisions(round.Decisions)
	if err := errors.Join(encodeErr, err); err != nil {
		return err
	}
	if record.Len() > disk.MaxText {
		// Nothing could read it back.
		return msg.Usage(msg.StoreTooLarge(disk.MaxText>>20, len(round.Findings)))
	}
	files := []file{{RoundFile, record.Bytes()}, {VerdictFile, page}, {DecisionsFile, decisions}}
	files = slices.DeleteFunc(files, func(f file) bool { return len(f.data) == 0 })
	for _, reply := range round.Replies {
		files = append(files, file{reply.File, []byte(reply.Text)})
		if reply.Original != nil {
			files = append(files, file{reply.Original.File, []byte(reply.Original.Text)})
		}
	}
	return staged(root, round.Dir, func(temp string) error {
		for _, f := range files {
			if err := root.Write(path.Join(temp, f.name), f.data, 0o666); err != nil {
				return err
			}
		}
		return nil
	})
}

// Put writes one file of a spec folder.
func Put(root *disk.Root, name string, data []byte) error {
	return staged(root, name, func(temp string) error { return root.Write(temp, data, 0o666) })
}

func staged(root *disk.Root, name string, fill func(temp string) error) error {
	temp := path.Join(staging, path.Base(name))
	defer func() { _ = root.RemoveAll(staging) }()
	if err := root.RemoveAll(staging); err != nil {
		return err
	}
	if err := root.Ignore(staging); err != nil {
		return err
	}
	if err := fill(temp); err != nil {
		return err
	}
	return root.Rename(temp, name)
}
