package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/setup/agents"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
)

// tree is the project's folder as it will be once a job's own edits are made,
// so that a dry run plans from the same texts as a real one.
type tree struct {
	root      string
	edited    map[string][]byte   // nil content is a removal
	locations map[string]location // looked up already
	listed    map[string][]string // the documents on the disk, for each folder that was listed already
	modes     map[string]bool     // whether a file is to be executable, where the job decides that
}

// location is where a path leads once its links are followed.
type location struct {
	target string
	isLink bool        // the path's own last element is one
	info   fs.FileInfo // nil when nothing is there
	err    error
}

func openTree(root string) (*tree, error) {
	root, err := filepath.EvalSymlinks(root)
	return &tree{
		root: root, edited: map[string][]byte{}, modes: map[string]bool{},
		locations: map[string]location{".": {target: "."}}, listed: map[string][]string{},
	}, err
}

func (t *tree) abs(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

// locate follows the links in a path, and refuses one that leaves the project.
func (t *tree) locate(name string) location {
	p, known := t.locations[name]
	if !known {
		p = t.lookUp(name)
		t.locations[name] = p
	}
	return p
}

func (t *tree) lookUp(name string) location {
	folder := t.locate(path.Dir(name))
	if folder.err != nil {
		return location{err: folder.err}
	}
	if folder.info != nil && !folder.info.IsDir() {
		return location{err: msg.Usage(msg.SyncNotAFolder(path.Dir(name)))}
	}
	p := location{target: path.Join(folder.target, path.Base(name))}
	p.info, _ = os.Lstat(t.abs(p.target))
	// A Windows junction counts as irregular.
	p.isLink = p.info != nil && p.info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0
	if p.isLink {
		p.target = t.follow(p.target)
		p.info, _ = os.Stat(t.abs(p.target))
	}
	if first, _, _ := strings.Cut(p.target, "/"); !filepath.IsLocal(p.target) || strings.EqualFold(first, ".git") {
		return location{err: msg.Usage(msg.SyncLinkOut(name))}
	}
	return p
}

// follow gives a link's target from the root, or nothing if it has none.
func (t *tree) follow(link string) string {
	target, err := filepath.EvalSymlinks(t.abs(link))
	if err != nil {
		return ""
	}
	relative, _ := filepath.Rel(t.root, target)
	return filepath.ToSlash(relative)
}

func (t *tree) read(name string) (content []byte, exists bool, err error) {
	if content, ok := t.edited[name]; ok {
		return content, content != nil, nil
	}
	p := t.locate(name)
	switch {
	case p.info == nil:
		return nil, false, p.err
	case !p.info.Mode().IsRegular():
		return nil, false, msg.Usage(msg.SyncNotAFile(name))
	}
	content, err = disk.Read(os.DirFS(t.root), p.target)
	return content, err == nil, err
}

// readText is read for a file that is about to be parsed. One that is not there has no text.
func (t *tree) readText(name string) (string, error) {
	content, _, err := t.read(name)
	if err != nil {
		return "", err
	}
	return disk.UserText(name, content)
}

// markdown lists, in order, the documents of a folder of .agents/.
func (t *tree) markdown(folder string) ([]string, error) {
	if err := t.locate(folder).err; err != nil {
		return nil, err
	}
	if _, known := t.listed[folder]; !known {
		names, err := agents.Files(os.DirFS(t.root), folder)
		if errors.Is(err, agents.ErrBadLink) {
			return nil, msg.Usage(msg.SyncLinkOut(folder))
		}
		if err != nil {
			return nil, err
		}
		t.listed[folder] = names
	}
	return t.afterEdits(t.listed[folder], func(name string) bool { return agents.FolderOf(name) == folder }), nil
}

// afterEdits gives a listing of the disk as it will be, in order. belongs says whether a new file is part of it.
func (t *tree) afterEdits(onDisk []string, belongs func(name string) bool) []string {
	names := slices.Clone(onDisk)
	for name := range t.edited {
		if belongs(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		content, edited := t.edited[name]
		return edited && content == nil
	})
}

// ownText gives what the user has written in a file, outside our block.
func (t *tree) ownText(name string) string {
	content, _, _ := t.read(name)
	before, _, after, _ := marked.Cut([]byte(disk.Text(content)))
	return strings.TrimSpace(string(before) + string(after))
}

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
