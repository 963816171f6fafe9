package backend

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"

	"parecer/internal/sys/disk"
)

// adapter is the code that one AI tool needs, beyond what its tool.toml can describe. Any member may be nil.
type adapter struct {
	decode   func(t *transcript, line []byte) error // reads one line of stdout; without it, stdout is the reply
	encode   func(prompt string) string             // wraps the prompt for stdin
	settings func() userSettings
	usage    func(dir string) (input, output int) // reads the token counts that the tool leaves in its folder
	forbid   func(folders []string) []string      // gives the arguments that keep a tool with a shell from reading these folders
}

// userSettings is what a tool's own configuration means for a review.
type userSettings struct {
	model  string
	args   []string
	ownKey bool // it uses a key in place of the login that the tool can check

	providerHidden bool // the user may have chosen a provider that we cannot pass on
}

func adapterOf(format string) (adapter, error) {
	switch format {
	case "text":
		return adapter{}, nil
	case "claude":
		return adapter{decode: events(claudeEvent.apply)}, nil
	case "opencode":
		return adapter{decode: events(opencodeEvent.apply), settings: opencodeSettings}, nil
	case "codex":
		return adapter{decode: events(codexEvent.apply), settings: codexSettings, forbid: codexForbid}, nil
	case "copilot":
		return adapter{decode: events(copilotEvent.apply), settings: copilotSettings, usage: copilotUsage}, nil
	case "agy":
		return adapter{decode: events(agyEvent.apply), encode: agyMessage}, nil
	}
	return adapter{}, fmt.Errorf("unknown output format %q", format)
}

// events makes a decoder for a tool that prints one JSON event a line. One struct serves all of its event types,
// so a member that has another shape in some other type of event is no error.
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

// userFile is the text of a tool's configuration file, or nothing.
func userFile(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	text, _ := disk.ReadText(os.DirFS(filepath.Dir(path)), filepath.Base(path))
	return text
}

// readJSON decodes JSON that may have comments and trailing commas.
func readJSON[T any](data []byte, into *T) error {
	standard, err := hujson.Standardize(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}
