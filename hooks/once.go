package hooks

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Git runs a config hook and then the hook file, even if the first failed. Where
// that file is ours, the config hook does nothing. Where it is husky's or
// lefthook's, it may or may not lead to the gate, so the config hook runs the
// gate and leaves a note of the outcome.
//
// A note is read once, and only for the same git, branch, parent and tree, or
// the same git, remote and refs. One that nobody read is removed by that git's
// next config hook, before any file runs.
const (
	notePassed  = " passed"
	noteRefused = " refused"
)

func (d *dispatch) noteName() string { return d.Name + ".outcome" }

// runFirst runs the gate for the config hook.
func (d *dispatch) runFirst(ctx context.Context, gate func(context.Context, Call) error) error {
	state, err := disk.Create(d.repo.StateDir())
	if err != nil {
		return err
	}
	defer state.Close()
	if err := state.Remove(d.noteName()); err != nil {
		return err
	}
	outcome, refusal := notePassed, gate(ctx, d.Call)
	if refusal != nil {
		outcome = noteRefused
	}
	d.noteStaged(ctx) // the jobs of husky or lefthook come next
	// The gate may have staged records, so the digest is taken after it. If no note can be written, the gate just runs twice.
	if subject, err := d.subject(ctx); err == nil {
		_ = state.Write(d.noteName(), []byte(subject+outcome), 0o666)
	}
	return refusal
}

// runOnce runs the gate, unless the config hook has just run it on the same thing.
func (d *dispatch) runOnce(ctx context.Context, gate func(context.Context, Call) error) error {
	file := filepath.Join(d.repo.StateDir(), d.noteName())
	note, err := os.ReadFile(file)
	if err != nil {
		return gate(ctx, d.Call)
	}
	// A note that cannot be removed could be read twice.
	if err := os.Remove(file); err != nil {
		return gate(ctx, d.Call)
	}
	configHookSkipped := d.route == ViaFile && filepath.Base(d.file) == d.Name
	if configHookSkipped {
		return gate(ctx, d.Call)
	}
	subject, err := d.subject(ctx)
	switch {
	case err == nil && string(note) == subject+notePassed:
		return nil
	case err == nil && string(note) == subject+noteRefused:
		return msg.Blocked(msg.HooksRefusedAbove(d.Name))
	}
	return gate(ctx, d.Call)
}

// subject is a digest of what the gate judges in this call.
func (d *dispatch) subject(ctx context.Context) (digest string, err error) {
	var judged string
	if d.Name == PreCommit {
		judged, err = d.repo.PendingCommit(ctx)
	} else if len(d.Args) > 0 {
		judged = d.Args[0] + "\n" + string(d.Stdin)
	}
	parts := []string{os.Getenv("GIT_EXEC_PATH"), os.Getenv("GIT_CONFIG_PARAMETERS"), os.Getenv("GIT_AUTHOR_DATE"), judged}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts))), err
}
