package importer

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

func (s *search) skills(t aitool.Tool) {
	for _, folder := range s.own[t.ID].Skills {
		files := s.files(folder)
		mains := skillFiles(folder, files)
		for _, main := range files {
			item, ok := s.begin(t, Skill, main)
			var inside []string
			if mains[path.Dir(main)] == main {
				inside = s.usersFilesIn(path.Dir(main), files)
			}
			switch {
			case len(inside) > 0:
				s.skill(item, inside)
			case ok && path.Dir(main) == folder:
				// A link that leads out of the project may be a whole skill.
				if _, _, err := s.Project.Read(main); err != nil {
					s.leaveUnread(item, err)
				}
			}
		}
	}
}

// skillFiles gives each skill's main file by its folder. Skills may be sorted into subfolders,
// but one that lies inside another skill is only a file of that skill.
func skillFiles(folder string, files []string) map[string]string {
	mains := map[string]string{}
	// The search goes backward, so that our SKILL.md is taken rather than the skill.md that it was made from.
	for _, file := range slices.Backward(files) {
		if strings.EqualFold(path.Base(file), agents.SkillFile) && path.Dir(file) != folder {
			mains[path.Dir(file)] = file
		}
	}
	for skill := range mains {
		for outer := path.Dir(skill); outer != folder; outer = path.Dir(outer) {
			if mains[outer] != "" {
				delete(mains, skill)
			}
		}
	}
	return mains
}

// usersFilesIn picks from sorted files. It also finds a file that the user has added to our copy of a skill.
func (s *search) usersFilesIn(folder string, files []string) []string {
	from, _ := slices.BinarySearch(files, folder+"/")
	to, _ := slices.BinarySearch(files, folder+"0") // the byte after the slash
	return slices.DeleteFunc(slices.Clone(files[from:to]), func(file string) bool { return !s.isUsers(file) })
}

// skill brings all of a skill's files, or none.
func (s *search) skill(item Item, files []string) {
	main := item.Path
	item.Path = path.Dir(main)
	item.Name = path.Base(item.Path)
	item.Target = agents.SkillsDir + "/" + item.Name
	if s.Project.Target(item.Target) == s.Project.Target(item.Path) {
		return // .agents/ links to it
	}
	if s.isUsers(main) && s.leavesIgnored(item, main) {
		return
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		// A .env file is left out below, where it also keeps the original from being moved.
		return !isSecretFile(file, nil) && s.leavesIgnored(s.item(item.tool, Other, file), file)
	})
	copies, secrets, err := s.skillCopies(item, files)
	if err != nil {
		s.leaveUnread(item, err)
		return
	}
	namesake := s.namesake(Skill, item.Name)
	missing, differs := s.compare(copies)
	switch {
	case differs || namesake != "" && namesake != item.Target+"/"+agents.SkillFile:
		s.leave(item, msg.ImportNameTaken(item.Path, cmp.Or(namesake, item.Target)))
		return
	case len(missing) == 0:
		item.Outcome = Present
	default:
		item.Outcome, item.Notes = Brought, secrets
	}
	for _, file := range missing {
		s.place(file)
	}
	s.add(item)
	// With a secret in it, the original stays whole. So does a skill.md, which on Windows is the very file that sync writes.
	if len(secrets) == 0 && slices.Contains(files, item.Path+"/"+agents.SkillFile) && !slices.ContainsFunc(files, func(file string) bool { return !s.isMoved(item, file) }) {
		s.removeSkill(item, copies)
	}
}

func (s *search) skillCopies(item Item, files []string) (copies []File, secrets []msg.Message, err error) {
	for _, file := range files {
		content, _, err := s.Project.Read(file)
		if err != nil {
			return nil, nil, err
		}
		name := file[len(item.Path):]
		if strings.EqualFold(name, "/"+agents.SkillFile) {
			name = "/" + agents.SkillFile
			content, err = s.portableSkill(item, file, content)
			if err != nil {
				return nil, nil, err
			}
		}
		// A copy that the user made by hand is the same skill as it stands.
		if byHand, _, _ := s.read(item.Target + name); reconcile.Sum(byHand) != reconcile.Sum(content) {
			content = repointed(content, item.Path, item.Target)
		}
		if isSecretFile(file, content) {
			secrets = append(secrets, msg.ImportSecretFile(file))
			continue
		}
		content, variables := withoutSecrets(item.Name, content)
		if len(variables) > 0 {
			secrets = append(secrets, msg.ImportSecret(file, strings.Join(variables, ", ")))
		}
		// An empty file must not read as a removal.
		copies = append(copies, File{item.Target + name, append([]byte{}, content...), s.Project.IsExecutable(file)})
	}
	return copies, secrets, nil
}

// repointed makes a skill that calls its own scripts by their path find them in its new folder.
func repointed(content []byte, from, to string) []byte {
	if !isText(content) || !bytes.Contains(content, []byte(from)) {
		return content
	}
	mention := regexp.MustCompile(`(~/|HOME\}?/)?` + regexp.QuoteMeta(from) + `[\w-]*`)
	return mention.ReplaceAllFunc(content, func(found []byte) []byte {
		if string(found) != from {
			return found // a longer name, or a skill of the home folder
		}
		return []byte(to)
	})
}

// noteOldPaths names the other copies that still point into the folder which a skill has left.
func (s *search) noteOldPaths() {
	mentioning := slices.DeleteFunc(slices.Clone(s.Copies), func(file File) bool {
		return bytes.Count(file.Content, []byte("/skill")) == bytes.Count(file.Content, []byte(agents.SkillsDir))
	})
	for i, item := range s.Items {
		if item.Kind != Skill || item.Outcome != Brought || !s.isMoved(item, item.Path) {
			continue
		}
		for _, file := range mentioning {
			if !bytes.Equal(repointed(file.Content, item.Path, item.Target), file.Content) {
				s.Items[i].Notes = append(s.Items[i].Notes, msg.ImportOldPath(file.Path, item.Path, item.Target))
			}
		}
	}
}

// portableSkill gives SKILL.md what the strictest tools need: a header that is valid YAML, with a name and a description, and nothing before it.
func (s *search) portableSkill(item Item, file string, content []byte) ([]byte, error) {
	doc, err := s.readDocument(file, "")
	if err != nil {
		return nil, err
	}
	name, description := doc.header.text("name"), doc.header.text("description")
	parts := frontmatter.Split(string(content))
	if _, isYAML := parseFields(parts.Header); isYAML && name != "" && description != "" && parts.Open[0] == '-' {
		return content, nil
	}
	head := fields{}.withText("name", cmp.Or(name, item.Name)).withText("description", cmp.Or(doc.description(), item.Name))
	doc.header = append(head, doc.header.without("name", "description")...)
	return doc.bytes()
}

// compare gives the copies that .agents/ lacks, and whether it has another text for any.
func (s *search) compare(copies []File) (missing []File, differs bool) {
	for _, file := range copies {
		content, exists, err := s.read(file.Path)
		switch {
		case err != nil, exists && reconcile.Sum(content) != reconcile.Sum(file.Content):
			return nil, true
		case !exists:
			missing = append(missing, file)
		}
	}
	return missing, false
}

// removeSkill leaves each file that sync would write again just as it is.
func (s *search) removeSkill(item Item, copies []File) {
	synced := slices.ContainsFunc(s.Will, func(t aitool.Tool) bool { return t.Skills == path.Dir(item.Path) })
	for _, file := range copies {
		original := item.Path + file.Path[len(item.Target):]
		content, _, _ := s.Project.Read(original) // it was read a moment ago
		if !synced || !bytes.Equal(content, file.Content) {
			s.Originals = append(s.Originals, File{Path: original})
		}
	}
}
