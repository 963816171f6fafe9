package render

import (
	"cmp"

	"parecer/internal/record/verdict"
	"parecer/internal/text/msg"
)

// BackgroundState is how far a background review has come.
type BackgroundState string

// The states.
const (
	BackgroundRunning BackgroundState = "running"
	BackgroundReady   BackgroundState = "ready"
	BackgroundFailed  BackgroundState = "failed"
	BackgroundPaused  BackgroundState = "paused" // it was not started, because too many before it blocked
)

// Background is the background review of a commit. The zero value is none.
type Background struct {
	State    BackgroundState
	Findings []verdict.Merged // once it is ready
	Failure  string           // why it failed; empty if its process was killed
}

// backgroundJSON is the part of "status --json" that is about it.
type backgroundJSON struct {
	State    BackgroundState `json:"background,omitempty"`
	Paused   bool            `json:"background_paused,omitempty"`
	Findings []FindingJSON   `json:"background_findings"`
}

func (b Background) json() backgroundJSON {
	if b.State == BackgroundPaused {
		return backgroundJSON{Paused: true, Findings: FindingsJSON(nil)}
	}
	return backgroundJSON{State: b.State, Findings: FindingsJSON(b.Findings)}
}

func (b Background) line(p phrases) string {
	switch b.State {
	case BackgroundRunning:
		return p.say(msg.BackgroundRunning())
	case BackgroundReady:
		return p.say(msg.BackgroundReady())
	case BackgroundPaused:
		return p.say(msg.BackgroundPaused())
	}
	return p.say(msg.BackgroundFailed(cmp.Or(oneLine(b.Failure), p.say(msg.BackgroundKilled()))))
}
