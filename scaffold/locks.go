package scaffold

import (
	"slices"
	"strings"

	"parecer/internal/disk"
	"parecer/internal/msg"
	"parecer/internal/reconcile"
)

// antigravity has no shell for roles: it reads .agents/ itself, so a role's own header is its lock.
const antigravity = "antigravity"

// Antigravity's tools that only read, and the ones that write, run commands or
// start another agent. Claude Code's names are here as roles get copied from there.
var (
	readingTools = []string{"view_file", "grep_search", "find_by_name", "list_dir"}
	writingTools = []string{
		"run_command", "send_command_input", "write_to_file", "write_file", "replace_file_content",
		"multi_replace_file_content", "edit_file", "invoke_subagent", "define_subagent", "manage_subagents",
		"manage_task", "bash", "shell", "write", "edit", "*",
	}
)

func canWrite(name string) bool { return slices.Contains(writingTools, strings.ToLower(name)) }

// OpenLocks names each read-only role that one of the project's tools would let write.
func (j *Job) OpenLocks() []msg.Message {
	var messages []msg.Message
	for _, step := range j.owned {
		if j.lacksLock(step) {
			role := j.shells.from[step.Path]
			messages = append(messages, msg.SyncOpenShell(step.Path, role.Name))
		}
	}
	for _, role := range j.openHeaders() {
		m := msg.SyncNoTools(role.Path, role.Name)
		if i := slices.IndexFunc(role.header.Tools, canWrite); i >= 0 {
			m = msg.SyncOpenHeader(role.Path, role.Name, role.header.Tools[i])
		}
		messages = append(messages, m)
	}
	return messages
}

// lacksLock reports whether a read-only role keeps a shell whose permissions are not ours.
func (j *Job) lacksLock(step reconcile.Step) bool {
	return (step.Action == reconcile.Edited || step.Action == reconcile.Foreign) && j.shells.from[step.Path].ReadOnly &&
		!slices.Equal(permissions(step.Old), permissions(j.shells.wanted[step.Path].Content))
}

// permissions gives the lines of a shell's header that do more than name and
// describe the role. Text above the header is among them, since it voids the header.
func permissions(shell []byte) []string {
	header, _, _ := strings.Cut(disk.Text(shell), "\n---")
	header, _, _ = strings.Cut(header, "\ndeveloper_instructions")
	return slices.DeleteFunc(strings.Split(header, "\n"), func(line string) bool {
		key := strings.TrimSpace(line[:strings.IndexAny(line+":", ":=")])
		return strings.HasPrefix(key, "#") || slices.Contains([]string{"name", "description", "model"}, key)
	})
}

func (j *Job) openHeaders() []document {
	if !slices.Contains(j.tools, antigravity) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(j.source.Roles), func(role document) bool {
		return !role.ReadOnly || (role.header.Tools != nil && !slices.ContainsFunc(role.header.Tools, canWrite))
	})
}

func (j *Job) lockHeaders() error {
	for _, role := range j.openHeaders() {
		content, _, err := j.tree.read(role.Path)
		if err != nil {
			return err
		}
		tools := slices.DeleteFunc(slices.Clone(role.header.Tools), canWrite)
		if len(tools) == 0 {
			tools = readingTools
		}
		if err := j.edit(role.Path, []byte(withTools(disk.Editable(content), role, tools))); err != nil {
			return err
		}
		i := slices.IndexFunc(j.source.Roles, func(d document) bool { return d.Path == role.Path })
		j.source.Roles[i].header.Tools = tools
	}
	return nil
}

// withTools sets the tools key of a role's header, and keeps every other line.
func withTools(text string, role document, tools []string) string {
	eol := "\n"
	if strings.Contains(text, "\r\n") {
		eol = "\r\n"
	}
	key := "tools: " + array(tools) + eol
	lines := slices.Collect(strings.Lines(text))
	isFence := func(line string) bool { return strings.Trim(line, "\ufeff \t\r\n") == "---" }
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Trim(line, "\ufeff \t\r\n") != "" })
	if first < 0 || !isFence(lines[first]) {
		header := []string{"---", "name: " + quoted(role.Name), "description: " + quoted(role.Description), key + "---", "", ""}
		return strings.Join(header, eol) + strings.TrimPrefix(text, "\ufeff")
	}
	from := first + 1
	for !isFence(lines[from]) && strings.Trim(strings.Split(lines[from], ":")[0], `"' `) != "tools" {
		from++
	}
	to := from
	for !isFence(lines[to]) && (to == from || strings.ContainsAny(lines[to][:1], " \t-]#\r\n")) {
		to++
	}
	return strings.Join(slices.Replace(lines, from, to, key), "")
}
