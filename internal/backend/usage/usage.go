// Package usage keeps a list of the requests that parecer has sent from this machine, with their tokens and cost.
//
// A free plan's day is shared by all of a person's projects, so the list is in the user's cache folder, and not in a
// repository. It has a file of JSON lines for each day, and holds no prompt and no reply.
package usage

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"
)

// Spent is what some requests took.
type Spent struct {
	Requests     int      `json:"requests"`
	InputTokens  int      `json:"input_tokens"`
	OutputTokens int      `json:"output_tokens"`
	Cost         *float64 `json:"cost,omitempty"` // in US dollars; nil where the back end reported none
}

// Add adds more to s.
func (s *Spent) Add(more Spent) {
	s.Requests += more.Requests
	s.InputTokens += more.InputTokens
	s.OutputTokens += more.OutputTokens
	switch {
	case s.Cost == nil:
		s.Cost = more.Cost
	case more.Cost != nil:
		s.Cost = new(*s.Cost + *more.Cost)
	}
}

// Entry is one try at asking a back end.
type Entry struct {
	Time    time.Time `json:"time"`
	Project string    `json:"project"` // the work tree's folder
	Backend string    `json:"backend"`
	Host    string    `json:"host,omitempty"`
	Model   string    `json:"model,omitempty"`
	Spent
}

func folder() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "parecer", "requests"), err
}

func fileName(day time.Time) string { return day.UTC().Format(time.DateOnly) + ".jsonl" }

// Append adds an entry. It is one short write to the end of a file, so processes need no lock.
func Append(e Entry) error {
	dir, err := folder()
	if err != nil {
		return err
	}
	line, err := json.Marshal(e)
	if err := errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(dir, fileName(e.Time)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// Since gives the entries from a moment on. The list only informs, so what cannot be read is left out.
func Since(moment time.Time) []Entry {
	dir, err := folder()
	if err != nil {
		return nil
	}
	var entries []Entry
	days, _ := os.ReadDir(dir)
	for _, day := range days {
		if day.Name() < fileName(moment) {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(dir, day.Name()))
		for line := range bytes.Lines(data) {
			var e Entry
			if json.Unmarshal(line, &e) == nil && !e.Time.Before(moment) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}
