package backend

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

const commandMaxInput = 400_000

// command is a user's own program: the prompt on stdin, the reply on stdout.
type command struct {
	words []string
	root  string
}

func (b *Backend) useCommand(words []string) {
	b.via, b.Kind = command{words, b.root}, record.ByCommand
	b.OwnCopy, b.HasTools, b.destination = true, true, strings.Join(words, " ")
	b.MaxInput = cmp.Or(b.MaxInput, commandMaxInput)
}

func (c command) installed() bool {
	_, err := c.resolve()
	return err == nil
}

func (c command) check(context.Context) error {
	_, err := c.resolve()
	return err
}

func (c command) ask(ctx context.Context, r Request) (Reply, error) {
	argv, err := c.resolve()
	if err != nil {
		return Reply{}, err
	}
	result, err := proc.Run(ctx, proc.Cmd{
		Path: argv[0], Args: argv[1:], Dir: r.Dir, Env: environment(r, r.Dir),
		Stdin: strings.NewReader(r.Prompt), MaxOutput: MaxReply,
	})
	r.spent.Requests++
	if errors.Is(err, proc.ErrOutputLimit) {
		return Reply{}, oversized()
	}
	if err != nil {
		return Reply{}, err
	}
	if result.Code == 0 {
		return Reply{Text: string(result.Stdout)}, nil
	}
	failure := classify(errorOutput(result), nil)
	// A command that exits with one of our own codes has named its class.
	if exit := msg.Exit(result.Code); exit >= msg.ExitLogin && exit <= msg.ExitOther {
		failure.Class = record.ClassOf(result.Code)
	}
	return Reply{}, failure
}

// resolve gives the command line to run. It looks for the program, and for any argument that names a file, in the real
// repository. The command starts in the copy, so a relative path would run a script from the work that is under review.
func (c command) resolve() ([]string, error) {
	argv := slices.Clone(c.words)
	for i, word := range argv {
		if file := filepath.Join(c.root, word); i > 0 && !filepath.IsAbs(word) && isFile(file) {
			argv[i] = file
		}
	}
	program := argv[0]
	if found, ok := aitool.Find(program); ok && !strings.ContainsAny(program, `/\`) {
		program = found
	} else if !filepath.IsAbs(program) {
		program = filepath.Join(c.root, program)
	}
	if found, ok := aitool.Executable(program); ok {
		argv[0] = found
		return argv, nil
	}
	if !isFile(program) {
		return nil, advised(record.Other, msg.ReviewerMissing(c.words[0]))
	}
	if sh, ok := gitShell(); ok {
		return append([]string{sh, program}, argv[1:]...), nil
	}
	return nil, advised(record.Other, msg.ReviewerNotExecutable(c.words[0]))
}

// gitShell finds the sh that comes with Git for Windows, where a script cannot run by itself.
func gitShell() (string, bool) {
	if runtime.GOOS != "windows" {
		return "", false
	}
	if sh, ok := aitool.Find("sh"); ok {
		return sh, true
	}
	git, ok := aitool.Find("git")
	if !ok {
		return "", false
	}
	return aitool.Executable(filepath.Join(git, "..", "..", "bin", "sh"))
}

func isFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}
