package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"parecer/internal/msg"
)

// MaxInput is the size limit of a hook's input, in bytes.
const MaxInput = 32 << 20

// input holds the hook input of every tool at once. Their names do not clash,
// and Cursor and Copilot also run Claude Code's hooks, each with its own words.
type input struct {
	Cwd string `json:"cwd"`

	// Claude Code, Codex and Cursor.
	AgentType string          `json:"agent_type"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	Command   string          `json:"command"` // Cursor's beforeShellExecution

	CopilotAgent string          `json:"agentType"`
	CopilotTool  string          `json:"toolName"`
	CopilotArgs  json.RawMessage `json:"toolArgs"`

	// Our OpenCode plugin.
	Agent string          `json:"agent"`
	Tool  string          `json:"tool"`
	Args  json.RawMessage `json:"args"`

	Antigravity struct {
		Name string          `json:"name"`
		Args json.RawMessage `json:"args"`
	} `json:"toolCall"`
}

// arguments holds a tool's arguments, under each name that some tool gives them.
type arguments struct {
	Command, CommandLine string
	Cwd, Workdir         string
	Input, PatchText     string

	Path, FilePath, TargetFile string
	SnakeFilePath              string `json:"file_path"`
	NotebookPath               string `json:"notebook_path"`

	Content, Contents, CodeContent string
	FileText                       string `json:"file_text"`

	change
	Edits, ReplacementChunks []change
}

type change struct {
	OldString, TargetContent      string
	NewString, ReplacementContent string
	SnakeOld                      string `json:"old_string"`
	SnakeNew                      string `json:"new_string"`
	OldStr                        string `json:"old_str"`
	NewStr                        string `json:"new_str"`
	ReplaceAll, AllowMultiple     bool
	SnakeAll                      bool `json:"replace_all"`
}

// Parse reads the JSON that an AI tool gives its pre-tool hook.
func Parse(data []byte) (Call, error) {
	if len(data) > MaxInput {
		return Call{}, deny(msg.GuardLongInput(MaxInput >> 20))
	}
	var in input
	// Cursor on Windows may send two byte order marks.
	if err := json.Unmarshal(bytes.TrimLeft(data, "\ufeff"), &in); err != nil {
		return Call{}, deny(msg.GuardBadInput()).Because(err)
	}
	tool := cmp.Or(in.ToolName, in.CopilotTool, in.Tool, in.Antigravity.Name)
	args := parseArguments(cmp.Or(string(in.ToolInput), string(in.CopilotArgs), string(in.Args), string(in.Antigravity.Args)))
	if tool == "" && in.Command != "" {
		tool, args.Command = "Shell", in.Command
	}
	if tool == "" {
		return Call{}, deny(msg.GuardBadInput())
	}
	call := Call{
		Role: cmp.Or(in.AgentType, in.CopilotAgent, in.Agent),
		Dir:  join(slashed(in.Cwd), cmp.Or(args.Cwd, args.Workdir)),
		Tool: tool,
		Kind: kindOf(tool),
	}
	switch call.Kind {
	case Shell, PowerShell:
		if call.Command = cmp.Or(args.Command, args.CommandLine); call.Command == "" {
			call.Kind = Other
		}
	case Write:
		call.Edits = args.edits()
	default:
	}
	return call, nil
}

// parseArguments reads an object, an object inside a string, or a bare patch.
func parseArguments(raw string) arguments {
	_ = json.Unmarshal([]byte(raw), &raw)
	var args arguments
	// An unknown tool may use one of our names for another type; the other fields are still read.
	if _, bare := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(raw), &args)); bare {
		args.Input = raw
	}
	return args
}

func kindOf(tool string) Kind {
	switch strings.ToLower(tool) {
	case "read", "grep", "glob", "ls", "list", "rg", "view", "view_image", "view_file", "read_file", "grep_search",
		"find_by_name", "list_dir", "skill", "todowrite", "update_plan", "report_intent", "task_complete":
		return Read
	case "bash", "shell", "run_command":
		return Shell
	case "powershell":
		return PowerShell
	case "write", "edit", "multiedit", "notebookedit", "create", "delete", "strreplace", "apply_patch", "patch",
		"write_to_file", "write_file", "edit_file", "replace_file_content", "multi_replace_file_content":
		return Write
	default:
		return Other
	}
}

func (a arguments) edits() []Edit {
	path := cmp.Or(a.SnakeFilePath, a.FilePath, a.Path, a.TargetFile, a.NotebookPath)
	if path == "" {
		return parsePatch(cmp.Or(a.Command, a.PatchText, a.Input))
	}
	edit := Edit{Path: path, From: path}
	for _, c := range append(append(a.Edits, a.ReplacementChunks...), a.change) {
		r := Replacement{
			Old: cmp.Or(c.SnakeOld, c.OldString, c.OldStr, c.TargetContent),
			New: cmp.Or(c.SnakeNew, c.NewString, c.NewStr, c.ReplacementContent),
			All: c.SnakeAll || c.ReplaceAll || c.AllowMultiple,
		}
		if r.Old+r.New != "" {
			edit.Replacements = append(edit.Replacements, r)
		}
	}
	if len(edit.Replacements) == 0 {
		return []Edit{{Path: path, Replacements: []Replacement{{New: cmp.Or(a.Content, a.Contents, a.FileText, a.CodeContent)}}}}
	}
	return []Edit{edit}
}
