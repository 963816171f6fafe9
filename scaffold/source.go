package scaffold

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"parecer/internal/aitool/mcp"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
)

// source is .agents/ as the shell templates see it.
type source struct {
	Rules, Workflows, Roles []document

	tree    *tree
	servers []mcp.Server
	shells  []shellTemplate // of the tools that are on
}

// document is a rule, a workflow or a role. The template of a shell that is written
// for each of them is given the document, and can reach the whole source through it.
type document struct {
	*source
	Name, Path, Description, Body string
	ReadOnly                      bool   // of a role
	When                          string // of a rule that is not always on
	NamedOnly                     bool   // of a rule that AGENTS.md has no room for

	header config.Header
}

func readSource(t *tree, writers []string) (*source, error) {
	s := &source{tree: t}
	var errs [3]error
	s.Rules, errs[0] = s.readFolder(agents.RulesDir)
	s.Workflows, errs[1] = s.readFolder(agents.WorkflowsDir)
	s.Roles, errs[2] = s.readFolder(agents.RolesDir)
	for i, role := range s.Roles {
		s.Roles[i].ReadOnly = !slices.Contains(writers, role.Name)
	}
	for i, rule := range s.Rules {
		if slices.Contains([]string{"glob", "model_decision", "manual"}, rule.header.Trigger) {
			s.Rules[i].When = cmp.Or(strings.Join(rule.header.Globs, ", "), rule.Description)
		}
	}
	return s, cmp.Or(errs[:]...)
}

func (s *source) readFolder(folder string) ([]document, error) {
	files, err := s.tree.markdown(folder)
	if err != nil {
		return nil, err
	}
	docs := make([]document, 0, len(files))
	named := map[string]string{}
	for _, file := range files {
		doc, err := s.readDocument(file)
		if err != nil {
			return nil, err
		}
		name := strings.ToLower(doc.Name)
		if other := named[name]; other != "" {
			return nil, msg.Usage(msg.SyncSameName(other, file))
		}
		docs, named[name] = append(docs, doc), file
	}
	return docs, nil
}

func (s *source) readDocument(file string) (document, error) {
	// A path is written into commands, imports and headers, so it may hold only plain characters.
	if !isPlainName(strings.ReplaceAll(file, "/", "")[1:]) || !isPlainName(agents.NameOf(file)) {
		return document{}, msg.Usage(msg.SyncBadName(file))
	}
	text, err := s.tree.readText(file)
	if err != nil {
		return document{}, err
	}
	parsed, err := config.ParseDocument(file, text)
	name := agents.NameOf(file)
	description := cmp.Or(strings.TrimSpace(parsed.Header.Description), name)
	return document{source: s, Name: name, Path: file, Description: description, Body: parsed.Body, header: parsed.Header}, err
}

func isPlainName(name string) bool {
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", r)
	}
	return name != "" && name[0] != '.' && name[0] != '-' && !strings.ContainsFunc(name, odd)
}

// Path is what a shell names as its origin when it is written from the whole source, and not from one document.
func (*source) Path() string { return ".agents/" }

// ReadOnlyRoles names the roles that may not write.
func (s *source) ReadOnlyRoles() []string {
	names := []string{}
	for _, role := range s.Roles {
		if role.ReadOnly {
			names = append(names, role.Name)
		}
	}
	return names
}

// Writes reports whether one of the tools that are on has a shell at this path.
func (s *source) Writes(name string) bool {
	return slices.ContainsFunc(s.shells, func(sh shellTemplate) bool { return sh.path == name })
}

// HasOwnText reports whether the user has written in a file, outside our block.
func (s *source) HasOwnText(name string) bool { return s.tree.ownText(name) != "" }

// Roles names the roles of the project at root: those that may not write, and those that may.
func Roles(root string, cfg config.Config) (readOnly, writers []string, err error) {
	t, err := openTree(root)
	if err != nil {
		return nil, nil, err
	}
	s, err := readSource(t, cfg.Writers)
	if err != nil {
		return nil, nil, err
	}
	for _, role := range s.Roles {
		if !role.ReadOnly {
			writers = append(writers, role.Name)
		}
	}
	return s.ReadOnlyRoles(), writers, nil
}
