package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
)

// This file keeps this machine's log of reviews: one JSON line each, in the git directory.

// LogEntry is one review, whether or not it gave a verdict.
type LogEntry struct {
	Time      time.Time        `json:"time"`
	Branch    string           `json:"branch"`
	Subject   record.Subject   `json:"subject"`
	Round     int              `json:"round"`
	Result    string           `json:"result"` // as in "review --json"
	Seconds   float64          `json:"seconds"`
	Dir       string           `json:"dir,omitempty"` // the stored round's folder
	Reviewers []LogReviewer    `json:"reviewers,omitempty"`
	Failures  []record.Failure `json:"failures,omitempty"`
}

// LogReviewer is one reply's tally.
type LogReviewer struct {
	Role       string `json:"role"`
	Backend    string `json:"backend"`
	Findings   int    `json:"findings"`
	Ungrounded int    `json:"ungrounded"`
}

// LogPath is where the log lies.
func LogPath(commonGitDir string) string { return filepath.Join(commonGitDir, "parecer", "log.jsonl") }

// AppendLog adds an entry, also that of an interrupted review.
func AppendLog(commonGitDir string, e LogEntry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	path := LogPath(commonGitDir)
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

// ReadLog gives the entries, oldest first, and counts the lines that are not entries.
func ReadLog(commonGitDir string) (entries []LogEntry, damaged int, err error) {
	content, err := os.ReadFile(LogPath(commonGitDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	for line := range bytes.Lines(content) {
		var e LogEntry
		err := json.Unmarshal(line, &e)
		if err == nil && e.Result != "" {
			entries = append(entries, e)
		} else if len(bytes.TrimSpace(line)) > 0 {
			damaged++
		}
	}
	return entries, damaged, nil
}
