package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
)

func (s *search) commands(t aitool.Tool) {
	s.eachDocument(t, Command, s.own[t.ID].Commands, s.command)
}

func (s *search) command(item Item, doc document) draft {
	own := s.own[item.tool.ID]
	description := cmp.Or(doc.description(), item.Name)
	d := draft{Item: item, folder: agents.WorkflowsDir, doc: document{fields{}.withText("description", description), doc.body}}
	rest := doc.header.without("description")
	var filled []string
	if own.Placeholders != "" {
		filled = regexp.MustCompile(own.Placeholders).FindAllString(doc.body, -1)
		slices.Sort(filled)
	}
	if len(rest) > 0 || own.KeepsHeaders && (len(filled) > 0 || strings.Contains(doc.body, "@")) {
		d = d.keeping(rest)
	}
	parts := strings.Join(slices.Concat(rest.keys(), slices.Compact(filled)), ", ")
	switch {
	case parts == "":
	case !own.KeepsHeaders:
		d.Notes = append(d.Notes, msg.ImportKeysUnused(parts, item.Path))
	case s.servesOthers(item):
		d.Notes = append(d.Notes, msg.ImportKeysOfOne(parts, item.Path, item.tool.Name))
	}
	return d
}

// servesOthers reports whether the project has a tool besides the item's own.
func (s *search) servesOthers(item Item) bool {
	return slices.ContainsFunc(s.Will, func(t aitool.Tool) bool { return t.ID != item.tool.ID })
}

func (s *search) roles(t aitool.Tool) {
	s.eachDocument(t, Role, s.own[t.ID].Roles, s.role)
}

func (s *search) role(item Item, doc document) draft {
	item.Name = plainName(cmp.Or(doc.header.text("name"), item.Name))
	item.Writes = couldWrite(doc.header)
	header := fields{}.withText("name", item.Name).withText("description", cmp.Or(doc.header.text("description"), item.Name))
	rest := doc.header.without("name", "description")
	if !item.Writes {
		header = append(header, headerLock()...)
	}
	d := draft{Item: item, folder: agents.RolesDir, doc: document{header, doc.body}}
	if len(rest) > 0 {
		d = d.keeping(rest)
	}
	// These keys only say that the role is read-only, which every shell says in its own way.
	otherKeys := rest.without("readonly", "sandbox_mode", "mode")
	switch lost := beyondReading(doc.header); {
	case item.Writes && len(otherKeys) > 0 && s.servesOthers(item):
		d.Notes = append(d.Notes, msg.ImportKeysOfOne(strings.Join(otherKeys.keys(), ", "), item.Path, item.tool.Name))
	case !item.Writes && len(lost) > 0:
		d.Notes = append(d.Notes, msg.ImportReadOnly(strings.Join(lost, ", "), item.Name))
	}
	if !item.Writes && rest.get("model") != nil && s.servesOthers(item) {
		d.Notes = append(d.Notes, msg.ImportKeysOfOne("model", item.Path, item.tool.Name))
	}
	return d
}

// headerLock locks a role in the tools that read .agents/ themselves.
func headerLock() fields {
	var lock fields
	for _, t := range aitool.All() {
		if t.ReadsAgents {
			lock = parseHeader([]string{"tools: [" + strings.Join(t.Lock.Reading, ", ") + "]", t.Lock.NoServers})
		}
	}
	return lock
}

// couldWrite reports whether a role had a tool that edits files. It takes every
// tool's keys, since roles get copied between tools, and any doubt means no.
func couldWrite(header fields) bool {
	permission := header.inside("permission")
	edit := cmp.Or(permission.text("edit"), permission.text("*"), header.text("permission"))
	switch {
	case strings.EqualFold(header.text("readonly"), "true"), header.text("sandbox_mode") == "read-only", header.text("permissionMode") == "plan":
		return false
	case edit == "deny", permission.inside("edit").text("*") == "deny", header.get("permissions") != nil:
		return false
	case slices.ContainsFunc(toolNames(header, "disallowedTools"), edits):
		return false
	case header.get("tools") == nil:
		return true
	case header.get("tools").Kind == yaml.MappingNode: // OpenCode's switches
		switches := header.inside("tools")
		return !slices.Contains([]string{switches.text("edit"), switches.text("write"), switches.text("*")}, "false")
	default:
		return slices.ContainsFunc(toolNames(header, "tools"), edits)
	}
}

func toolNames(header fields, key string) []string {
	return strings.FieldsFunc(header.list(key), func(r rune) bool { return r == ',' || r == ' ' })
}

func edits(name string) bool {
	group, _, _ := strings.Cut(strings.ToLower(name), "/")
	return slices.Contains([]string{"*", "edit", "write", "multiedit", "notebookedit", "editfiles", "create"}, group)
}

// beyondReading names what a read-only role had, and loses.
func beyondReading(header fields) []string {
	lost := slices.DeleteFunc(toolNames(header, "tools"), func(name string) bool {
		return slices.Contains([]string{"read", "grep", "glob", "ls", "search", "view"}, strings.ToLower(name))
	})
	said := []string{"name", "description", "model", "mode", "readonly", "sandbox_mode"}
	if header.inside("tools") == nil {
		said = append(said, "tools")
	}
	return append(lost, header.without(said...).keys()...)
}
