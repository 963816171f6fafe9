package importer

import (
	"bytes"
	"path"
	"strconv"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
)

// perTool is the header key under which a tool's own keys are kept.
const perTool = "per_tool"

// draft is a rule, command or role, rewritten for .agents/.
type draft struct {
	Item
	folder string
	doc    document
	stays  bool   // its original must not be removed
	rest   []byte // what is left of its original after the move; nil removes the file
}

// eachDocument reads the user's documents in a tool's folders, and brings what convert makes of each.
func (s *search) eachDocument(t aitool.Tool, kind Kind, folders []aitool.Folder, convert func(Item, document) draft) {
	for _, folder := range folders {
		for _, file := range s.files(folder.Path) {
			item, ok := s.begin(t, kind, file)
			base := strings.ToLower(path.Base(file))
			if !ok || !strings.HasSuffix(base, folder.Ending) || base == "readme.md" || base[0] == '.' {
				continue
			}
			doc, err := s.readDocument(file, t.Lock.TextKey)
			if err != nil {
				s.leaveUnread(item, err)
				continue
			}
			item.Name = plainName(strings.TrimSuffix(file[len(folder.Path):len(file)-len(folder.Ending)], ".agent"))
			s.bring(convert(item, doc))
		}
	}
}

// keeping puts the keys that only the item's tool knows into the header, so that nothing of the original is lost.
func (d draft) keeping(own fields) draft {
	d.doc.header = d.doc.header.with(perTool, fields{}.with(d.tool.ID, own.node()).node())
	return d
}

// bring places a draft in .agents/, unless that has it already or has something else of its name.
func (s *search) bring(d draft) {
	if s.leavesIgnored(d.Item, d.Path) {
		return
	}
	content, err := d.doc.bytes()
	if err != nil {
		s.leaveUnread(d.Item, err)
		return
	}
	content, variables := withoutSecrets(d.Name, content)
	if len(variables) > 0 {
		d.stays, d.Notes = true, append(d.Notes, msg.ImportSecret(d.Path, strings.Join(variables, ", ")))
	}
	d.Outcome, d.Target = Brought, d.folder+"/"+d.Name+".md"
	namesake := s.namesake(d.Kind, d.Name)
	switch duplicate := s.duplicateOf(d, content, namesake); {
	case duplicate != "":
		existing, _, _ := s.read(duplicate)
		// A duplicate that came from another tool lacks this tool's own header keys, so the original stays.
		d.stays = d.stays || d.doc.header.get(perTool) != nil && !bytes.Equal(existing, content)
		d.Outcome, d.Target, d.Notes = Present, duplicate, nil
	case namesake != "" && strings.Contains(d.doc.body, namesake):
		return // a shell that the team wrote by hand
	case namesake != "" && d.Kind != Rule:
		s.leave(d.Item, msg.ImportNameTaken(d.Path, namesake))
		return
	default:
		// A rule is never called by name, so one whose name is taken just gets a number.
		for n := 2; s.namesake(d.Kind, agents.NameOf(d.Target)) != ""; n++ {
			d.Target = d.folder + "/" + d.Name + "-" + strconv.Itoa(n) + ".md"
		}
		s.place(File{Path: d.Target, Content: content})
	}
	if !d.stays && s.isMoved(d.Item, d.Path) {
		s.Originals = append(s.Originals, File{Path: d.Path, Content: d.rest})
	}
	s.add(d.Item)
}

// duplicateOf finds the document of .agents/ that says the same: any such rule, or the command or role of that name.
func (s *search) duplicateOf(d draft, content []byte, namesake string) string {
	wanted, _ := parse(d.Target, string(content), "") // we wrote it
	if d.Kind == Rule {
		return s.rules[wanted.meaning()]
	}
	if namesake == "" {
		return ""
	}
	if existing, _ := s.readDocument(namesake, ""); existing.meaning() != wanted.meaning() {
		return ""
	}
	return namesake
}
