// Package store reads and appends the rounds in specs/<issue>-<slug>/reviews/.
package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/format1"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/text/safe"
)

// The files of a round besides its replies.
const (
	RoundFile     = "round.toml"
	VerdictFile   = "verdict.md"
	DecisionsFile = "decisions.toml"
)

// Name is what a round's path says about it, before any file is read.
type Name struct {
	Dir     string // specs/<folder>/reviews/<subject>-r<number>-<short>
	Folder  string // specs/<folder>
	Subject record.Subject
	Number  int
	Short   string
}

// ParseName reads a round's folder path.
func ParseName(dir string) (Name, bool) {
	parts := strings.Split(dir, "/")
	if len(parts) != 4 || parts[0] != gate.Specs || parts[2] != gate.Reviews {
		return Name{}, false
	}
	words := strings.Split(parts[3], "-")
	last := len(words) - 1
	if last < 2 || len(words[last]) != 6 || !strings.HasPrefix(words[last-1], "r") {
		return Name{}, false
	}
	number, err := strconv.Atoi(words[last-1][1:])
	name := Name{dir, path.Join(parts[:2]...), record.Subject(strings.Join(words[:last-1], "-")), number, words[last]}
	kinds := []record.Kind{record.Change, record.Task, record.Final, record.Plan, record.Tests}
	return name, err == nil && slices.Contains(kinds, name.Subject.Kind())
}

// Owner gives the round that a file is part of.
func Owner(file string) (Name, bool) {
	name, ok := ParseName(path.Dir(file))
	return name, ok && gate.InSpecFolder(file)
}

// Folders lists the folders of specs/, as paths.
func Folders(fsys fs.FS) ([]string, error) { return subfolders(fsys, gate.Specs) }

// List names the rounds of one spec folder.
func List(fsys fs.FS, folder string) ([]Name, error) {
	dirs, err := subfolders(fsys, path.Join(folder, gate.Reviews))
	return ParseNames(dirs), err
}

// ParseNames picks the rounds from some folders.
func ParseNames(dirs []string) []Name {
	var names []Name
	for _, dir := range dirs {
		if name, ok := ParseName(dir); ok {
			names = append(names, name)
		}
	}
	return names
}

func subfolders(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, path.Join(dir, entry.Name()))
		}
	}
	return dirs, err
}

// Files lists a round's files, as paths.
func Files(fsys fs.FS, dir string) ([]string, error) {
	entries, err := fs.ReadDir(fsys, dir)
	var files []string
	for _, entry := range entries {
		if file := path.Join(dir, entry.Name()); !entry.IsDir() && gate.InSpecFolder(file) {
			files = append(files, file)
		}
	}
	return files, err
}

// Read reads a round, and refuses one whose files disagree with its round.toml.
// An older format is turned into today's value, so that no other package has to know about formats.
// The error is fs.ErrNotExist when there is no round.toml.
func Read(fsys fs.FS, dir string) (record.Round, error) {
	file := path.Join(dir, RoundFile)
	data, err := disk.Read(fsys, file)
	if err != nil {
		return record.Round{Dir: dir}, err
	}
	round, err := decodeRound(dir, data)
	if err != nil {
		return round, err
	}
	files, err := Files(fsys, dir)
	if err != nil {
		return round, err
	}
	if err := readReplies(fsys, &round, files); err != nil {
		return round, err
	}
	if isFormat1(round) {
		format1.Upgrade(&round)
	}
	if file := path.Join(dir, DecisionsFile); slices.Contains(files, file) {
		round.Decisions, err = readDecisions(fsys, file)
	}
	return round, err
}

// FoundNothing reports whether a round has no finding, by the first place that has it. It neither
// reads nor checks the replies, so it is much quicker than Read. On any doubt it is false.
func FoundNothing(places []fs.FS, dir string) bool {
	for _, place := range places {
		var round struct {
			Format   int
			Findings []struct{}
		}
		if data, err := disk.Read(place, path.Join(dir, RoundFile)); err == nil {
			return toml.Unmarshal(data, &round) == nil && round.Format == record.Format && len(round.Findings) == 0
		}
	}
	return false
}

// decodeRound reads the round.toml of the round in dir.
func decodeRound(dir string, data []byte) (record.Round, error) {
	round, file := record.Round{Dir: dir}, path.Join(dir, RoundFile)
	text, err := storedText(file, data)
	if err != nil {
		return round, err
	}
	// A long branch has many rounds, and this decoder is several times faster than the one for our settings.
	err = toml.Unmarshal([]byte(text), &round)
	if round.Format > record.Format {
		return round, msg.Usage(msg.StoreNewer(file))
	}
	validIDs := isObjectID(round.Base) && (round.Head == "" || isObjectID(round.Head))
	if err != nil || round.Name() != path.Base(dir) || !validIDs || !keepsFindings(round) {
		return round, Altered(file)
	}
	return round, nil
}

// storedText is the text of a record's TOML file. Earlier releases stored names
// in whatever encoding they came in, so bytes that are not UTF-8 are no error.
func storedText(file string, data []byte) (string, error) {
	text, err := disk.UserText(file, data)
	if msg.Is(err, msg.DiskEncodingID) {
		return disk.UserText(file, []byte(safe.UTF8(string(data))))
	}
	return text, err
}

// readReplies also refuses a reply that round.toml does not list: its entry was cut out.
func readReplies(fsys fs.FS, round *record.Round, files []string) error {
	known := []string{RoundFile, VerdictFile, DecisionsFile}
	read := func(name, digest string) (string, error) {
		known = append(known, name)
		file := path.Join(round.Dir, name)
		if !slices.Contains(files, file) {
			return "", Altered(file)
		}
		data, err := disk.Read(fsys, file)
		if err != nil {
			return "", err
		}
		if !isStoredReply(fsys, file, data, digest) {
			return "", Altered(file)
		}
		return plainLines(string(data)), nil
	}
	for _, reply := range round.AllReplies() {
		var err error
		reply.Text, err = read(reply.File, reply.Digest)
		if err != nil {
			return err
		}
		if reply.Original == nil {
			continue
		}
		reply.Original.Text, err = read(reply.Original.File, reply.Original.Digest)
		if err != nil {
			return err
		}
	}
	for _, file := range files {
		if !slices.Contains(known, path.Base(file)) {
			return Altered(file)
		}
	}
	return nil
}

// isStoredReply reports whether a reply's file is the text of a digest, but for the white space at the ends of its lines.
func isStoredReply(place fs.FS, file string, data []byte, digest string) bool {
	// Earlier releases stored a reply untidied, most often with no line end after its last line.
	neat := tidy(string(data))
	if slices.Contains([]string{Digest(data), Digest([]byte(neat)), Digest([]byte(strings.TrimSuffix(neat, "\n")))}, digest) {
		return true
	}
	// Where such a reply had more white space and has lost it since, only the history has the text of the digest.
	history, inGit := place.(git.Versioned)
	return inGit && slices.ContainsFunc(history.VersionsOf(file), func(stored []byte) bool {
		return Digest(stored) == digest && Keeps(file, stored, data)
	})
}

func isObjectID(id string) bool {
	_, err := hex.DecodeString(id)
	return err == nil && len(id) >= 40
}

// Altered is the refusal of a record that is not as it was stored.
func Altered(file string) *msg.Error {
	return msg.Blocked(msg.StoreAltered(file))
}

// IsAltered reports whether err is that refusal.
func IsAltered(err error) bool { return msg.Is(err, msg.StoreAlteredID) }

// Digest identifies a record's file. git may convert line ends, so they do not count.
func Digest(data []byte) string {
	sum := sha256.Sum256([]byte(plainLines(string(data))))
	return hex.EncodeToString(sum[:])
}

func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "\r")
	}
	return strings.Join(lines, "\n")
}

// tidy drops the white space at the ends of a text's lines, and ends it with one line end. That is what
// editors and pre-commit's fixers do to a file, so it is how records are written, and it is never an edit.
func tidy(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, whiteSpace)) {
		b.WriteString(strings.TrimRight(line, whiteSpace) + "\n")
	}
	return b.String()
}

const whiteSpace = " \t\r\n\v\f"

// Sort puts the rounds of one folder oldest first.
func Sort(rounds []record.Round) {
	slices.SortFunc(rounds, func(a, b record.Round) int {
		return cmp.Or(a.Sequence-b.Sequence, a.Created.Compare(b.Created), strings.Compare(a.Dir, b.Dir))
	})
}

// Has reports whether a place has a file or a folder. One that cannot be read counts as absent.
func Has(place fs.FS, name string) bool {
	_, err := fs.Lstat(place, name) // a commit's Stat would read the file
	return err == nil
}
