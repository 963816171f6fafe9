package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"

	"parecer/internal/text/msg"
)

// Members decodes the top level of a tool's JSON or TOML file, each value as JSON.
func Members(name, text string) (map[string]json.RawMessage, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	data, err := asJSON(name, text)
	if err != nil {
		return nil, err
	}
	var members map[string]json.RawMessage
	err = json.Unmarshal(data, &members)
	return members, err
}

func asJSON(name, text string) ([]byte, error) {
	if !strings.HasSuffix(name, ".toml") {
		return hujson.Standardize([]byte(text))
	}
	var values map[string]any // only on its way to JSON
	if _, err := toml.Decode(text, &values); err != nil {
		return nil, err
	}
	return json.Marshal(values)
}

// Read gives the servers of a file, in order of name. An entry that names neither a command nor an address has neither.
func (f Format) Read(text string) ([]Server, error) {
	members, err := Members(f.Path, text)
	if err != nil {
		return nil, err
	}
	if members[f.Key] == nil {
		return nil, nil
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(members[f.Key], &entries); err != nil {
		return nil, fmt.Errorf("%s: %w", f.Key, err)
	}
	var servers []Server
	for _, name := range sortedKeys(entries) {
		s, err := f.readEntry(entries[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		s.Name, s.Raw = name, entries[name]
		servers = append(servers, s)
	}
	return servers, nil
}

// entry is a server as any tool's file has it. No two tools give one key different meanings, so one struct reads them all.
type entry struct {
	Type             string
	Command          words
	Args             words
	Env, Environment table
	URL, ServerURL   string
	Headers          table
	Disabled         bool
	Enabled          *bool

	EnvVars     []string `json:"env_vars"`
	Bearer      string   `json:"bearer_token_env_var"`
	HTTPHeaders table    `json:"http_headers"`
	EnvHeaders  table    `json:"env_http_headers"`
}

var entryKeys = []string{
	"type", "command", "args", "env", "environment", "url", "serverUrl", "headers", "disabled", "enabled",
	"env_vars", "bearer_token_env_var", "http_headers", "env_http_headers",
}

func (f Format) readEntry(raw json.RawMessage) (Server, error) {
	var e entry
	var members map[string]json.RawMessage
	if err := json.Unmarshal(raw, &members); err != nil {
		return Server{}, err
	}
	if err := json.Unmarshal(raw, &e); err != nil {
		return Server{}, err
	}
	s := Server{
		URL: cmp.Or(e.URL, e.ServerURL), SSE: e.Type == "sse", Env: e.variables(), Headers: e.headers(),
		Disabled: e.Disabled || e.Enabled != nil && !*e.Enabled,
	}
	if len(e.Command) > 0 {
		s.Command, s.Args = e.Command[0], slices.Concat(e.Command[1:], e.Args)
	}
	for _, key := range sortedKeys(members) {
		// Copilot writes "tools": ["*"], which is what no list means.
		allTools := key == "tools" && strings.Join(strings.Fields(string(members[key])), "") == `["*"]`
		if !slices.Contains(entryKeys, key) && !allTools {
			s.Extra = append(s.Extra, key)
		}
	}
	var asked []string
	s = s.edited(func(key, value string) string {
		if !strings.Contains(value, "{") {
			return value
		}
		asked = append(asked, askedValue().FindAllString(value, -1)...)
		if _, isVariable := s.Env[key]; isVariable && strings.HasPrefix(value, "${input:") && strings.Count(value, "}") == 1 {
			return reference(key) // the one form that every tool can express
		}
		return inOurSyntax(value)
	})
	s.Extra = append(s.Extra, asked...)
	return s, nil
}

func (e entry) variables() map[string]string {
	all := joinTables(e.Env, e.Environment)
	for _, name := range e.EnvVars {
		all[name] = reference(name)
	}
	return all
}

func (e entry) headers() map[string]string {
	all := joinTables(e.Headers, e.HTTPHeaders)
	for name, value := range e.EnvHeaders {
		all[name] = reference(string(value))
	}
	if e.Bearer != "" {
		all[authorization] = bearer + reference(e.Bearer)
	}
	return all
}

// askedValue matches a value that the tool asks its user or its editor for, or reads from a file.
var askedValue = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:input|config|command):[^}]+\}|\{file:[^}]+\}`)
})

var otherSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$?\{(env|input|config|command|file):([^}]+)\}`) })

// inOurSyntax turns every tool's way to name a value from outside into ${NAME}.
func inOurSyntax(value string) string {
	value = variable().ReplaceAllStringFunc(strings.ReplaceAll(value, "${/}", "/"), func(found string) string {
		switch variable().FindStringSubmatch(found)[1] {
		case "CLAUDE_PROJECT_DIR", "workspaceRoot":
			return reference(root)
		case "userHome":
			return reference("HOME")
		case "pathSeparator":
			return "/" // which Windows takes too
		}
		return found
	})
	return otherSyntax().ReplaceAllStringFunc(value, func(found string) string {
		parts := otherSyntax().FindStringSubmatch(found)
		if parts[1] == "env" {
			return reference(parts[2])
		}
		return reference(VariableName(parts[2]))
	})
}

type table = map[string]word

func joinTables(tables ...table) map[string]string {
	all := map[string]string{}
	for _, t := range tables {
		for name, value := range t {
			all[name] = string(value)
		}
	}
	return all
}

// word is a string, or a number or truth value that stands for its own text, as in "PORT": 3000.
type word string

func (w *word) UnmarshalJSON(data []byte) error {
	if strings.ContainsAny(string(data[:1]), `"{[n`) {
		return json.Unmarshal(data, (*string)(w))
	}
	*w = word(data)
	return nil
}

// words is a list, or one string.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var list []word
	err := json.Unmarshal(data, &list)
	for _, item := range list {
		*w = append(*w, string(item))
	}
	return err
}

// ReadSource reads the project's own file, and refuses one that would silently give a tool less than it says.
func ReadSource(text string) ([]Server, error) {
	servers, err := Source().Read(text)
	if err != nil {
		return nil, msg.Usage(msg.ServersUnreadable(Path)).Because(err)
	}
	if members, _ := Members(Path, text); len(members) > 0 && members[Source().Key] == nil {
		return nil, msg.Usage(msg.ServersUnreadable(Path))
	}
	for _, s := range servers {
		if (s.Command == "") == (s.URL == "") {
			return nil, msg.Usage(msg.ServersIncomplete(s.Name))
		}
	}
	return servers, nil
}
