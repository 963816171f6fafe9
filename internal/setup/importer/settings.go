package importer

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/mcp"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

type members = map[string]json.RawMessage

// settings brings what a tool's settings define. Those files hold much else, so they stay.
func (s *search) settings(t aitool.Tool) {
	for _, settings := range s.own[t.ID].Settings {
		for _, file := range settings.Paths {
			all, err := s.ownMembers(file)
			if err != nil {
				s.leaveUnread(s.item(t, Other, file), err)
				continue
			}
			drafts := slices.Concat(
				s.included(t, file, all[settings.Includes]),
				s.table(s.item(t, Command, file), all[settings.Commands.Key], settings.Commands.Text, s.command),
				s.table(s.item(t, Role, file), all[settings.Roles.Key], settings.Roles.Text, s.role))
			for _, d := range drafts {
				d.stays = true
				s.bring(d)
			}
			keys := slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(key string) bool {
				return !slices.Contains(settings.Others, key) && !slices.Contains(settings.Others, "*")
			})
			if len(keys) > 0 {
				s.other(t, file, strings.Join(keys, ", "))
			}
		}
	}
}

// ownMembers reads a file of settings as it would be without our share.
func (s *search) ownMembers(file string) (members, error) {
	content, exists, err := s.Project.Read(file)
	if err != nil {
		return nil, err
	}
	if entry, ok := s.Manifest.Shells[file]; ok && exists {
		step := reconcile.Make(nil, reconcile.Entries{file: entry}, map[string][]byte{file: content}, true)[0]
		if step.Action.Writes() {
			content = step.New
		}
	}
	text, err := disk.UserText(file, content)
	if err != nil {
		return nil, err
	}
	return mcp.Members(file, text)
}

// included drafts a rule for each file that the settings' list of instruction patterns matches.
func (s *search) included(t aitool.Tool, file string, list json.RawMessage) []draft {
	var patterns []string
	_ = json.Unmarshal(list, &patterns) // anything else names no file
	var drafts []draft
	for _, pattern := range patterns {
		files := s.Project.Glob(path.Clean(pattern))
		if len(files) == 0 && strings.Contains(pattern, "://") {
			s.other(t, file, "instructions")
		}
		for _, name := range files {
			// Another tool's rule comes with its own header.
			if item, ok := s.begin(t, Rule, name); ok && !s.leavesIgnored(item, file) {
				drafts = append(drafts, importingRule(item, fields{}.with("trigger", word("always_on")), name))
			}
		}
	}
	return drafts
}

// table drafts each command or role that the settings define. One with no text only adjusts one of the tool's built-in ones.
func (s *search) table(item Item, object json.RawMessage, textKey string, convert func(Item, document) draft) []draft {
	var entries map[string]members
	_ = json.Unmarshal(object, &entries) // the members that are objects are still read
	var drafts []draft
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		item.Name = plainName(name)
		doc, err := fromMembers(entries[name], textKey)
		if err != nil {
			s.leaveUnread(item, err)
			continue
		}
		if included, ok := strings.CutPrefix(doc.body, "{file:"); ok && strings.HasSuffix(included, "}") {
			file := path.Join(path.Dir(item.Path), strings.TrimSuffix(included, "}"))
			if s.leavesIgnored(item, file) {
				continue
			}
			text, err := s.readDocument(file, "")
			if err != nil {
				s.leaveUnread(item, err)
				continue
			}
			doc.body = text.body
		}
		if doc.body != "" {
			drafts = append(drafts, convert(item, doc))
		}
	}
	return drafts
}

// others names the files and folders that stay with their tool.
func (s *search) others(t aitool.Tool) {
	for _, place := range s.own[t.ID].Others {
		files := s.files(place)
		if _, isFile, _ := s.Project.Read(place); isFile {
			files = []string{place}
		}
		for _, file := range files {
			if _, ok := s.begin(t, Other, file); ok {
				s.other(t, file, "")
			}
		}
	}
}

func (s *search) other(t aitool.Tool, file, keys string) {
	item := s.item(t, Other, file)
	item.Name = keys
	if keys != "" {
		file += " (" + keys + ")"
	}
	// It is listed only if one of the project's tools cannot read it.
	if !item.ReadByAll {
		s.leave(item, msg.ImportOnlyTheirs(file, t.Name))
	}
}
