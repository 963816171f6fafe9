package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	authorization = "Authorization"
	bearer        = "Bearer "
)

// Entry is a server in one tool's format.
type Entry struct {
	Name    string
	Text    []byte   // nil where the tool cannot have the server at all
	Lacking []string // what the tool cannot express: either the reason why Text is nil, or defaults that were dropped

	unusable bool
}

// Write puts a server in the tool's format. One that would start with a wrong value is left out whole.
func (f Format) Write(s Server) Entry {
	var headers []member
	var passed []string
	// A tool that fills no variable in can still pass one on under its own name.
	if f.Variable == "" {
		s, passed = s.withoutPassedVariables()
	}
	if f.Syntax == Codex {
		s, headers = s.withoutVariableHeaders()
	}
	e := Entry{Name: s.Name}
	s = s.edited(func(_, value string) string {
		return variable().ReplaceAllStringFunc(value, func(found string) string { return f.writeVariable(found, &e) })
	})
	switch {
	case e.unusable:
	case f.Syntax == Codex:
		e.writeCodex(f.Key, s, passed, headers)
	case f.Syntax == OpenCode:
		e.Text = object(openCodeMembers(s))
	default:
		e.Text = object(f.commonMembers(s))
	}
	return e
}

// Says reports whether an entry of the tool's file describes this server, in all that the tool can express.
func (f Format) Says(entry, s Server) bool {
	written := f.Write(s).Text
	return !entry.Disabled && (entry.Equal(s) || written != nil && bytes.Equal(f.Write(entry).Text, written))
}

// writeVariable gives one variable as the tool writes it, and notes what it cannot.
func (f Format) writeVariable(found string, e *Entry) string {
	parts := variable().FindStringSubmatch(found)
	name, hasDefault := parts[1], parts[2] != ""
	switch {
	case isEditorVariable(name) && f.HasRoot:
		return found
	case name == root:
		return "." // the tools start a server in the project
	case isEditorVariable(name), f.Variable == "":
		e.Lacking, e.unusable = append(e.Lacking, found), true
	case f.Defaults:
		return found
	case hasDefault:
		e.Lacking = append(e.Lacking, found)
	}
	return strings.Replace(f.Variable, "NAME", name, 1)
}

// isEditorVariable tells an editor's variable, such as workspaceFolderBasename, from one of the environment.
// VS Code and Cursor name theirs in camel case, and no environment has them.
func isEditorVariable(name string) bool {
	isCamelCase := unicode.IsLower(rune(name[0])) && name != strings.ToLower(name) && !strings.Contains(name, "_")
	return isCamelCase || name == "cwd" || name == "file"
}

func (s Server) withoutPassedVariables() (Server, []string) {
	env := map[string]string{}
	var passed []string
	for _, name := range sortedKeys(s.Env) {
		if s.Env[name] == reference(name) {
			passed = append(passed, name)
		} else {
			env[name] = s.Env[name]
		}
	}
	s.Env = env
	return s, passed
}

// withoutVariableHeaders takes out the headers for which Codex has keys: a bearer token, and a variable's whole value.
func (s Server) withoutVariableHeaders() (Server, []member) {
	plain, named := map[string]string{}, map[string]string{}
	token := ""
	for header, value := range s.Headers {
		name := ""
		if parts := variable().FindStringSubmatch(value); parts != nil {
			name = parts[1]
		}
		switch {
		case name != "" && value == reference(name):
			named[header] = name
		case name != "" && value == bearer+reference(name) && strings.EqualFold(header, authorization):
			token = name
		default:
			plain[header] = value
		}
	}
	s.Headers = plain
	return s, []member{{"bearer_token_env_var", text(token)}, {"env_http_headers", inlineTable(named)}}
}

func (f Format) commonMembers(s Server) []member {
	kind := "stdio"
	switch {
	case !f.Typed:
		kind = ""
	case s.SSE:
		kind = "sse"
	case s.URL != "":
		kind = "http"
	}
	return []member{
		{"type", text(kind)}, {"command", text(s.Command)}, {"args", list(s.Args)}, {"env", stringsObject(s.Env)},
		{cmp.Or(f.URLKey, "url"), text(s.URL)}, {"headers", stringsObject(s.Headers)},
	}
}

func openCodeMembers(s Server) []member {
	if s.URL != "" {
		return []member{{"type", text("remote")}, {"url", text(s.URL)}, {"headers", stringsObject(s.Headers)}}
	}
	return []member{{"type", text("local")}, {"command", list(slices.Concat([]string{s.Command}, s.Args))}, {"environment", stringsObject(s.Env)}}
}

func (e *Entry) writeCodex(key string, s Server, passed []string, headers []member) {
	switch {
	case s.SSE:
		e.Lacking = append(e.Lacking, `"type": "sse"`)
		return
	case !regexp.MustCompile(`^[\w-]+$`).MatchString(s.Name):
		e.Lacking = append(e.Lacking, quote(s.Name))
		return
	}
	e.Text = fmt.Appendf(nil, "[%s.%s]\n", key, s.Name)
	for _, m := range slices.Concat([]member{
		{"command", text(s.Command)}, {"args", list(s.Args)}, {"env", inlineTable(s.Env)}, {"env_vars", list(passed)},
		{"url", text(s.URL)}, {"http_headers", inlineTable(s.Headers)},
	}, headers) {
		if m.value != "" {
			e.Text = fmt.Appendf(e.Text, "%s = %s\n", m.key, m.value)
		}
	}
}

// File joins entries into the text of a file that holds nothing else.
func (f Format) File(entries []Entry) ([]byte, error) {
	var members []member
	var tables [][]byte
	for _, e := range entries {
		members, tables = append(members, member{e.Name, string(e.Text)}), append(tables, e.Text)
	}
	if f.Syntax == Codex {
		return bytes.Join(tables, []byte("\n")), nil
	}
	var b bytes.Buffer
	err := json.Indent(&b, object([]member{{"$schema", text(f.Schema)}, {f.Key, string(object(members))}}), "", "  ")
	return append(b.Bytes(), '\n'), err
}

// member is a key and its value as written. One whose value is "" is left out.
type member struct{ key, value string }

func object(members []member) []byte { return []byte("{" + joined(members, ":", ",") + "}") }

func joined(members []member, sign, comma string) string {
	var parts []string
	for _, m := range members {
		if m.value != "" {
			parts = append(parts, quote(m.key)+sign+m.value)
		}
	}
	return strings.Join(parts, comma)
}

func stringsObject(values map[string]string) string { return braced(values, ":", ",") }

func inlineTable(values map[string]string) string { return braced(values, " = ", ", ") }

func braced(values map[string]string, sign, comma string) string {
	if len(values) == 0 {
		return ""
	}
	var members []member
	for _, key := range sortedKeys(values) {
		members = append(members, member{key, quote(values[key])})
	}
	return "{" + joined(members, sign, comma) + "}"
}

func list(items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func text(value string) string {
	if value == "" {
		return ""
	}
	return quote(value)
}

// quote writes a string that JSON and TOML both read back.
func quote(value string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.ReplaceAll(strings.TrimSpace(b.String()), "\x7f", `\u007f`)
}
