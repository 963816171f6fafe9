package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"

	"github.com/BurntSushi/toml"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// staging is where files are written before one rename puts them in place. It is on
// the records' own file system, and git ignores it, so a killed run leaves no trace in a diff.
const staging = gate.Specs + "/.staging"

// Seal completes a new round for storing. It reads the replies into findings, names the round's folder and files, and adds
// the digests by which a later edit is noticed.
func Seal(round *record.Round, folder string) {
	verdict.Read(round)
	round.CoversInstructions = true
	round.Dir = path.Join(folder, gate.Reviews, round.Name())
	taken := map[string]bool{VerdictFile: true}
	for _, reply := range round.AllReplies() {
		name := safe.UTF8(reply.Role)
		if reply.Part > 0 {
			name += fmt.Sprintf(".part%d", reply.Part)
		}
		// A reviewer may be named "verdict" or "challenger", and some file systems ignore letter case.
		for taken[strings.ToLower(name)+".md"] {
			name += ".reply"
		}
		taken[strings.ToLower(name)+".md"] = true
		reply.Text = tidy(reply.Text)
		reply.File, reply.Digest = name+".md", Digest([]byte(reply.Text))
		if original := reply.Original; original != nil {
			original.Text = tidy(original.Text)
			original.File, original.Digest = name+".original.md", Digest([]byte(original.Text))
		}
	}
	round.FindingsDigest = findingsDigest(*round)
}

// Encode gives the files of a sealed round. page is its verdict.md.
func Encode(round record.Round, page []byte) (Copy, error) {
	var text bytes.Buffer
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	encodeErr := encoder.Encode(round)
	decisions, err := encodeDecisions(round.Decisions)
	if err := errors.Join(encodeErr, err); err != nil {
		return Copy{}, err
	}
	if text.Len() > disk.MaxText {
		// Refuse to store a round that no command could read back.
		return Copy{}, msg.Usage(msg.StoreTooLarge(disk.MaxText>>20, len(round.Findings)))
	}
	files := map[string][]byte{RoundFile: []byte(safe.UTF8(text.String())), VerdictFile: []byte(tidy(safe.UTF8(string(page)))), DecisionsFile: decisions}
	maps.DeleteFunc(files, func(_ string, data []byte) bool { return len(data) == 0 })
	for _, reply := range round.AllReplies() {
		files[reply.File] = []byte(reply.Text)
		if reply.Original != nil {
			files[reply.Original.File] = []byte(reply.Original.Text)
		}
	}
	for name, data := range files {
		if err := checkReadable(round.Dir, name, data); err != nil {
			return Copy{}, err
		}
	}
	return Copy{round, files}, nil
}

// Write stores a sealed round, whole or not at all.
func Write(root *disk.Root, round record.Round, page []byte) error {
	c, err := Encode(round, page)
	if err != nil {
		return err
	}
	return c.WriteTo(root)
}

// checkReadable refuses a round's file that Read would refuse. A stored record may
// never be changed, so one that cannot be read would stop every later command on its branch.
func checkReadable(dir, name string, data []byte) error {
	file := path.Join(dir, name)
	var err error
	switch owner, found := Owner(file); {
	case !found || owner.Dir != dir || len(data) > disk.MaxText:
		err = Altered(file)
	case name == RoundFile:
		_, err = decodeRound(dir, data)
	case name == DecisionsFile:
		_, err = decodeDecisions(file, data)
	}
	if err != nil {
		return msg.Usage(msg.StoreUnreadable(file))
	}
	return nil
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
