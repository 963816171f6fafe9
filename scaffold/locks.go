package scaffold

import (
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

// OpenLocks names each read-only role that one of the project's tools would let write.
func (j *Job) OpenLocks() []msg.Message {
	var messages []msg.Message
	for _, step := range j.owned {
		if j.lacksLock(step) {
			role := j.shells.from[step.Path]
			messages = append(messages, msg.SyncOpenShell(step.Path, role.Name))
		}
	}
	for _, open := range j.openHeaders() {
		role := open.role
		m := msg.SyncNoTools(open.in.Name, role.Path, role.Name)
		if i := slices.IndexFunc(role.header.Tools, open.in.Lock.Opens); i >= 0 {
			m = msg.SyncOpenHeader(open.in.Name, role.Path, role.Name, role.header.Tools[i])
		}
		messages = append(messages, m)
	}
	return append(messages, j.openToServers()...)
}

// openToServers names each read-only role whose own header would let it use the project's MCP servers.
func (j *Job) openToServers() []msg.Message {
	var messages []msg.Message
	for _, t := range j.tools() {
		if t.Lock.NoServers == "" || len(j.source.servers) == 0 {
			continue
		}
		for _, role := range j.source.Roles {
			if role.ReadOnly && !strings.Contains(j.tree.ownText(role.Path), "\n"+t.Lock.NoServers) {
				messages = append(messages, msg.ServersOpenRole(t.Lock.NoServers, role.Path, role.Name, t.Name))
			}
		}
	}
	return messages
}

// lacksLock reports whether a read-only role keeps a shell whose permissions are not ours.
func (j *Job) lacksLock(step reconcile.Step) bool {
	kept := step.Action == reconcile.Edited || step.Action == reconcile.Foreign
	return kept && j.shells.from[step.Path].ReadOnly &&
		!slices.Equal(permissions(step.Path, step.Old), permissions(step.Path, j.shells.wanted[step.Path].Content))
}

// permissions gives the lines of a shell's header that do more than name and describe the role.
// Any text above the header counts too, since a tool then ignores the header.
func permissions(name string, shell []byte) []string {
	header := disk.Text(shell)
	if parts := frontmatter.Split(header); parts.Open != "" {
		header = parts.Open + parts.Header
	}
	for _, t := range aitool.All() {
		if t.Lock.TextKey != "" && t.HasShell(name) {
			header, _, _ = strings.Cut(header, "\n"+t.Lock.TextKey)
		}
	}
	return slices.DeleteFunc(strings.Split(header, "\n"), func(line string) bool {
		key := strings.TrimSpace(line[:strings.IndexAny(line+":", ":=")])
		return strings.HasPrefix(key, "#") || slices.Contains([]string{"name", "description", "model"}, key)
	})
}

// openHeader is a read-only role that can write in a tool which has no shell
// for roles: it reads .agents/ itself, so the role's own header is its lock.
type openHeader struct {
	role *document
	in   aitool.Tool
}

func (j *Job) openHeaders() []openHeader {
	var open []openHeader
	for _, t := range j.tools() {
		if !t.ReadsAgents {
			continue
		}
		for i, role := range j.source.Roles {
			// With no list, a role gets the tool's default set.
			if role.ReadOnly && (role.header.Tools == nil || slices.ContainsFunc(role.header.Tools, t.Lock.Opens)) {
				open = append(open, openHeader{&j.source.Roles[i], t})
			}
		}
	}
	return open
}

// lockHeaders takes the tools that can write out of each open header.
func (j *Job) lockHeaders() error {
	for _, open := range j.openHeaders() {
		role := open.role
		content, _, err := j.tree.read(role.Path)
		if err != nil {
			return err
		}
		tools := slices.DeleteFunc(slices.Clone(role.header.Tools), open.in.Lock.Opens)
		if len(tools) == 0 {
			tools = open.in.Lock.Reading
		}
		if err := j.edit(role.Path, []byte(withTools(disk.Editable(content), *role, tools))); err != nil {
			return err
		}
		role.header.Tools = tools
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
	parts := frontmatter.Split(text)
	if parts.Open == "" {
		header := []string{"---", "name: " + quoted(role.Name), "description: " + quoted(role.Description), key + "---", "", ""}
		return strings.Join(header, eol) + strings.TrimPrefix(text, "\ufeff")
	}
	lines := slices.Collect(strings.Lines(parts.Header))
	from := 0
	for from < len(lines) && strings.Trim(strings.Split(lines[from], ":")[0], `"' `) != "tools" {
		from++
	}
	// The old value may go on over the lines below its key.
	to := from
	for to < len(lines) && (to == from || strings.ContainsAny(lines[to][:1], " \t-]#\r\n")) {
		to++
	}
	return parts.Open + strings.Join(slices.Replace(lines, from, to, key), "") + parts.Close + parts.Body
}
