package guard

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"parecer/internal/text/msg"
)

// maxDepth bounds scripts inside scripts, as in sh -c "eval ...".
const maxDepth = 8

// unknown stands in a word for what only the shell can work out, such as a variable.
const unknown = "$"

// command is one simple command of a script.
type command struct {
	dir     string
	env     []string // NAME=value
	words   []string
	outputs []string // the targets of its redirections
	input   string   // its here-document
}

// script judges every command of a script.
func (j judge) script(line string, kind Kind, dir string) error {
	j.depth++
	if j.depth > maxDepth {
		return deny(msg.GuardDeepCommand())
	}
	j.line = line
	for _, c := range commandsIn(line, kind, dir) {
		if err := j.command(c); err != nil {
			return err
		}
	}
	return nil
}

// commandsIn lists the commands of a script. Tools on Windows send PowerShell under the
// name of a POSIX shell, so a script that does not parse as POSIX is read as PowerShell.
func commandsIn(line string, kind Kind, dir string) []command {
	if kind == Shell {
		if file, err := parseShell(line); err == nil {
			return shellCommands(file.Stmts, dir)
		}
	}
	return powerShellCommands(line, dir)
}

func parseShell(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line), "")
}

// shellCommands lists the simple commands of some statements, each with the folder where it runs.
// A cd inside a subshell ends with that subshell.
func shellCommands(stmts []*syntax.Stmt, dir string) []command {
	var commands []command
	visit := func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			commands = append(commands, shellCommands(node.Stmts, dir)...)
			return false
		case *syntax.CmdSubst:
			commands = append(commands, shellCommands(node.Stmts, dir)...)
			return false
		case *syntax.Stmt:
			c := commandOf(node, dir)
			commands, dir = append(commands, c), c.dirAfter()
		}
		return true
	}
	for _, stmt := range stmts {
		syntax.Walk(stmt, visit)
	}
	return commands
}

func commandOf(stmt *syntax.Stmt, dir string) command {
	c := command{dir: dir}
	var assigns []*syntax.Assign
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		assigns = cmd.Assigns
		for _, word := range cmd.Args {
			c.words = append(c.words, wordText(word))
		}
	case *syntax.DeclClause:
		assigns = cmd.Args
	}
	for _, a := range assigns {
		if a.Name != nil && a.Value != nil {
			c.env = append(c.env, a.Name.Value+"="+wordText(a.Value))
		}
	}
	for _, r := range stmt.Redirs {
		switch {
		case r.Hdoc != nil:
			c.input = quotedText(r.Hdoc.Parts)
		case strings.Contains(r.Op.String(), ">"):
			c.outputs = append(c.outputs, wordText(r.Word))
		}
	}
	return c
}

// wordText gives a word without its quotes.
func wordText(word *syntax.Word) string {
	var b strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(unescape(part.Value))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(strings.ReplaceAll(quotedText(part.Parts), `\"`, `"`))
		default:
			b.WriteString(quotedText([]syntax.WordPart{part}))
		}
	}
	return b.String()
}

// quotedText gives the text inside double quotes. $PWD becomes ".", and every other expansion is unknown.
func quotedText(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			b.WriteString(lit.Value)
		} else if p, ok := part.(*syntax.ParamExp); ok && p.Param != nil && p.Param.Value == "PWD" {
			b.WriteString(".")
		} else {
			b.WriteString(unknown)
		}
	}
	return b.String()
}

// unescape drops the backslashes of a bare word, but for those that look like a Windows path's.
func unescape(text string) string {
	flag := isFlag(text)
	var b strings.Builder
	for i := range len(text) {
		if text[i] != '\\' || !flag && startsName(text[i+1:]) {
			b.WriteByte(text[i])
		}
	}
	return b.String()
}

// startsName reports whether text starts as a file's name or a pattern would.
func startsName(text string) bool {
	return strings.IndexFunc(text[:min(len(text), 4)], func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._*", r)
	}) == 0
}

var powerShellToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)@'\r?\n.*?\n'@|@"\r?\n.*?\n"@` + // here-strings
		"|'[^']*'|\"(?:`.|[^\"`])*\"|`\r?\n|#[^\n]*" + // strings, a continued line, a comment
		`|[;|&\n(){}]|[\d*]?>>?|[^\s;|&(){}'">,]+`)
})

// powerShellCommands splits a script into commands and words, which is as much of PowerShell and cmd as we need.
func powerShellCommands(line, dir string) []command {
	var commands []command
	c, redirected := command{dir: dir}, false
	for _, token := range append(powerShellToken().FindAllString(line, -1), ";") {
		word := strings.Trim(token, `'"`)
		switch {
		case len(token) == 1 && strings.Contains(";|&\n(){}", token):
			commands = append(commands, c)
			c, redirected = command{dir: c.dirAfter()}, false
		case token[0] == '#', strings.TrimSpace(token) == "`":
		case token == "=" && len(c.words) == 1:
			c.words = nil // an assignment runs what follows it
		case strings.HasSuffix(token, ">"):
			redirected = true
		case redirected:
			c.outputs, redirected = append(c.outputs, word), false
		default:
			c.words = append(c.words, word)
		}
	}
	return commands
}

// dirAfter is the working directory once the command has run.
func (c command) dirAfter() string {
	if len(c.words) == 0 || !slices.Contains([]string{"cd", "pushd", "chdir", "set-location", "sl"}, programOf(c.words[0])) {
		return c.dir
	}
	to := operands(c.words[1:])
	if len(to) == 0 {
		return c.dir
	}
	return join(c.dir, to[len(to)-1])
}

// programOf gives a program's name without folder, letter case or Windows extension.
func programOf(word string) string {
	name := strings.ToLower(path.Base(slashed(word)))
	if ext := path.Ext(name); slices.Contains([]string{".exe", ".cmd", ".ps1"}, ext) {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// operands leaves out the flags.
func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), isFlag)
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") }
