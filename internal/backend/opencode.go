package backend

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// opencodeEvent is a line of `opencode run --format json`, version 1 or 2.
type opencodeEvent struct {
	Type string
	Part struct {
		Text, Reason string
		Cost         float64 // 0 for a model whose price it does not know
		Tokens       struct {
			Input, Output, Reasoning int
			Cache                    struct{ Read, Write int }
		}
	}
	Error struct {
		Name string // version 1
		Data struct {
			Message, ResponseBody string
			StatusCode            int
		}
		Type, Message string // version 2
		Status        int
		Response      struct{ Body string }
	}
}

func (e opencodeEvent) apply(t *transcript) {
	switch e.Type {
	case "text":
		t.addText(e.Part.Text)
	case "step_finish":
		tokens := e.Part.Tokens
		t.reply.InputTokens += tokens.Input + tokens.Cache.Read + tokens.Cache.Write
		t.reply.OutputTokens += tokens.Output + tokens.Reasoning
		if e.Part.Cost > 0 {
			t.cost = new(*cmp.Or(t.cost, new(0.0)) + e.Part.Cost)
		}
		t.ended = e.Part.Reason == "stop"
		if e.Part.Reason == "tool-calls" {
			t.dropText()
		}
	case "error":
		f := e.Error
		t.fatal = cmp.Or(t.fatal, errorText(cmp.Or(f.Status, f.Data.StatusCode),
			f.Name, f.Type, f.Message, f.Data.Message, f.Response.Body, f.Data.ResponseBody))
	}
}

// opencodeSettings reads the model from the user's own configuration, the last
// source winning. A project's opencode.json is under review, so it has no say.
func opencodeSettings() userSettings {
	home, _ := os.UserHomeDir()
	global := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	files := []string{
		filepath.Join(global, "config.json"), filepath.Join(global, "opencode.json"), filepath.Join(global, "opencode.jsonc"),
		os.Getenv("OPENCODE_CONFIG"),
	}
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
	}
	var config struct{ Model string }
	for _, file := range files {
		_ = readJSON([]byte(userFile(file)), &config) // OpenCode itself reports a broken one
	}
	_ = readJSON([]byte(os.Getenv("OPENCODE_CONFIG_CONTENT")), &config)
	if name, ok := strings.CutPrefix(config.Model, "{env:"); ok {
		return userSettings{model: os.Getenv(strings.TrimSuffix(name, "}"))}
	}
	return userSettings{model: config.Model}
}
