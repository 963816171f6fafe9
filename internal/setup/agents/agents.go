// Package agents reads a project's .agents/ folder, from a work tree or a git
// tree. It alone says where a role is and which files are rules.
package agents

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/config"
)

// The folders of the source of truth.
const (
	Dir          = ".agents"
	RulesDir     = Dir + "/rules"
	WorkflowsDir = Dir + "/workflows"
	RolesDir     = Dir + "/agents"
	ReviewersDir = Dir + "/reviewers"
)

// A skill is a folder of SkillsDir that has a SkillFile.
const (
	SkillsDir = Dir + "/skills"
	SkillFile = "SKILL.md"
)

// Folders lists the folders that hold documents.
func Folders() []string { return []string{RulesDir, WorkflowsDir, RolesDir, ReviewersDir} }

// Document is a rule, a workflow, a role or a reviewer.
type Document struct {
	Name   string
	Path   string // where .agents/ has it
	Target string // where its text is: Path, unless that leads through a link
	config.Document
}

// Rules reads every rule, in order of path. A broken rule must not stop a review, because the change
// that repairs it could then never pass. So a link that leads nowhere is left out, and a header that
// cannot be read stays in the body.
func Rules(fsys fs.FS) ([]Document, error) {
	files, err := Files(fsys, RulesDir)
	if errors.Is(err, ErrBadLink) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var rules []Document
	for _, file := range files {
		target, text, err := read(fsys, file)
		if errors.Is(err, ErrBadLink) || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, err
		}
		parsed, err := config.ParseDocument(file, text)
		if err != nil {
			parsed = config.Document{Body: strings.TrimSpace(text)}
		}
		rules = append(rules, Document{NameOf(file), file, target, parsed})
	}
	return rules, nil
}

// Role gives the file of a role, without reading it. The error for a name that is no role is fs.ErrNotExist.
func Role(fsys fs.FS, name string) (file string, err error) { return find(fsys, name, RolesDir) }

// Reviewer reads the text that reviews under a name: a role's, or one of
// reviewers/. The error for a name that has none is fs.ErrNotExist.
func Reviewer(fsys fs.FS, name string) (Document, error) {
	file, err := find(fsys, name, RolesDir, ReviewersDir)
	if err != nil {
		return Document{}, err
	}
	target, text, err := read(fsys, file)
	if err != nil {
		return Document{}, err
	}
	parsed, err := config.ParseDocument(file, text)
	return Document{name, file, target, parsed}, err
}

// find prefers the shallowest file of a name, and then the first folder.
func find(fsys fs.FS, name string, folders ...string) (string, error) {
	var found []string
	for _, folder := range folders {
		files, err := Files(fsys, folder)
		if err != nil {
			return "", err
		}
		found = append(found, slices.DeleteFunc(files, func(file string) bool { return NameOf(file) != name })...)
	}
	if len(found) == 0 {
		return "", &fs.PathError{Op: "open", Path: RolesDir + "/" + name + ".md", Err: fs.ErrNotExist}
	}
	return slices.MinFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") }), nil
}

// Files lists, in order, the documents at any depth of one of the four folders.
func Files(fsys fs.FS, folder string) ([]string, error) {
	target, err := resolve(fsys, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var files []string
	err = fs.WalkDir(fsys, target, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := folder + strings.TrimPrefix(name, target)
		if !entry.IsDir() && FolderOf(file) == folder {
			files = append(files, file)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}

// FolderOf gives the folder that has a path as one of its documents, or "".
// Only Markdown counts, and neither a hidden file nor a README.
func FolderOf(file string) string {
	base := strings.ToLower(path.Base(file))
	if path.Ext(base) != ".md" || base == "readme.md" || base[0] == '.' {
		return ""
	}
	for _, folder := range Folders() {
		if strings.HasPrefix(file, folder+"/") {
			return folder
		}
	}
	return ""
}

// IsReviewerText reports whether a path holds a role or a reviewer, either of which may be asked to review.
func IsReviewerText(file string) bool {
	folder := FolderOf(file)
	return folder == RolesDir || folder == ReviewersDir
}

// NameOf is a document's file name, or its folder's for Antigravity's <name>/agent.md.
// A rule is never called by name, so its subfolders are part of it.
func NameOf(file string) string {
	folder, name := FolderOf(file), strings.TrimSuffix(file, path.Ext(file))
	switch {
	case folder == RulesDir:
		return strings.ReplaceAll(strings.TrimPrefix(name, folder+"/"), "/", "-")
	case folder == RolesDir && path.Base(name) == "agent" && path.Dir(name) != folder:
		return path.Base(path.Dir(name))
	}
	return path.Base(name)
}

// SkillOf gives the name of the skill whose SkillFile is at this path, or "".
func SkillOf(file string) string {
	if path.Base(file) != SkillFile || path.Dir(path.Dir(file)) != SkillsDir {
		return ""
	}
	return path.Base(path.Dir(file))
}
