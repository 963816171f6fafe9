// Package followup lets a hook leave work for the moment when git moves a ref, later in the same command.
//
// For example, git has already chosen what to send when pre-push commits a review's record. So
// pre-push leaves a note for the remote-tracking ref. When the push moves that ref, git runs the
// reference-transaction hook, which finds the note and sends the record.
//
// Git runs the reference-transaction hook on every ref update, several times. So that
// fetch and rebase do not pay for it, that hook is removed again when no note is waiting.
package followup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Hook is the git hook that calls parecer with a ref that has a note, and its new value.
const Hook = "reference-transaction"

const (
	// notesDir, in the common git directory, has each note under the name of its ref.
	notesDir = "parecer/follow-up"
	// lockFile, beside it, keeps one work tree from removing the hook that another has just put in place.
	lockFile = "parecer/follow-up.lock"
	// maxAge ends a note whose command never moved the ref, as with a dry run or a push that the server refused.
	maxAge = time.Hour
	// quietTime is how long the other work trees must have been left alone before the hook is removed. Git first looks
	// for a hook and then starts it, and gives up its command if the hook has gone in between.
	quietTime = time.Minute

	mark = "# Left by parecer for one push or commit, and removed after it."
	// The script always succeeds, since a failure would stop git's update.
	script = "#!/bin/sh\n" + mark + `
[ "$1" = committed ] || exit 0
while read -r old new ref; do
	[ ! -f %s/"$ref" ] || %s hook ` + Hook + ` "$ref" "$new" </dev/null
done
exit 0
`
)

// Note is the work that waits for a ref.
type Note struct {
	Push   *Push   `json:",omitempty"`
	Commit *Commit `json:",omitempty"`
	// Background asks for a review in the background, once the commit is made.
	Background bool `json:",omitempty"`
}

// Commit is what a commit held before its formatters ran.
type Commit struct {
	Staged   git.ID
	Unstaged []string // the files in which a person's edits lay within a job's reach
	Date     string   // the author's, which tells this commit from a later try
}

// Push is a commit of records, to be sent once the commit under it has arrived.
type Push struct {
	Remote, Ref     string
	Pushed, Records git.ID
	Local           string // the ref that the records were committed on
	Fetched         bool   // a fetch has moved the tracking ref to Pushed, perhaps while the push was under way
}

// Obstacle says why the hook cannot be put in place; nil where it can.
func Obstacle(repo *git.Repo) error {
	if !isPrivate(repo) {
		return msg.Blocked(msg.PushSharedHooks(repo.HooksDir))
	}
	if _, err := os.Lstat(hookFile(repo)); err == nil && !hookIsOurs(repo) {
		return msg.Blocked(msg.PushOwnHook(hookFile(repo)))
	}
	return nil
}

// isPrivate reports whether the hooks folder belongs to this clone alone, and is never committed.
func isPrivate(repo *git.Repo) bool {
	if info, err := os.Lstat(repo.HooksDir); err == nil && !info.IsDir() {
		return false // a link may lead anywhere
	}
	name, err := filepath.Rel(repo.CommonDir, repo.HooksDir)
	inGitDir := err == nil && filepath.IsLocal(name)
	// Husky generates this folder in each work tree, and has git ignore all of it.
	return inGitDir || repo.HooksDir == filepath.Join(repo.Root, ".husky", "_")
}

func hookFile(repo *git.Repo) string { return filepath.Join(repo.HooksDir, Hook) }

func hookIsOurs(repo *git.Repo) bool {
	text, _ := os.ReadFile(hookFile(repo))
	return strings.Contains(string(text), mark)
}

func notePath(repo *git.Repo, ref string) string {
	return filepath.Join(repo.CommonDir, filepath.FromSlash(path.Join(notesDir, ref)))
}

// Leave puts a note for a ref, in place of any earlier one, and then the hook. Ask Obstacle first.
func Leave(repo *git.Repo, ref string, note Note) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	unlock, err := lock(repo)
	if err != nil {
		return err
	}
	defer unlock()
	if err := disk.WriteIn(repo.CommonDir, path.Join(notesDir, ref), data, 0o666); err != nil {
		return err
	}
	return disk.WriteIn(repo.HooksDir, Hook, fmt.Appendf(nil, script, quote(notePath(repo, "")), quote(binary)), 0o755)
}

// lock is held for a few writes only, so its wait needs no message and no way to be cancelled.
func lock(repo *git.Repo) (unlock func(), err error) {
	return disk.Lock(context.Background(), filepath.Join(repo.CommonDir, filepath.FromSlash(lockFile)), func() {})
}

// quote makes one word of a path, for sh.
func quote(file string) string {
	return "'" + strings.ReplaceAll(filepath.ToSlash(file), "'", `'\''`) + "'"
}

// Read gives a ref's note, and leaves it in place.
func Read(repo *git.Repo, ref string) (note Note, found bool) {
	info, err := os.Stat(notePath(repo, ref))
	if err != nil || !filepath.IsLocal(ref) || time.Since(info.ModTime()) > maxAge {
		return Note{}, false
	}
	data, _ := os.ReadFile(notePath(repo, ref))
	err = json.Unmarshal(data, &note)
	return note, err == nil
}

// Take gives a ref's note, to one caller only. The note is gone before its work starts, so that work cannot start itself again.
func Take(repo *git.Repo, ref string) (note Note, found bool) {
	defer Tidy(repo)
	note, found = Read(repo, ref)
	return note, found && os.Remove(notePath(repo, ref)) == nil
}

// Tidy removes the notes that are too old, and the hook once none is left and no other work tree is in use.
// What it leaves does no harm, and the next commit or push tries again.
func Tidy(repo *git.Repo) {
	// Every commit and push comes here, and nearly always there is nothing to do.
	if _, err := os.Lstat(notePath(repo, "")); err != nil && !hookIsOurs(repo) {
		return
	}
	unlock, err := lock(repo)
	if err != nil {
		return
	}
	defer unlock()
	waiting := false
	_ = filepath.Walk(notePath(repo, ""), func(file string, info fs.FileInfo, _ error) error {
		switch {
		case info == nil, info.IsDir(): // There is no info where another process has just taken this note.
		case time.Since(info.ModTime()) > maxAge:
			_ = os.Remove(file)
		default:
			waiting = true
		}
		return nil
	})
	if !waiting && !repo.IsBusyElsewhere(quietTime) {
		_ = Clear(repo)
	}
}

// Clear removes every note, and the hook.
func Clear(repo *git.Repo) error {
	var hookErr error
	if hookIsOurs(repo) {
		hookErr = os.Remove(hookFile(repo))
	}
	return errors.Join(hookErr, os.RemoveAll(notePath(repo, "")))
}
