package scaffold

import (
	"errors"
	"slices"

	"parecer/internal/aitool/mcp"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
)

// Warnings gives all that the user should be told of the job.
func (j *Job) Warnings() []msg.Message { return append(j.MinorWarnings(), j.OpenLocks()...) }

// MinorWarnings says what the job leaves as it is, and what would keep a tool from seeing the rules.
// None of them lets a read-only role write.
func (j *Job) MinorWarnings() []msg.Message {
	messages := slices.Clone(j.warnings)
	for _, step := range j.owned {
		if m, ok := j.whyKept(step); ok && !j.lacksLock(step) {
			messages = append(messages, m)
		}
	}
	if j.source == nil {
		return messages
	}
	return slices.Concat(messages, j.unseenRules(), j.lostApprovals(), j.ignored())
}

// whyKept gives the warning for an owned file that the job cannot bring up to date.
func (j *Job) whyKept(step reconcile.Step) (msg.Message, bool) {
	_, isShell := j.after.Shells[step.Path]
	_, wanted := j.shells.wanted[step.Path]
	from := j.source.Path()
	if doc, ok := j.shells.from[step.Path]; ok {
		from = doc.Path
	}
	switch {
	case step.Action == reconcile.Unreadable && errors.Is(step.Cause, marked.ErrEncoding):
		return msg.SyncEncoding(step.Path), true
	case step.Action == reconcile.Unreadable && errors.Is(step.Cause, marked.ErrMarkers):
		return msg.SyncMarkers(step.Path), true
	case step.Action == reconcile.Unreadable && from == mcp.Path:
		return msg.ServersLeftAlone(step.Cause.Error(), step.Path), true
	case step.Action == reconcile.Unreadable:
		return msg.SyncBadJson(step.Cause.Error(), step.Path), true
	case step.Action != reconcile.Edited && step.Action != reconcile.Foreign:
		return msg.Message{}, false
	case j.source == nil || (!isShell && !wanted):
		return msg.SyncLeft(step.Path), true
	case step.Action == reconcile.Foreign:
		return msg.SyncForeign(step.Path), true
	case !wanted:
		return msg.SyncEditedUnwanted(step.Path), true
	}
	return msg.SyncEdited(step.Path, from), true
}

// InTheWay lists the user's files that stand where a shell belongs, and the
// read-only roles whose own header gives them a terminal. Force replaces both.
func (j *Job) InTheWay() []string {
	var paths []string
	for _, step := range j.owned {
		if _, isShell := j.shells.wanted[step.Path]; isShell && (step.Action == reconcile.Foreign || step.Action == reconcile.Edited) {
			paths = append(paths, step.Path)
		}
	}
	for _, open := range j.openHeaders() {
		paths = append(paths, open.role.Path)
	}
	return paths
}

// lostApprovals names each hook that this job changes, in a tool that then silently stops running it.
func (j *Job) lostApprovals() []msg.Message {
	var messages []msg.Message
	for _, t := range j.tools() {
		changed := func(step reconcile.Step) bool { return step.Path == t.Lock.Approved && step.Action == reconcile.Update }
		if slices.ContainsFunc(j.owned, changed) {
			messages = append(messages, msg.ToolsApproveAgain(t.Lock.Approved, t.Name))
		}
	}
	return messages
}
