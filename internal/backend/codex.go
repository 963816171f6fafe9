package backend

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// codexEvent is a line of `codex exec --json`.
type codexEvent struct {
	Type, Message string
	Item          struct{ Type, Text string }
	Error         struct{ Message string }
	Usage         struct {
		Input  int `json:"input_tokens"`
		Output int `json:"output_tokens"`
	}
}

func (e codexEvent) apply(t *transcript) {
	switch {
	case e.Type == "item.completed" && e.Item.Type == "agent_message":
		t.dropText() // each message is whole, and only the last is the reply
		t.addText(e.Item.Text)
	case e.Type == "item.completed" && e.Item.Type == "command_execution":
		t.dropText()
	case e.Type == "error" && strings.HasPrefix(e.Message, "Reconnecting"):
		t.noteRetry(e.Message)
	case e.Type == "turn.failed":
		t.fatal = cmp.Or(e.Error.Message, e.Type)
	case e.Type == "turn.completed":
		t.ended, t.reply.InputTokens, t.reply.OutputTokens = true, e.Usage.Input, e.Usage.Output
	}
}

// codexConfig is the part of the user's config.toml that concerns us.
type codexConfig struct {
	Model    string
	Provider string                    `toml:"model_provider"`
	Servers  map[string]toml.Primitive `toml:"mcp_servers"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash    string `toml:"trusted_hash"`
			Enabled *bool
		}
	}
}

func readCodexConfig() (config codexConfig) {
	home, _ := os.UserHomeDir()
	file := filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
	_, _ = toml.Decode(userFile(file), &config) // Codex itself refuses a broken one
	return config
}

// codexSettings keeps the user's configuration, since without it a custom
// provider's code would go to OpenAI, and turns off its MCP servers, which run
// outside the read-only sandbox.
func codexSettings() userSettings {
	config := readCodexConfig()
	settings := userSettings{
		model:  config.Model,
		ownKey: os.Getenv("CODEX_API_KEY") != "" || config.Provider != "" && config.Provider != "openai",
	}
	var off []string
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		off = append(off, strconv.Quote(name)+"={enabled=false}")
	}
	if off != nil {
		settings.args = []string{"-c", "mcp_servers={" + strings.Join(off, ",") + "}"}
	}
	return settings
}

// codexForbid gives the arguments for a read-only sandbox that cannot read these folders. Codex's shell could otherwise read
// the whole disk. On Windows, hiding folders needs a sandbox that an administrator has set up, so there we use the plain one.
func codexForbid(folders []string) []string {
	if runtime.GOOS == "windows" || len(folders) == 0 {
		return []string{"-s", "read-only"}
	}
	var rules []string
	for _, folder := range folders {
		rules = append(rules, `"`+escape(folder)+`"="none"`)
	}
	return []string{"-c", "default_permissions=review", "-c", `permissions.review={extends=":read-only",filesystem={` + strings.Join(rules, ",") + "}}"}
}
