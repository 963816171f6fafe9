package importer

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
)

// rootInstructions are the files that hold our block beside the user's text.
var rootInstructions = []string{"CLAUDE.md", "AGENTS.md"}

// FindRootRules plans the move of the user's text in CLAUDE.md and AGENTS.md, whichever tools the project has.
func FindRootRules(r Request) (Result, error) {
	r.From, r.Was = aitool.All(), aitool.All()
	return run(r, func(s *search, t aitool.Tool) {
		files := slices.DeleteFunc(slices.Clone(s.own[t.ID].Instructions), func(file string) bool { return !slices.Contains(rootInstructions, file) })
		s.instructionsIn(t, files)
	})
}

func (s *search) instructions(t aitool.Tool) {
	s.instructionsIn(t, s.own[t.ID].Instructions)
}

func (s *search) instructionsIn(t aitool.Tool, files []string) {
	for _, file := range files {
		item, ok := s.begin(t, Rule, file)
		// A link, such as CLAUDE.md to AGENTS.md, has no text of its own.
		if !ok || slices.Contains(rootInstructions, s.Project.Target(file)) && s.Project.Target(file) != file {
			continue
		}
		text, block, err := s.ownText(file)
		if err != nil {
			s.leaveUnread(item, err)
			continue
		}
		if text == "" {
			continue
		}
		// A text that points into the rules may be a shell that the team wrote by hand, so it is not made a rule.
		if strings.Contains(text, agents.RulesDir+"/") {
			if !item.ReadByAll && saysMore(text) {
				s.leave(item, msg.ImportPointsAtRules(file))
			}
			continue
		}
		item.Name = "project"
		d := s.rule(item, fields{}.with("trigger", word("always_on")), text)
		// Our block is written again, unless it holds an edit.
		if !s.Manifest.Untouched(file, block) {
			d.rest = block
		}
		// AGENTS.md reaches every tool, some through our own block, so a copy would arrive twice.
		if file == "AGENTS.md" && len(s.Will) > 0 {
			d.tool = s.Will[0]
		}
		s.bring(d)
	}
}

// saysMore reports whether a text has anything besides headings and lines that point into the rules.
func saysMore(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' && !strings.Contains(line, agents.RulesDir+"/") {
			return true
		}
	}
	return false
}

// ownText gives what a file holds outside our block, less any line that only imports another such file.
func (s *search) ownText(file string) (text string, block []byte, err error) {
	whole, err := s.readText(file)
	if err != nil {
		return "", nil, err
	}
	before, block, after, err := marked.Cut([]byte(whole))
	if err != nil {
		return "", nil, msg.Usage(msg.SyncMarkers(file))
	}
	lines := slices.DeleteFunc(strings.SplitAfter(string(before)+string(after), "\n"), func(line string) bool {
		imported, isImport := strings.CutPrefix(strings.TrimSpace(line), "@")
		return isImport && slices.Contains(rootInstructions, path.Join(path.Dir(file), imported))
	})
	return strings.TrimSpace(strings.Join(lines, "")), block, nil
}

func (s *search) ruleFolders(t aitool.Tool) {
	for _, folder := range s.own[t.ID].Rules {
		s.rulesOf(t, folder, "")
		for _, found := range s.below() {
			if subfolder, isNested := strings.CutSuffix(found, "/"+folder.Path); isNested {
				s.rulesOf(t, aitool.Folder{Path: found, Ending: folder.Ending}, subfolder)
			}
		}
	}
}

// rulesOf brings a folder of rules that govern one subfolder of the project, or all of it for "".
func (s *search) rulesOf(t aitool.Tool, folder aitool.Folder, subfolder string) {
	own := s.own[t.ID]
	s.eachDocument(t, Rule, []aitool.Folder{folder}, func(item Item, doc document) draft {
		description := doc.header.text("description")
		globs := agents.Globs(doc.header.list(own.Scope))
		trigger := triggerOf(own, doc.header, globs)
		if subfolder != "" {
			item.Name = plainName(subfolder + "/" + item.Name)
			trigger, globs = limitedTo(trigger, globs, subfolder)
		}
		header := fields{}.with("trigger", word(trigger))
		if trigger == "glob" {
			header = header.withText("globs", strings.Join(globs, ","))
		}
		d := s.rule(item, header.withText("description", description), doc.body)
		if rest := doc.header.without("description", "trigger", own.Scope, own.Always); len(rest) > 0 {
			d = d.keeping(rest)
			d.Notes = append(d.Notes, msg.ImportKeysUnused(strings.Join(rest.keys(), ", "), item.Path))
		}
		return d
	})
}

// limitedTo gives the trigger and patterns that keep a rule to its subfolder, once it has left it.
func limitedTo(trigger string, globs []string, subfolder string) (string, []string) {
	if trigger == "always_on" {
		return "glob", []string{subfolder + "/**"}
	}
	var inside []string
	for _, pattern := range globs {
		switch {
		case strings.HasPrefix(pattern, subfolder+"/"): // written from the root already
			inside = append(inside, pattern)
		case strings.Contains(pattern, "/"):
			inside = append(inside, path.Join(subfolder, pattern))
		default: // a bare name matches at any depth
			inside = append(inside, path.Join(subfolder, "**", pattern))
		}
	}
	return trigger, inside
}

// triggerOf says when a rule applies. The values are Antigravity's, which .agents/ uses too.
func triggerOf(own aitool.Own, header fields, globs []string) string {
	stated := header.text("trigger")
	switch {
	case slices.Contains([]string{"always_on", "model_decision", "manual"}, stated):
		return stated
	// A rule that is always on ignores its patterns.
	case strings.EqualFold(header.text(own.Always), "true"), slices.Contains(globs, "**"):
		return "always_on"
	case len(globs) > 0:
		return "glob"
	case own.Always == "":
		return "always_on"
	case header.text("description") != "":
		return "model_decision"
	default:
		return "manual"
	}
}

// rule drafts a rule whose @path imports still lead to the same files.
func (s *search) rule(item Item, header fields, text string) draft {
	from := path.Dir(item.Path)
	if s.own[item.tool.ID].FromRoot {
		from = "."
	}
	var imports []string
	body := agents.RebaseImports(text, from, agents.RulesDir, func(file string) (string, bool) {
		_, exists, _ := s.Project.Read(file)
		// Markdown may be on other machines only, as a file that git ignores is.
		exists = exists || path.Ext(file) == ".md" || s.isFolder(file)
		if exists {
			imports = append(imports, file)
		}
		return file, exists
	})
	for _, t := range s.Will {
		if len(imports) > 0 && !s.own[t.ID].Imports {
			item.Notes = append(item.Notes, msg.ImportNoImports(strings.Join(imports, ", "), item.Path, t.Name))
		}
	}
	return draft{Item: item, folder: agents.RulesDir, doc: document{header, body}}
}

func (s *search) isFolder(name string) bool { return len(s.Project.Glob(name+"/*")) > 0 }

// nested gives the other tools a rule that points at each folder's own instructions, which stay where people look for them.
func (s *search) nested(t aitool.Tool) {
	for _, file := range s.below() {
		item, ok := s.begin(t, Rule, file)
		if !ok || !slices.Contains(s.own[t.ID].Nested, path.Base(file)) || item.ReadByAll || s.Project.Target(file) != file {
			continue
		}
		header := fields{}.with("trigger", word("glob")).withText("globs", path.Dir(file)+"/**")
		s.bring(importingRule(item, header, file))
	}
}

// importingRule drafts a rule that only imports a file.
func importingRule(item Item, header fields, file string) draft {
	item.Name = plainName(strings.ToLower(strings.TrimSuffix(file, path.Ext(file))))
	body := "@../../" + strings.ReplaceAll(file, " ", `\ `)
	return draft{Item: item, folder: agents.RulesDir, doc: document{header, body}, stays: true}
}
