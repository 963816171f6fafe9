// Package hookmanager reads and edits the files that husky and lefthook have a
// team commit: the gate's lines in them, and the project's own jobs.
package hookmanager

import (
	"io/fs"
	"strings"

	"parecer/internal/config"
)

// The hooks that the gate runs in.
const (
	PreCommit = "pre-commit"
	PrePush   = "pre-push"
)

// HuskyDir holds husky's committed hooks.
const HuskyDir = ".husky"

// LaunchDir, in the common git directory, holds a script named parecer that
// starts the binary. Committed files reach it through ViaLauncher, and so hold
// no path of one machine, work under a GUI's short PATH, and in a fresh clone
// use the parecer on PATH. They hold no double quote, which lefthook mangles on Windows.
const (
	LaunchDir   = "parecer/launch"
	ViaLauncher = "PATH=$(git rev-parse --git-common-dir)/" + LaunchDir + ":$PATH parecer"
)

// ConfigKey names a variable of the hook that init puts in git's config.
func ConfigKey(hook, variable string) string { return "hook.parecer-" + hook + "." + variable }

func huskyCommand(hook string) string {
	command := ViaLauncher + " hook " + hook + " --via=husky"
	if hook == PrePush {
		command += ` "$@" <"$refs"`
	}
	return command
}

func lefthookCommand(hook string) string {
	command := ViaLauncher + " hook " + hook + " --via=lefthook "
	if hook == PrePush {
		command += "'{1}' "
	}
	return command + "{files}"
}

// warning is printed by sh, where there may be no parecer to translate it. It is part of
// a plain YAML value, a JSON string and a quoted word, so it holds no colon and no quote.
func warning(language config.Language) string {
	if language == config.Portuguese {
		return "Nada foi revisado. Instale o parecer e execute parecer init neste clone."
	}
	return "Nothing was reviewed. Install parecer, then run parecer init in this clone."
}

// onlyAfterInit runs the command only where init has run. There, a missing binary still blocks.
func onlyAfterInit(hook, command string, language config.Language) string {
	return "if git config " + ConfigKey(hook, "event") + " >/dev/null; then " + command +
		"; else echo '" + warning(language) + "' >&2; fi"
}

// rewriteCalls rewrites every call of the gate in a text with form. A call that the user has edited does not match, and stays.
func rewriteCalls(text string, form func(hook, command string) string) string {
	for _, hook := range []string{PreCommit, PrePush} {
		for _, command := range []string{huskyCommand(hook), lefthookCommand(hook)} {
			for _, language := range []config.Language{config.English, config.Portuguese} {
				text = strings.ReplaceAll(text, onlyAfterInit(hook, command, language), command)
			}
			text = strings.ReplaceAll(text, command, form(hook, command))
		}
	}
	return text
}

// strict leaves a call as it is, so that it fails where parecer is missing.
func strict(_, command string) string { return command }

// ForSettings makes the gate's lines in a text do what gate.without_parecer says.
func ForSettings(text string, cfg config.Config) string {
	if cfg.Gate.WithoutParecer != config.WarnWithout {
		return rewriteCalls(text, strict)
	}
	return rewriteCalls(text, func(hook, command string) string { return onlyAfterInit(hook, command, cfg.Language) })
}

// Edit is a committed file's new text.
type Edit struct {
	Path string
	New  string
	Mode fs.FileMode
}

// Outdated lists the committed files whose lines do not follow gate.without_parecer yet.
func Outdated(project fs.FS, cfg config.Config) ([]Edit, error) {
	var edits []Edit
	var names []string
	for _, folder := range HuskyFolders(project) {
		names = append(names, folder+"/"+PreCommit, folder+"/"+PrePush)
	}
	for _, name := range append(names, FindConfig(project)) {
		info, err := fs.Lstat(project, name)
		if err != nil {
			continue
		}
		// Init writes through no link, so only a plain file can hold its lines.
		if !info.Mode().IsRegular() {
			continue
		}
		data, err := fs.ReadFile(project, name)
		if err != nil {
			return nil, err
		}
		text := ForSettings(string(data), cfg)
		if text != string(data) {
			edits = append(edits, Edit{name, text, info.Mode().Perm()})
		}
	}
	return edits, nil
}
