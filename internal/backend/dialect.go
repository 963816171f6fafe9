package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"parecer/internal/aitool"
)

// dialect is the part of a tool that data cannot describe. Any member may be nil.
type dialect struct {
	decode   func(t *transcript, line []byte) error // nil: stdout is the reply
	encode   func(prompt string) string             // nil: stdin is the prompt
	settings func() userSettings
	usage    func(dir string) (input, output int) // tokens that it leaves in its folder, and not in its events
	forbid   func(folders []string) []string      // the arguments that keep a tool with a shell from reading these folders
	trust    func(ctx context.Context, t aitool.Tool, root string) Trust
}

// userSettings is what a tool's own configuration means for a review.
type userSettings struct {
	model  string
	args   []string
	ownKey bool // it uses a key in place of the login that the tool can check

	providerHidden bool // the user may have chosen a provider that we cannot pass on
}

func dialectOf(format string) (dialect, error) {
	switch format {
	case "text":
		return dialect{}, nil
	case "claude":
		return dialect{decode: events(claudeEvent.apply)}, nil
	case "opencode":
		return dialect{decode: events(opencodeEvent.apply), settings: opencodeSettings}, nil
	case "codex":
		return dialect{decode: events(codexEvent.apply), settings: codexSettings, forbid: codexForbid, trust: codexTrust}, nil
	case "copilot":
		return dialect{decode: events(copilotEvent.apply), settings: copilotSettings, usage: copilotUsage}, nil
	case "agy":
		return dialect{decode: events(agyEvent.apply), encode: agyMessage}, nil
	}
	return dialect{}, fmt.Errorf("unknown output format %q", format)
}

// events decodes lines of JSON. One struct serves all of a tool's event types,
// so a member of another shape in some other type is no error.
func events[E any](apply func(E, *transcript)) func(*transcript, []byte) error {
	return func(t *transcript, line []byte) error {
		var event E
		err := json.Unmarshal(line, &event)
		if _, mismatch := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mismatch {
			return err
		}
		apply(event, t)
		return nil
	}
}
