package doctor

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// checkTests looks for the test command's program. Running it could take minutes, and write files.
func checkTests(root string, cfg config.Config) Result {
	command := cmp.Or(cfg.Project.Test, config.DetectTest(os.DirFS(root)))
	if command == "" {
		return graded(Warning, msg.DoctorNoTests())
	}
	program, err := programOf(command)
	if err != nil {
		return failed(msg.Usage(msg.DoctorTestSyntax(command)).Because(err))
	}
	isPath := strings.ContainsAny(program, `/\`)
	switch {
	case program == "":
	case !exists(root, program, isPath):
		return graded(Fault, msg.DoctorTestMissing(command, program))
	case !isPath && !aitool.FoundFromDesktop(program):
		return graded(Warning, msg.DoctorTestTerminalOnly(command, program))
	}
	return graded(OK, msg.DoctorTests(command))
}

func exists(root, program string, isPath bool) bool {
	if isPath && !filepath.IsAbs(program) {
		program = filepath.Join(root, program)
	}
	if _, err := proc.LookPath(program); err == nil {
		return true
	}
	_, found := aitool.Find(program)
	return found && !isPath
}

// programOf is the program that a shell line starts with; "" when only running it would tell.
func programOf(line string) (string, error) {
	program, err := firstWord(line)
	if err != nil {
		return "", err
	}
	builtins := []string{"cd", "exit", "export", "set", "exec", "command", "eval", "echo", "call", "if", ".", ":"}
	if slices.Contains(builtins, program) || strings.ContainsAny(program, `"~%(`) {
		return "", nil
	}
	return program, nil
}

func firstWord(line string) (word string, err error) {
	if runtime.GOOS == "windows" {
		word, _, _ = strings.Cut(strings.TrimSpace(line), " ") // cmd runs it, whose syntax we do not parse
		return word, nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return "", err
	}
	found := false
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && !found && len(call.Args) > 0 {
			word, found = call.Args[0].Lit(), true
		}
		return !found
	})
	return word, nil
}
