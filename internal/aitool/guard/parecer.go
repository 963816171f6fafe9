package guard

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

// parecer denies the commands that only a person may run. "review --record" is
// not among them: it depends on what is installed, which the command itself checks.
func (j judge) parecer(c command) error {
	names := append(operands(c.words), "", "")
	switch {
	case names[0] == "push" && hasFlag(c.words, "--draft"):
		return deny(msg.GuardPerson("parecer push --draft"))
	case names[0] == "push":
		return skipsHooks("push", c)
	// In a longer command, --help may be the value of a flag.
	case len(c.words) <= 3 && (slices.Contains(c.words, "--help") || slices.Contains(c.words, "-h")) && !setsValue(c.words):
		return nil
	case names[0] == "triage", names[0] == "waive", names[0] == "allow", names[0] == "uninstall", names[0] == "save", names[0] == "ui":
		return deny(msg.GuardPerson("parecer " + names[0]))
	case names[0] == "spec" && names[1] == "approve":
		return deny(msg.GuardPerson("parecer spec approve"))
	case names[0] == "evidence":
		return j.wrapper(c)
	}
	name, changes := settingsCommand(names, c.words)
	if changes && j.hasSettings(c.dir) {
		return deny(msg.GuardSettingsCommand(name))
	}
	return nil
}

// settingsCommand names a command that may change the settings or a reviewer's text.
func settingsCommand(names, words []string) (name string, changes bool) {
	switch {
	case names[0] == "backends":
		return "parecer backends " + names[1], names[1] == "add" || names[1] == "remove"
	case hasFlag(words, "--dry-run"):
		return "", false
	case names[0] == "init":
		// A plain init only installs the hooks in a fresh clone, and a hook's own message tells the agent to run it.
		isChoice := func(word string) bool {
			return !slices.Contains([]string{"init", "--yes", "-y", "--verbose"}, word)
		}
		return "parecer init", slices.ContainsFunc(words, isChoice)
	default:
		return "parecer upgrade", names[0] == "upgrade"
	}
}

// hasSettings reports whether a folder is in a project that is set up. An agent may set up a new one.
func (j judge) hasSettings(dir string) bool {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		if j.disk.Exists(dir + "/.agents/config.toml") {
			return true
		}
		if j.disk.Exists(dir + "/.git") {
			return false // a repository inside the project is a project of its own
		}
	}
	return false
}

// packageRunner judges a parecer that is started as an npm package, as in "npx parecer@1 waive".
func (j judge) packageRunner(c command) error {
	for i, word := range c.words {
		name, _, _ := strings.Cut(word, "@")
		if programOf(name) != "parecer" {
			continue
		}
		// The first may only name the package, as in "npx -p parecer parecer waive".
		rest := c
		rest.words = slices.DeleteFunc(slices.Clone(c.words[i+1:]), func(word string) bool { return word == "--" || word == "parecer" })
		return j.parecer(rest)
	}
	return nil
}

// hasFlag reports whether a switch is on.
func hasFlag(words []string, flag string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		name, value, _ := strings.Cut(word, "=")
		return name == flag && value != "false"
	})
}

// setsValue reports whether a flag comes before the last word, which may then be its value.
func setsValue(words []string) bool { return slices.ContainsFunc(words[:len(words)-1], isFlag) }
