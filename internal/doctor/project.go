package doctor

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/internal/proc"
	"parecer/internal/tool"
	"parecer/scaffold"
)

// checkRoles looks for the text of every reviewer that the settings name.
func checkRoles(root string, cfg config.Config) []Result {
	r := cfg.Review
	names := slices.Concat(r.Change, r.Final, r.Plan, r.Tests, slices.Collect(maps.Keys(cfg.Reviewers)))
	slices.Sort(names)
	var results []Result
	for _, name := range slices.Compact(names) {
		hasText := func(folder string) bool {
			_, err := os.Stat(filepath.Join(root, ".agents", folder, name+".md"))
			return err == nil
		}
		if !hasText("agents") && !hasText("reviewers") {
			results = append(results, graded(Fault, msg.DoctorNoRole(name)))
		}
	}
	if results == nil {
		return []Result{graded(OK, msg.DoctorConfig())}
	}
	return results
}

func checkShells(root string, cfg config.Config) []Result {
	job, err := scaffold.Sync(root, cfg, false)
	if err != nil {
		return []Result{failed(err)}
	}
	stale, err := scaffold.Stale(root, cfg)
	if err != nil {
		return []Result{failed(err)}
	}
	var results []Result
	if len(stale) > 0 {
		results = append(results, graded(Fault, msg.DoctorStale(stale[0], len(stale))))
	}
	open := job.OpenLocks()
	for _, warning := range job.Warnings() {
		grade := Warning
		if slices.ContainsFunc(open, func(m msg.Message) bool { return m.ID == warning.ID && slices.Equal(m.Args, warning.Args) }) {
			grade = Fault
		}
		results = append(results, graded(grade, warning))
	}
	if results == nil {
		return []Result{graded(OK, msg.DoctorShells())}
	}
	return results
}

// checkLocks says what holds read-only roles in each of the project's tools.
func checkLocks(cfg config.Config) []Result {
	var results []Result
	for _, t := range tool.All() {
		if !slices.Contains(cfg.Tools, t.ID) {
			continue
		}
		switch t.Lock.Strength {
		case tool.ByTools:
			results = append(results, graded(OK, msg.DoctorLockTools(t.Lock.Tested, t.Name)))
		case tool.ByGuard:
			results = append(results, graded(Warning, msg.DoctorLockGuard(t.Lock.Tested, t.Name)))
		case tool.ByFlag:
			results = append(results, graded(Warning, msg.DoctorLockFlag(t.Lock.Tested, t.Name)))
		}
	}
	return results
}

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
	file := program
	if strings.ContainsAny(program, `/\`) && !filepath.IsAbs(program) {
		file = filepath.Join(root, program)
	}
	if _, err := proc.LookPath(file); program != "" && err != nil {
		return graded(Fault, msg.DoctorTestMissing(command, program))
	}
	return graded(OK, msg.DoctorTests(command))
}

// programOf is the program that a shell line starts with; "" when only running it would tell.
func programOf(line string) (program string, err error) {
	if runtime.GOOS == "windows" {
		program, _, _ = strings.Cut(strings.TrimSpace(line), " ")
	} else if program, err = firstWord(line); err != nil {
		return "", err
	}
	builtins := []string{"cd", "exit", "export", "set", "exec", "command", "eval", "echo", "call", "if", ".", ":"}
	if slices.Contains(builtins, program) || strings.ContainsAny(program, `"~%(`) {
		return "", nil
	}
	return program, nil
}

func firstWord(line string) (word string, err error) {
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
