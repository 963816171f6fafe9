package scaffold

import (
	"os"
	"path"
	"slices"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// maxFiles is how many files a folder of skills, or of a tool's rules, commands or roles, may hold.
const maxFiles = 5000

// toolLeftovers is what programs leave beside a person's files.
var toolLeftovers = []string{".git", "node_modules", "__pycache__", ".venv", ".DS_Store", "Thumbs.db"}

// files lists, in order, the files at any depth of a folder. A link that cannot be followed is listed, and its reading fails.
func (t *tree) files(folder string) ([]string, error) {
	var names []string
	if err := t.collect(folder, nil, &names); err != nil {
		return nil, err
	}
	return t.afterEdits(names, func(name string) bool { return strings.HasPrefix(name, folder+"/") }), nil
}

// collect adds what is at or under a name. above holds the folders that it is inside of, to which a link may lead back.
func (t *tree) collect(name string, above []string, names *[]string) error {
	p := t.locate(name)
	switch {
	case p.info == nil && p.err == nil, slices.Contains(above, p.target):
		return nil
	case len(*names) >= maxFiles:
		return msg.Usage(msg.ImportTooManyFiles(above[0], maxFiles))
	case p.info == nil || !p.info.IsDir():
		if len(above) > 0 {
			*names = append(*names, name)
		}
		return nil
	}
	entries, err := os.ReadDir(t.abs(p.target))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if slices.Contains(toolLeftovers, entry.Name()) {
			continue
		}
		if err := t.collect(path.Join(name, entry.Name()), append(above, p.target), names); err != nil {
			return err
		}
	}
	return nil
}

// isExecutable reports whether a file is a script, or will be written as one.
func (t *tree) isExecutable(name string) bool {
	if executable, isSet := t.modes[name]; isSet {
		return executable
	}
	info := t.locate(name).info
	return info != nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0
}

// ignoreRules are those of the project's own .gitignore, which every clone shares.
func (t *tree) ignoreRules() git.Ignore {
	content, _, _ := t.read(".gitignore")
	return git.ParseIgnore(disk.Text(content))
}
