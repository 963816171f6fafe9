package scaffold

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/importer"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// ImportChoices are what the user asked of an import.
type ImportChoices struct {
	From     string     // the id of the tool whose files are imported; "" takes every tool's
	Change   ToolChange // made along with the import; nil keeps the tools
	ByPerson bool       // only a person can let a role write
}

// Import plans to copy the user's own rules, commands, roles, skills and MCP servers
// into .agents/, and from there to the project's tools. It also gives what it found.
func Import(root string, c ImportChoices) (*Job, []importer.Item, error) {
	var found importer.Result
	j, err := changeSettings(root, func(j *Job, cfg *config.Config) (err error) {
		request := importer.Request{Project: newProject(j.tree), Manifest: j.stored, From: aitool.All(), Was: aitool.Among(cfg.Tools)}
		if c.From != "" {
			request.From = aitool.Among([]string{c.From})
		}
		if c.Change != nil {
			c.Change(cfg)
		}
		request.Will = aitool.Among(cfg.Tools)
		found, err = importer.Find(request)
		if err != nil {
			return err
		}
		j.addWriters(cfg, found.Items, c.ByPerson)
		return j.planImport(found)
	})
	if err != nil {
		return nil, nil, err
	}
	j.warnings = append(j.warnings, found.Notes...)
	return j, found.Items, nil
}

// addWriters lets an imported role write if it could before. Any other role is read-only.
func (j *Job) addWriters(cfg *config.Config, items []importer.Item, byPerson bool) {
	for _, role := range items {
		switch {
		case !role.Writes || role.Outcome != importer.Brought || slices.Contains(cfg.Writers, role.Name):
		case byPerson:
			cfg.Writers = append(slices.Clone(cfg.Writers), role.Name)
		default:
			j.warnings = append(j.warnings, msg.ImportWriterNeedsPerson(role.Name))
		}
	}
}

// planImport plans every copy before any change to an original, so that a stop loses nothing.
func (j *Job) planImport(found importer.Result) error {
	for _, file := range slices.Concat(found.Copies, found.Originals) {
		if file.Executable {
			j.tree.modes[file.Path] = true
		}
		if err := j.edit(file.Path, file.Content); err != nil {
			return err
		}
	}
	return nil
}

// project is the tree as the importer sees it.
type project struct {
	*tree
	ignored func() map[string]bool // what git lists as ignored; nil where there is no git to ask
}

func newProject(t *tree) project {
	return project{t, sync.OnceValue(func() map[string]bool {
		names, err := git.IgnoredFiles(context.Background(), t.root)
		if err != nil {
			return nil
		}
		ignored := map[string]bool{}
		for _, name := range names {
			ignored[strings.TrimSuffix(name, "/")] = true
		}
		return ignored
	})}
}

// IsIgnored also counts a file that lies in an ignored folder, or that a link leads to there.
func (p project) IsIgnored(name string) bool {
	ignored := p.ignored()
	if ignored == nil {
		// Init can run before the repository exists.
		_, hidden := p.ignoreRules().Hides(name)
		return hidden
	}
	for _, file := range []string{name, p.Target(name)} {
		for ; file != "." && file != ""; file = path.Dir(file) {
			if ignored[file] {
				return true
			}
		}
	}
	return false
}

func (p project) Read(name string) ([]byte, bool, error) { return p.read(name) }

func (p project) Files(folder string) ([]string, error) { return p.files(folder) }

func (p project) Target(name string) string { return p.locate(name).target }

func (p project) IsExecutable(name string) bool { return p.isExecutable(name) }

func (p project) Mentioning(texts []string) []string {
	if len(texts) == 0 {
		return nil
	}
	return git.Mentioning(context.Background(), p.root, texts)
}

func (p project) Glob(pattern string) []string {
	// A bad pattern matches nothing.
	files, _ := doublestar.Glob(os.DirFS(p.root), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return files
}

func (p project) Below(names []string) []string {
	ignore := p.ignoreRules()
	var found []string
	// A folder that cannot be listed holds nothing that a tool could read either.
	_ = fs.WalkDir(os.DirFS(p.root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if name == "." || !entry.IsDir() {
			return nil
		}
		_, hidden := ignore.Hides(name + "/any-file")
		if hidden || p.has(name+"/.git") || strings.HasPrefix(entry.Name(), ".") || slices.Contains(toolLeftovers, entry.Name()) || entry.Name() == "vendor" {
			return fs.SkipDir
		}
		for _, wanted := range names {
			if p.has(name + "/" + wanted) {
				found = append(found, name+"/"+wanted)
			}
		}
		return nil
	})
	return found
}

func (p project) has(name string) bool {
	_, err := os.Lstat(p.abs(name))
	return err == nil
}

// movable names the instruction files that hold the user's own rules.
func (t *tree) movable() []string {
	// A file that cannot be read is not offered. Git is not asked what it ignores, because status calls this and must be quick.
	found, _ := importer.FindRootRules(importer.Request{Project: project{t, func() map[string]bool { return nil }}})
	var files []string
	for _, original := range found.Originals {
		files = append(files, original.Path)
	}
	return files
}

// moveRules turns the text of each instruction file into a rule, which every tool gets.
func (j *Job) moveRules() error {
	found, err := importer.FindRootRules(importer.Request{Project: newProject(j.tree), Manifest: j.stored})
	if err != nil {
		return err
	}
	for _, item := range found.Items {
		j.warnings = append(j.warnings, item.Notes...)
	}
	return j.planImport(found)
}
