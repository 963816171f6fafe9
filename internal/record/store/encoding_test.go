package store_test

import (
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

func roundWith(text string) record.Round {
	round := record.Round{
		Subject: "change", Number: 1, Base: strings.Repeat("a", 40), Fingerprint: strings.Repeat("b", 64),
		Who: text, Branch: text, TestCommand: text, Files: []string{text}, Unread: []record.Unread{{File: text}},
		Replies:   []record.Reply{{Role: "code", Model: text, Text: "High | " + text + ":1 | " + text + " | mend it"}},
		Decisions: []record.Decision{{Action: record.Reject, Reason: text, Who: text}},
	}
	store.Seal(&round, folder)
	return round
}

func scratchRoot(t *testing.T) *disk.Root {
	t.Helper()
	root, err := disk.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return root
}

func TestAnyBytesAreStoredSoThatTheyRead(t *testing.T) {
	root := scratchRoot(t)
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))
		round := roundWith(text)
		if err := errors.Join(root.RemoveAll(round.Dir), store.Write(root, round, nil), decide(root, round)); err != nil {
			t.Fatal(err)
		}
		read, err := store.Read(root.FS(), round.Dir)
		if err != nil || len(read.Decisions) != 2 || len(read.Findings) != len(round.Findings) {
			t.Fatalf("read %+v, %v", read, err)
		}
	})
}

func TestLatin1ThatAnEarlierReleaseStoredIsRead(t *testing.T) {
	root, round := scratchRoot(t), roundWith("João")
	round.Replies = nil
	store.Seal(&round, folder)
	if err := store.Write(root, round, nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{store.RoundFile, store.DecisionsFile} {
		file := path.Join(round.Dir, name)
		data, err := disk.Read(root.FS(), file)
		if err := errors.Join(err, root.Write(file, []byte(strings.ReplaceAll(string(data), "ã", "\xe3")), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	read, err := store.Read(root.FS(), round.Dir)
	if err != nil || read.Who != "João" || read.Decisions[0].Reason != "João" {
		t.Fatalf("read %+v, %v", read, err)
	}
}

func TestWhatCouldNotBeReadIsNotStored(t *testing.T) {
	for name, spoil := range map[string]func(*record.Round){
		"a huge reply":      func(r *record.Round) { r.Replies[0].Text = strings.Repeat("x", disk.MaxText+1) },
		"a huge reason":     func(r *record.Round) { r.Decisions[0].Reason = strings.Repeat("x", disk.MaxText+1) },
		"a role with a /":   func(r *record.Round) { r.Replies[0].File = "a/b.md" },
		"a base with no id": func(r *record.Round) { r.Base = "" },
	} {
		root, round := scratchRoot(t), roundWith("plain")
		spoil(&round)
		if err := store.Write(root, round, nil); !msg.Is(err, msg.StoreUnreadableID) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := fs.Stat(root.FS(), round.Dir); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s left a folder: %v", name, err)
		}
	}
}

// decide adds a round's decisions to it once more, as triage would.
func decide(root *disk.Root, round record.Round) error {
	stored, err := store.Load([]fs.FS{root.FS()}, round.Dir)
	if err != nil {
		return err
	}
	for _, decision := range round.Decisions {
		err = errors.Join(err, stored.Decide(decision))
	}
	return errors.Join(err, stored.WriteTo(root))
}
