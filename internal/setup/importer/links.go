package importer

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"parecer/internal/setup/agents"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// moves gives the new place of each rule, command and role whose original is removed, by its old place.
type moves map[string]string

func (s *search) moved() moves {
	gone := map[string]bool{}
	for _, original := range s.Originals {
		gone[original.Path] = true
	}
	m := moves{}
	for _, item := range s.Items {
		if item.Kind != Skill && gone[item.Path] {
			m[item.Path] = item.Target
		}
	}
	return m
}

// followMoves makes the texts that have moved name each other by their new places, and lists the other files that name an old one.
func (s *search) followMoves() {
	m := s.moved()
	if len(m) == 0 {
		return
	}
	// A path, perhaps as the target of a Markdown link.
	paths := regexp.MustCompile(`(\]\(<?|\]: +)?([\pL\d_./~-]+\.(?:mdc?|toml))\b`)
	origin, folders := map[string]string{}, map[string]bool{}
	for from, to := range m {
		origin[to] = from
		if folder, _, inFolder := strings.Cut(from, "/"); inFolder {
			folders[folder+"/"] = true
		}
	}
	for i, file := range s.Copies {
		text := string(file.Content)
		if agents.FolderOf(file.Path) == agents.RulesDir {
			text = agents.RebaseImports(text, agents.RulesDir, agents.RulesDir, func(name string) (string, bool) {
				if target, ok := m[name]; ok {
					return target, true
				}
				return name, false
			})
		}
		// A copy whose original stays is left as it is, so that the next import sees that the two are the same.
		if from, ok := origin[file.Path]; ok {
			text, _ = m.relink(paths, text, path.Dir(from))
		}
		s.Copies[i].Content = []byte(text)
	}
	for _, file := range s.Project.Mentioning(slices.Sorted(maps.Keys(folders))) {
		if _, gone := m[file]; gone || !s.isUsers(file) && !inSource(file) || path.Ext(file) != ".md" {
			continue
		}
		content, _, _ := s.Project.Read(file) // a file that cannot be read names nothing
		if _, old := m.relink(paths, disk.Text(content), path.Dir(file)); old != "" {
			s.Notes = append(s.Notes, msg.ImportOldPath(file, old, m[old]))
		}
	}
}

// relink writes the new place of each moved file that a text in this folder names. It also gives one of the old places.
// The new place is written from the project's root, where agents work and where AGENTS.md carries the rules.
func (m moves) relink(paths *regexp.Regexp, text, folder string) (relinked, old string) {
	relinked = paths.ReplaceAllStringFunc(text, func(found string) string {
		parts := paths.FindStringSubmatch(found)
		link, written := parts[1], parts[2]
		candidates := []string{path.Join(".", written)}
		if link != "" || strings.HasPrefix(written, "../") || strings.HasPrefix(written, "./") {
			candidates = append(candidates, path.Join(folder, written))
		}
		for _, name := range candidates {
			// A file of the root, such as CLAUDE.md, is still there as a shell.
			if target, ok := m[name]; ok && strings.Contains(name, "/") {
				old = name
				return link + target
			}
		}
		return found
	})
	return relinked, old
}
