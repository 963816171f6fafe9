package scaffold

import (
	"errors"
	"slices"
	"strings"

	"parecer/internal/agents"
	"parecer/internal/msg"
	"parecer/internal/reconcile"
)

// The sizes beyond which a tool cuts rules short, in bytes.
const (
	codexRulesLimit      = 32768
	antigravityRuleLimit = 24000
)

// Warnings says what the job leaves as it is, and what would keep a tool from
// seeing the rules. It includes OpenLocks.
func (j *Job) Warnings() []msg.Message {
	messages := slices.Clone(j.warnings)
	for _, step := range j.owned {
		if m, ok := j.whyKept(step); ok && !j.lacksLock(step) {
			messages = append(messages, m)
		}
	}
	if j.source == nil {
		return messages
	}
	return slices.Concat(messages, j.unseenRules(), j.ignored(), j.OpenLocks())
}

func (j *Job) whyKept(step reconcile.Step) (msg.Message, bool) {
	_, isShell := j.after.Shells[step.Path]
	_, wanted := j.shells.wanted[step.Path]
	from := j.source.Path()
	if doc, ok := j.shells.from[step.Path]; ok {
		from = doc.Path
	}
	switch {
	case step.Action == reconcile.Unreadable && errors.Is(step.Cause, reconcile.ErrEncoding):
		return msg.SyncEncoding(step.Path), true
	case step.Action == reconcile.Unreadable && errors.Is(step.Cause, reconcile.ErrMarkers):
		return msg.SyncMarkers(step.Path), true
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
	for _, role := range j.openHeaders() {
		paths = append(paths, role.Path)
	}
	return paths
}

func (j *Job) unseenRules() []msg.Message {
	var messages []msg.Message
	size := len(j.shells.wanted["AGENTS.md"].Content) + len(j.tree.ownText("AGENTS.md"))
	if slices.Contains(j.tools, "codex") && size > codexRulesLimit {
		messages = append(messages, msg.SyncTooLong("AGENTS.md", "Codex", codexRulesLimit))
	}
	if !slices.Contains(j.tools, antigravity) {
		return messages
	}
	for _, rule := range j.source.Rules {
		switch {
		case rule.header.Trigger != "always_on" && rule.When == "", strings.Contains(rule.Path[len(agents.RulesDir)+1:], "/"):
			messages = append(messages, msg.SyncRuleDropped(rule.Path))
		case len(rule.Body) > antigravityRuleLimit:
			messages = append(messages, msg.SyncTooLong(rule.Path, "Antigravity", antigravityRuleLimit))
		}
	}
	return messages
}
