// Package journal keeps this machine's log of reviews: one JSON line each, in the git directory.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"parecer/internal/disk"
	"parecer/internal/record"
)

// Entry is one review, whether or not it gave a verdict.
type Entry struct {
	Time      time.Time        `json:"time"`
	Branch    string           `json:"branch"`
	Subject   record.Subject   `json:"subject"`
	Round     int              `json:"round"`
	Result    string           `json:"result"` // as in "review --json"
	Seconds   float64          `json:"seconds"`
	Dir       string           `json:"dir,omitempty"` // the stored round's folder
	Reviewers []Reviewer       `json:"reviewers,omitempty"`
	Failures  []record.Failure `json:"failures,omitempty"`
}

// Reviewer is one reply's tally.
type Reviewer struct {
	Role       string `json:"role"`
	Backend    string `json:"backend"`
	Findings   int    `json:"findings"`
	Ungrounded int    `json:"ungrounded"`
}

// Path is where the log lies.
func Path(commonGitDir string) string { return filepath.Join(commonGitDir, "parecer", "log.jsonl") }

// Append adds an entry, also that of an interrupted review.
func Append(commonGitDir string, e Entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	path := Path(commonGitDir)
	// Linked work trees share the log, and not every file system appends atomically.
	unlock, err := disk.Lock(context.Background(), path+".lock", func() {})
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	if endsMidLine(file) {
		line = append([]byte("\n"), line...)
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// endsMidLine notices a write that a full disk cut short.
func endsMidLine(file *os.File) bool {
	info, err := file.Stat()
	if err != nil {
		return false
	}
	if info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = file.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}

// Read gives the entries, oldest first, and counts the lines that are not entries.
func Read(commonGitDir string) (entries []Entry, damaged int, err error) {
	content, err := os.ReadFile(Path(commonGitDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	for line := range bytes.Lines(content) {
		var e Entry
		err := json.Unmarshal(line, &e)
		if err == nil && e.Result != "" {
			entries = append(entries, e)
		} else if len(bytes.TrimSpace(line)) > 0 {
			damaged++
		}
	}
	return entries, damaged, nil
}
