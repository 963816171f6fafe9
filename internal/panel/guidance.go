package panel

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/agents"
	"parecer/internal/config"
	"parecer/internal/disk"
	"parecer/internal/msg"
	"parecer/internal/reconcile"
)

// Text is a rule or an instruction, as reviewers get it.
type Text struct{ Path, Body string }

// Guidance gives the project's instructions and rules that govern the paths, in
// order of worth. overruled names those that the branch changed, to no effect.
func (s Source) Guidance(paths []string) (texts []Text, overruled []string, err error) {
	own, err := guidance(s.own.files, paths)
	if err != nil {
		return nil, nil, err
	}
	if s.base == nil {
		return withoutRepeats(own), nil, nil
	}
	texts, err = guidance(s.base.files, paths)
	if err != nil {
		return nil, nil, err
	}
	for _, text := range slices.Concat(texts, own) {
		if !slices.Contains(texts, text) || !slices.Contains(own, text) {
			overruled = append(overruled, text.Path)
		}
	}
	return withoutRepeats(texts), distinct(overruled), nil
}

func guidance(files fs.FS, paths []string) ([]Text, error) {
	// What was written for reviewers comes before what was written for any agent.
	forReviewers, err := instructions(files, paths, "REVIEW.md", ".cursor/BUGBOT.md")
	if err != nil {
		return nil, err
	}
	forAgents, err := instructions(files, paths, "AGENTS.md", "CLAUDE.md")
	if err != nil {
		return nil, err
	}
	documents, err := agents.Rules(files)
	if err != nil {
		return nil, err
	}
	var rules []Text
	for _, rule := range documents {
		if governs(rule.Header, paths) {
			rules = append(rules, Text{rule.Path, withoutAuthorRules(rule.Body)})
		}
	}
	return slices.DeleteFunc(slices.Concat(forReviewers, rules, forAgents), func(t Text) bool { return t.Body == "" }), nil
}

// instructions reads the files of these names, in the root and in each folder above a path.
func instructions(files fs.FS, paths []string, names ...string) ([]Text, error) {
	var texts []Text
	for _, folder := range foldersAbove(paths) {
		for _, name := range names {
			file := path.Join(folder, name)
			text, err := agents.ReadText(files, file)
			// A broken one never stops a review, or the change that mends it could not pass.
			if isAbsent(err) || msg.ExitOf(err) == msg.ExitUsage {
				continue
			}
			if err != nil {
				return nil, err
			}
			texts = append(texts, Text{file, usersPart(text)})
		}
	}
	return texts, nil
}

// usersPart is an instruction file without sync's block, which repeats the rules.
func usersPart(text string) string {
	if before, _, after, err := reconcile.Cut([]byte(text)); err == nil {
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
