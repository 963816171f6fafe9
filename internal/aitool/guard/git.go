package guard

import (
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

const (
	hooksPath = "core.hookspath"
	noVerify  = "--no-verify"
)

func (j judge) git(c command) error {
	for len(c.words) > 0 && isFlag(c.words[0]) {
		flag, value, attached := strings.Cut(c.words[0], "=")
		c.words = c.words[1:]
		if !attached && len(c.words) > 0 && slices.Contains([]string{"-C", "-c", "--config-env", "--git-dir", "--work-tree"}, flag) {
			value, c.words = c.words[0], c.words[1:]
		}
		if flag == "-C" {
			c.dir = join(c.dir, value)
		}
		if flag == "-c" || flag == "--config-env" {
			key, value, _ := strings.Cut(value, "=")
			if err := gitSetting(key, value); err != nil {
				return err
			}
		}
	}
	if len(c.words) == 0 {
		return nil
	}
	subcommand := c.words[0]
	c.words = c.words[1:]
	switch subcommand {
	case "commit", "push", "merge", "pull", "rebase", "am":
		return skipsHooks(subcommand, c)
	case "config":
		return gitConfig(c.words)
	case "rm":
		return j.removes(c.dir, operands(c.words)...)
	case "mv":
		return j.move(c)
	default:
		return nil
	}
}

// skipsHooks denies --no-verify, unless it is the value of another flag, and the variables that turn a hook manager off.
func skipsHooks(subcommand string, c command) error {
	for _, variable := range c.env {
		if slices.Contains([]string{"HUSKY=0", "LEFTHOOK=0", "LEFTHOOK=false"}, variable) {
			return deny(msg.GuardSkipsHooks(variable))
		}
	}
	for i := 0; i < len(c.words) && c.words[i] != "--"; i++ {
		word := c.words[i]
		letters, takesNext := shortFlags(word)
		switch {
		case len(word) >= len("--no-veri") && strings.HasPrefix(noVerify, word), // git takes any unambiguous start
			subcommand == "commit" && strings.Contains(letters, "n"):
			return deny(msg.GuardSkipsHooks(noVerify))
		case takesNext, word == "--message", word == "--file":
			i++
		}
	}
	return nil
}

// shortFlags gives the letters of a cluster such as -anm, up to the first that takes a value.
func shortFlags(word string) (letters string, takesNext bool) {
	if !isFlag(word) || strings.HasPrefix(word, "--") {
		return "", false
	}
	if i := strings.IndexAny(word, "mFCcSu"); i >= 0 {
		return word[1:i], i == len(word)-1 && strings.ContainsAny(word[i:], "mFCc")
	}
	return word[1:], false
}

// gitConfig lets a setting be read, and judges one that is set or unset.
func gitConfig(args []string) error {
	var reads, unsets bool
	for _, arg := range args {
		action := strings.TrimPrefix(arg, "--")
		reads = reads || action == "get" || strings.HasPrefix(arg, "--get")
		unsets = unsets || strings.HasPrefix(action, "unset") || strings.HasSuffix(action, "-section")
	}
	names := operands(args)
	for i, key := range names {
		if reads || i == len(names)-1 && !unsets {
			break
		}
		if err := gitSetting(key, names[min(i+1, len(names)-1)]); err != nil {
			return err
		}
	}
	return nil
}

func gitSetting(key, value string) error {
	switch lower := strings.ToLower(key); {
	case lower == hooksPath, strings.HasPrefix(lower, "hook.parecer"), strings.HasPrefix(lower, "include"): // an include can set either
		return deny(msg.GuardSkipsHooks(key))
	case strings.HasPrefix(lower, "alias.") && strings.Contains(value, noVerify):
		return deny(msg.GuardSkipsHooks(noVerify))
	default:
		return nil
	}
}
