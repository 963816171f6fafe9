package guard

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// onlyReads reports whether a call surely changes nothing. Codex has no tool for reading but its shell, so a few plain
// commands pass. Git is not among them, since its flags and settings can write. A command may have no expansions,
// and PowerShell must split it into the same words as a POSIX shell.
func onlyReads(call Call) bool {
	if call.Kind != Shell && call.Kind != PowerShell {
		return call.Kind == Read
	}
	file, err := parseShell(call.Command)
	if err != nil {
		return false
	}
	// PowerShell takes curly quotes for quotes, and splits lines where a POSIX shell joins them.
	if strings.ContainsAny(call.Command, "‘’‚‛“”„\r\x00") || strings.Contains(call.Command, "\\\n") {
		return false
	}
	reads := true
	syntax.Walk(file, func(node syntax.Node) bool {
		reads = reads && nodeReads(node)
		return reads
	})
	return reads
}

func nodeReads(node syntax.Node) bool {
	switch node := node.(type) {
	case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.Lit:
		return true
	case *syntax.Stmt:
		return !node.Background && !node.Coprocess
	case *syntax.SglQuoted:
		return !node.Dollar
	case *syntax.DblQuoted:
		return !node.Dollar && !strings.ContainsAny(strings.ReplaceAll(quotedText(node.Parts), `\"`, "$"), "$`")
	case *syntax.Redirect:
		return node.Op == syntax.RdrOut && node.Word.Lit() == "/dev/null" || node.Op == syntax.DplOut && node.Word.Lit() == "1"
	case *syntax.CallExpr:
		return len(node.Args) > 0 && callReads(node.Args)
	default:
		return false
	}
}

func callReads(words []*syntax.Word) bool {
	var args []string
	var bare strings.Builder
	for _, word := range words[1:] {
		// The shell removes quotes and backslashes, so they could hide a flag.
		args = append(args, strings.ReplaceAll(wordText(word), `\`, ""))
		for _, part := range word.Parts {
			if lit, ok := part.(*syntax.Lit); ok {
				bare.WriteString(lit.Value + " ")
			}
		}
	}
	if !plain(bare.String()) {
		return false
	}
	// A pattern could match a file that is named like a flag.
	literal := !strings.ContainsAny(bare.String(), "*?[")
	switch strings.ToLower(words[0].Lit()) {
	case "cat", "head", "tail", "nl", "wc", "ls", "grep", "pwd", "cd", "echo",
		"get-content", "get-childitem", "select-string", "select-object":
		return true
	case "rg":
		return literal && !startsWithAny(args, "--pre", "--hostname-bin")
	case "find":
		return literal && !startsWithAny(args, "-exec", "-ok", "-delete", "-fprint", "-fls")
	case "sed":
		return literal && len(args) >= 2 && args[0] == "-n" && printsLines(args[1]) && !startsWithAny(args[1:], "-")
	default:
		return false
	}
}

// plain reports whether unquoted text has no braces, and backslashes only as in a Windows path.
func plain(text string) bool {
	after := strings.Split(text, `\`)[1:]
	return !strings.ContainsAny(text, "{}$") && !slices.ContainsFunc(after, func(rest string) bool { return !startsName(rest) })
}

// printsLines reports whether a sed script is like 10,20p.
func printsLines(script string) bool { return strings.Trim(script, "0123456789,$p;") == "" }

func startsWithAny(args []string, prefixes ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}
