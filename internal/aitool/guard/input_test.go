package guard

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"slices"
	"sync"
	"testing"

	"github.com/BurntSushi/toml"

	"parecer/templates"
)

var dialects = sync.OnceValue(func() (all []Dialect) {
	files, _ := fs.Glob(templates.Tools, "tools/*/guard.toml")
	for _, file := range files {
		var d Dialect
		if _, err := toml.DecodeFS(templates.Tools, file, &d); err != nil {
			panic(err)
		}
		all = append(all, d)
	}
	return all
})

var inputs = []struct{ name, json, role, want string }{
	{"claude shell", `{"cwd":"/p","agent_type":"tutor","tool_name":"Bash","tool_input":{"command":"git commit -n"}}`, "tutor", "skips-hooks"},
	{"claude approves", `{"tool_name":"Edit","tool_input":{"file_path":"/p/specs/1-a/spec.md","old_string":"rascunho ","new_string":"APROVADA "}}`, "", "spec-status"},
	{"claude edits the body", `{"tool_name":"Edit","tool_input":{"file_path":"/p/specs/1-a/spec.md","old_string":"Login","new_string":"status: approved"}}`, "", ""},
	{"claude edits an approved body", `{"tool_name":"Edit","tool_input":{"file_path":"/p/specs/2-b/spec.md","old_string":"Cart","new_string":""}}`, "", ""},
	{"claude withdraws", `{"tool_name":"Edit","tool_input":{"file_path":"/p/specs/2-b/spec.md","old_string":"approved","new_string":"draft"}}`, "", "spec-status"},
	{"claude in two steps", `{"tool_name":"MultiEdit","tool_input":{"file_path":"/p/specs/1-a/spec.md","edits":[{"old_string":"rascunho","new_string":"X"},{"old_string":"X","new_string":"aprovado"}]}}`, "", "spec-status"},
	{"claude writes a draft", `{"tool_name":"Write","tool_input":{"file_path":"/p/specs/3-c/spec.md","content":"---\nstatus: draft\n---\n"}}`, "", ""},
	{"claude writes approved", `{"tool_name":"Write","tool_input":{"file_path":"/p/specs/3-c/spec.md","content":"\ufeff---\r\nstatus: approved\r\n---\r\n"}}`, "", "spec-status"},
	{"claude on windows", `{"cwd":"C:\\p","tool_name":"Write","tool_input":{"file_path":"C:\\p\\specs\\1-a\\reviews\\f"}}`, "", "record"},
	{"claude reads", `{"tool_name":"Read","tool_input":{"file_path":"/p/.agents/config.toml"}}`, "", ""},
	{"an mcp tool", `{"tool_name":"mcp__x","tool_input":{"content":[1],"path":{}}}`, "", ""},
	{"codex approves", `{"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: specs/1-a/spec.md\n@@\n issue: 1\n-status: rascunho   # rascunho | aprovada\n+status: aprovada\n*** End Patch"}}`, "", "spec-status"},
	{"codex edits the body", `{"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Update File: specs/1-a/spec.md\n@@\n # Login\n+status: approved\n*** End Patch"}}`, "", ""},
	{"opencode moves", `{"agent":"build","tool":"apply_patch","args":{"patchText":"*** Update File: a\n*** Move to: specs/1-a/reviews/f"}}`, "build", "record"},
	{"opencode moves a spec over a draft", `{"tool":"apply_patch","args":{"patchText":"*** Update File: /q/spec.md\n*** Move to: specs/2-b/spec.md"}}`, "", "spec-status"},
	{"opencode matches loosely", `{"tool":"edit","args":{"filePath":"specs/1-a/spec.md","oldString":"status:  rascunho","newString":"status: aprovada"}}`, "", "spec-status"},
	{"opencode in a folder", `{"cwd":"/p","tool":"bash","args":{"command":"rm config.toml","workdir":".agents"}}`, "", "setting"},
	{"copilot", `{"agentType":"tutor","toolName":"create","toolArgs":{"path":"/p/.agents/agents/x.md","file_text":""}}`, "tutor", "role-text"},
	{"copilot in a string", `{"toolName":"edit","toolArgs":"{\"path\":\"specs/1-a/spec.md\",\"old_str\":\"rascunho\",\"new_str\":\"aprovada\"}"}`, "", "spec-status"},
	{"copilot patches", `{"toolName":"apply_patch","toolArgs":"*** Begin Patch\n*** Add File: .agents/config.local.toml\n+x"}`, "", "setting"},
	{"cursor", "\ufeff\ufeff" + `{"command":"parecer waive","cwd":"/p"}`, "", "person"},
	{"cursor deletes", `{"tool_name":"Delete","tool_input":{"path":"specs/1-a/reviews/f"}}`, "", "record"},
	{"antigravity runs", `{"toolCall":{"name":"run_command","args":{"CommandLine":"rm -r reviews","Cwd":"/p/specs/1-a"}}}`, "", "record"},
	{"antigravity approves", `{"toolCall":{"name":"replace_file_content","args":{"TargetFile":"/p/specs/1-a/spec.md","TargetContent":"rascunho","ReplacementContent":"aprovada"}}}`, "", "spec-status"},
	{"vs code runs", `{"tool_name":"run_in_terminal","tool_input":{"command":"git push --no-verify","isBackground":false}}`, "", "skips-hooks"},
	{"vs code creates", `{"tool_name":"create_file","tool_input":{"filePath":"/p/.agents/config.toml","content":""}}`, "", "setting"},
	{"vs code creates code", `{"tool_name":"create_file","tool_input":{"filePath":"/p/src/a.js","content":""}}`, "", ""},
	{"vs code makes a folder", `{"tool_name":"create_directory","tool_input":{"dirPath":"/p/specs/1-a/reviews/r"}}`, "", "record"},
	{"vs code replaces", `{"tool_name":"replace_string_in_file","tool_input":{"filePath":"/p/specs/1-a/spec.md","oldString":"rascunho ","newString":"aprovada "}}`, "", "spec-status"},
	{"vs code inserts a status", `{"tool_name":"insert_edit_into_file","tool_input":{"filePath":"/p/specs/1-a/spec.md","code":"status: approved\n...existing code..."}}`, "", "spec-status"},
	{"vs code inserts in an approved body", `{"tool_name":"insert_edit_into_file","tool_input":{"filePath":"/p/specs/2-b/spec.md","code":"...existing code...\nMore."}}`, "", ""},
	{"vs code edits a notebook", `{"tool_name":"edit_notebook_file","tool_input":{"filePath":"/p/specs/1-a/reviews/f","newCode":["x"]}}`, "", "record"},
	{"vs code edits two files", `{"tool_name":"multi_replace_string_in_file","tool_input":{"replacements":[{"filePath":"/p/src/a.js","oldString":"a","newString":"b"},{"filePath":"/p/.agents/config.toml","oldString":"a","newString":"b"}]}}`, "", "setting"},
	{"vs code approves in two steps", `{"tool_name":"multi_replace_string_in_file","tool_input":{"replacements":[{"filePath":"/p/specs/1-a/spec.md","oldString":"rascunho","newString":"X"},{"filePath":"/p/specs/1-a/spec.md","oldString":"X","newString":"aprovada"}]}}`, "", "spec-status"},
	{"empty", ``, "", "bad-input"},
	{"no tool", `{}`, "", "bad-input"},
}

func judgeInput(data string, readOnly bool) (Call, string) {
	call, err := Parse([]byte(data), slices.Values(dialects()))
	if err == nil {
		call.Dir = cmp.Or(call.Dir, "/p")
		err = Judge(call, readOnly, project)
	}
	return call, reason(err)
}

func TestEachToolsInput(t *testing.T) {
	for _, c := range inputs {
		if call, got := judgeInput(c.json, false); got != c.want || call.Role != c.role {
			t.Errorf("%s: got %q for role %q, want %q for %q", c.name, got, call.Role, c.want, c.role)
		}
	}
}

func FuzzInput(f *testing.F) {
	for _, c := range inputs {
		f.Add(c.json)
	}
	f.Fuzz(func(t *testing.T, data string) {
		judgeInput(data, false)
		if call, got := judgeInput(data, true); got == "" && (call.Kind == Write || call.Kind == Other) {
			t.Errorf("a read-only role may use %q", call.Tool)
		}
		if denial := (Dialect{Deny: `{"reason":{reason}}`}).Denial(data); !json.Valid([]byte(denial)) {
			t.Errorf("the denial is not JSON: %s", denial)
		}
	})
}
