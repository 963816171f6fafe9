package guard

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

// rule judges a command whose words are its arguments alone.
type rule func(judge, command) error

func (j judge) command(c command) error {
	if err := j.writes(c.dir, c.outputs...); err != nil {
		return err
	}
	for _, variable := range c.env {
		if strings.HasPrefix(variable, "GIT_CONFIG_") && strings.Contains(strings.ToLower(variable), hooksPath) {
			return deny(msg.GuardSkipsHooks("core.hooksPath"))
		}
	}
	if len(c.words) == 0 {
		return nil
	}
	judgeProgram := ruleOf(c.words[0])
	if judgeProgram == nil {
		return nil
	}
	c.words = c.words[1:]
	return judgeProgram(j, c)
}

// ruleOf gives the rule of a program, and nil for one that does not concern us.
func ruleOf(word string) rule {
	switch programOf(word) {
	case "git":
		return judge.git
	case "parecer":
		return judge.parecer
	case "npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx":
		return judge.packageRunner
	case "env", "sudo", "doas", "command", "exec", "nohup", "nice", "time", "timeout", "xargs", "winpty":
		return judge.wrapper
	case "sh", "bash", "zsh", "dash", "ksh":
		return judge.shell
	case "powershell", "pwsh", "cmd":
		return judge.windowsShell
	case "eval", "invoke-expression", "iex":
		return func(j judge, c command) error { return j.script(strings.Join(c.words, " "), Shell, c.dir) }
	case "apply_patch":
		return func(j judge, c command) error { return j.edits(parsePatch(strings.Join(c.words, "")+c.input), c.dir) }
	case "rm", "rmdir", "unlink", "shred", "del", "erase", "rd", "remove-item", "ri":
		return func(j judge, c command) error { return j.removes(c.dir, operands(c.words)...) }
	case "tee", "touch", "truncate", "mkdir", "chmod", "new-item", "ni", "set-content", "add-content", "ac",
		"clear-content", "out-file", "tee-object", "rename-item", "ren":
		return func(j judge, c command) error { return j.writes(c.dir, operands(without(c.words, "-value"))...) }
	case "cp", "ln", "install", "rsync", "copy", "copy-item":
		return judge.copy
	case "mv", "move", "move-item":
		return judge.move
	case "sed", "perl":
		return judge.streamEditor
	case "find":
		return judge.find
	case "dd":
		return judge.dd
	default:
		return nil
	}
}

// wrapper judges the program that one such as sudo or env starts.
// We take the first word that has a rule, so we need not know the wrapper's flags.
func (j judge) wrapper(c command) error {
	start := slices.IndexFunc(c.words, func(word string) bool { return ruleOf(word) != nil && !strings.Contains(word, "=") })
	if start < 0 {
		return nil
	}
	j.depth++
	if j.depth > maxDepth {
		return deny(msg.GuardDeepCommand())
	}
	c.env, c.words = slices.Concat(c.env, c.words[:start]), c.words[start:]
	return j.command(c)
}

func (j judge) shell(c command) error {
	for i, word := range c.words {
		if hasShortFlag(word, 'c') && i+1 < len(c.words) {
			return j.script(c.words[i+1], Shell, c.dir)
		}
	}
	return j.script(c.input, Shell, c.dir)
}

func (j judge) windowsShell(c command) error {
	start := slices.IndexFunc(c.words, func(word string) bool {
		return slices.Contains([]string{"-command", "-c", "/c", "//c"}, strings.ToLower(word))
	})
	return j.script(strings.Join(c.words[start+1:], " "), PowerShell, c.dir)
}

func (j judge) copy(c command) error {
	sources, target := sourcesAndTarget(c.words)
	targets := []string{target}
	for _, source := range sources {
		targets = append(targets, path.Join(slashed(target), path.Base(slashed(source))))
	}
	return j.writes(c.dir, targets...)
}

// move lets a story's folder be renamed, since its records move whole.
func (j judge) move(c command) error {
	sources, _ := sourcesAndTarget(c.words)
	if err := j.writes(c.dir, sources...); err != nil {
		return err
	}
	return j.copy(c)
}

func sourcesAndTarget(args []string) (sources []string, target string) {
	for i, arg := range args[:max(len(args)-1, 0)] {
		if arg == "-t" || strings.EqualFold(arg, "-destination") {
			return operands(slices.Concat(args[:i], args[i+2:])), args[i+1]
		}
	}
	names := operands(args)
	if len(names) < 2 {
		return nil, unknown
	}
	return names[:len(names)-1], names[len(names)-1]
}

func (j judge) streamEditor(c command) error {
	if !slices.ContainsFunc(c.words, func(word string) bool { return hasShortFlag(word, 'i') || strings.HasPrefix(word, "--in-place") }) {
		return nil
	}
	return j.writes(c.dir, operands(c.words)...)
}

func (j judge) find(c command) error {
	if !slices.Contains(c.words, "-delete") {
		return nil
	}
	return j.writes(c.dir, c.words[:slices.IndexFunc(c.words, isFlag)]...)
}

func (j judge) dd(c command) error {
	for _, word := range c.words {
		if target, ok := strings.CutPrefix(word, "of="); ok {
			return j.writes(c.dir, target)
		}
	}
	return nil
}

// hasShortFlag reports whether a word is a cluster of one-letter flags with this one in it.
func hasShortFlag(word string, letter rune) bool {
	cluster, _, _ := strings.Cut(word, ".") // sed -i.bak
	return isFlag(cluster) && !strings.HasPrefix(cluster, "--") && strings.ContainsRune(cluster, letter)
}

// without drops a flag, in any letter case, and its value.
func without(args []string, flag string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, flag) })
	if i < 0 {
		return args
	}
	return slices.Concat(args[:i], args[min(i+2, len(args)):])
}
