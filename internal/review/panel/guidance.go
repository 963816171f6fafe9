package panel

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/sys/disk"
	"parecer/internal/text/marked"
	"parecer/internal/text/msg"
)

// Text is a rule or an instruction, as reviewers get it.
type Text struct{ Path, Body string }

// Guidance is the project's instructions and rules that govern a change.
type Guidance struct {
	Texts      []Text        // the most important first
	Overruled  []string      // those that the branch changed, to no effect
	Unreadable []msg.Message // why some file is left out
}

// Guidance gives what governs these paths.
func (s Source) Guidance(paths []string) (Guidance, error) {
	own, err := readGuidance(s.own.files, paths)
	if err != nil {
		return Guidance{}, err
	}
	g := own
	if s.base != nil {
		g, err = readGuidance(s.base.files, paths)
		if fault, ours := errors.AsType[*msg.Error](err); ours && fault.Exit == msg.ExitUsage {
			// A rule of the base cannot be read, and this branch has mended it.
			g.Unreadable, err = append(g.Unreadable, fault.Message), nil
		}
		if err != nil {
			return Guidance{}, err
		}
	}
	for _, text := range slices.Concat(g.Texts, own.Texts) {
		if !slices.Contains(g.Texts, text) || !slices.Contains(own.Texts, text) {
			g.Overruled = append(g.Overruled, text.Path)
		}
	}
	g.Texts, g.Overruled = withoutRepeats(g.Texts), distinct(g.Overruled)
	return g, nil
}

func readGuidance(files fs.FS, paths []string) (g Guidance, err error) {
	// What was written for reviewers comes before what was written for any agent.
	if err := g.addInstructions(files, paths, "REVIEW.md", ".cursor/BUGBOT.md"); err != nil {
		return g, err
	}
	rules, err := agents.Rules(files)
	if err != nil {
		return g, err
	}
	for _, rule := range rules {
		if governs(rule.Header, paths) {
			g.add(rule.Path, withoutAuthorRules(rule.Body))
		}
	}
	err = g.addInstructions(files, paths, "AGENTS.md", "CLAUDE.md")
	return g, err
}

func (g *Guidance) add(file, body string) {
	if body != "" {
		g.Texts = append(g.Texts, Text{file, body})
	}
}

// addInstructions reads the files of these names, in the root and in each folder above a path.
func (g *Guidance) addInstructions(files fs.FS, paths []string, names ...string) error {
	for _, folder := range foldersAbove(paths) {
		for _, name := range names {
			file := path.Join(folder, name)
			text, faults, err := ReadOptional(files, file)
			if err != nil {
				return err
			}
			g.add(file, usersPart(text))
			g.Unreadable = append(g.Unreadable, faults...)
		}
	}
	return nil
}

// ReadOptional reads a text that a review can do without; "" where there is none. One that
// cannot be read gives a warning and no error, since otherwise the change that mends it could never pass.
func ReadOptional(files fs.FS, file string) (text string, faults []msg.Message, err error) {
	text, err = agents.ReadText(files, file)
	if isAbsent(err) {
		return "", nil, nil
	}
	if fault, ours := errors.AsType[*msg.Error](err); ours && fault.Exit == msg.ExitUsage {
		return "", []msg.Message{fault.Message}, nil
	}
	return text, nil, err
}

// usersPart is an instruction file without sync's block, which repeats the rules.
func usersPart(text string) string {
	if before, _, after, err := marked.Cut([]byte(text)); err == nil {
		text = disk.Text(slices.Concat(before, after))
	}
	text = strings.TrimSpace(text)
	if text == "@AGENTS.md" {
		return "" // that file is sent itself
	}
	return text
}

// foldersAbove lists the root, then each folder that holds a path, outer ones first.
func foldersAbove(paths []string) []string {
	var folders []string
	for _, file := range paths {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return append([]string{"."}, slices.Compact(folders)...)
}

// governs reports whether a rule applies to any of the paths.
func governs(header config.Header, paths []string) bool {
	if len(header.Globs) == 0 || header.Trigger == "always_on" {
		return true
	}
	// The tools take "*.ts" to mean such a file in any folder.
	globs := config.Globs(header.Globs)
	return slices.ContainsFunc(paths, func(file string) bool { return globs.Match(file) || globs.Match(path.Base(file)) })
}

// withoutRepeats sends a text once, where CLAUDE.md is a link to AGENTS.md or a copy of it.
func withoutRepeats(texts []Text) []Text {
	var kept []Text
	for _, text := range texts {
		if !slices.ContainsFunc(kept, func(t Text) bool { return t.Body == text.Body }) {
			kept = append(kept, text)
		}
	}
	return kept
}
