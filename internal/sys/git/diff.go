package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// rawFlags make a raw difference that no setting can alter.
var rawFlags = []string{"-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "-O" + noFile}

// Changes is the raw difference between two commits or trees.
//
// Starting a process is most of a hook's time, above all on Windows. So one "git diff-tree --stdin"
// stays running, and answers every such question of a command.
func (r *Repo) Changes(ctx context.Context, from, to ID) ([]diff.Change, error) {
	if from == to {
		return nil, nil
	}
	fromTree, fromErr := r.TreeOf(ctx, cmp.Or(from, r.EmptyTree()))
	toTree, toErr := r.TreeOf(ctx, cmp.Or(to, r.EmptyTree()))
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	if fromTree == "" || toTree == "" {
		return nil, msg.Other(msg.GitNoObject(string(from + ".." + to)))
	}
	var changes []diff.Change
	err := r.differ.ask(ctx, r.differCommand(), func(git *proc.Session) (err error) {
		changes, err = askDifference(git, fromTree, toTree)
		return err
	})
	return changes, err
}

// StartDiffer starts the git that Changes will ask, so that it is ready by the first question. Changes reports any failure.
func (r *Repo) StartDiffer(ctx context.Context) {
	_ = r.differ.ask(ctx, r.differCommand(), func(*proc.Session) error { return nil })
}

func (r *Repo) differCommand() proc.Cmd {
	return r.command(append([]string{"diff-tree", "--stdin"}, rawFlags...), r.noIndex()...)
}

// askDifference sends diff-tree two trees and an empty line. Git answers with the same two names on a line,
// then the changes. It prints back any line that names no object, so the empty line marks the end of the answer.
func askDifference(git *proc.Session, from, to ID) ([]diff.Change, error) {
	question := string(from + " " + to + "\n")
	if _, err := io.WriteString(git.In, question+"\n"); err != nil {
		return nil, err
	}
	if repeated, err := git.Out.ReadString('\n'); repeated != question {
		return nil, cmp.Or(err, errors.New("the trees could not be read"))
	}
	var raw strings.Builder
	for {
		first, err := git.Out.ReadByte()
		if err != nil {
			return nil, err
		}
		if first == '\n' {
			return parseRaw(raw.String())[0].Changes, nil
		}
		modesAndIDs, modesErr := git.Out.ReadString(0)
		path, pathErr := git.Out.ReadString(0)
		if err := cmp.Or(modesErr, pathErr); err != nil {
			return nil, err
		}
		raw.WriteString(string(first) + modesAndIDs + path)
	}
}

// noIndex spares diff-tree from loading the index, which it does not need and which grows with the repository.
func (r *Repo) noIndex() []string {
	return []string{"GIT_INDEX_FILE=" + filepath.Join(r.Dir, "no-index")}
}

// Pair is a commit and another to compare it with.
type Pair struct{ From, To ID }

// ChangesOf is Changes for many pairs of commits, in one process.
func (r *Repo) ChangesOf(ctx context.Context, pairs []Pair) ([][]diff.Change, error) {
	var in strings.Builder
	for _, p := range pairs {
		in.WriteString(string(p.To + " " + p.From + "\n"))
	}
	args := append([]string{"diff-tree", "--stdin", "--always"}, rawFlags...)
	result, err := r.run(ctx, call{args: args, env: r.noIndex(), stdin: strings.NewReader(in.String())})
	out := make([][]diff.Change, len(pairs))
	for i, commit := range parseRaw(string(result.Stdout))[1:] {
		out[i] = commit.Changes
	}
	return out, err
}

// parseRaw reads -z raw output. Element 0 holds the changes that come before any commit line.
func parseRaw(out string) []Commit {
	commits := []Commit{{}}
	for out != "" {
		var token string
		token, out, _ = strings.Cut(out, "\x00")
		fields := strings.Fields(token)
		switch {
		case len(fields) == 5 && fields[0][0] == ':':
			change := diff.Change{Old: version(fields[0][1:], fields[2]), New: version(fields[1], fields[3])}
			change.Path, out, _ = strings.Cut(out, "\x00")
			last := &commits[len(commits)-1]
			last.Changes = append(last.Changes, change)
		case len(fields) > 0:
			commits = append(commits, parseCommit(fields))
		}
	}
	return commits
}

func version(mode, id string) diff.Version {
	if mode == "000000" {
		return diff.Version{}
	}
	return diff.Version{Mode: mode, ID: id}
}

// Patch is the text difference between two trees, with renames found and every
// file taken as text. Past limit bytes the error is proc.ErrOutputLimit.
// With paths, it has only those and what is under them.
func (r *Repo) Patch(ctx context.Context, from, to ID, limit int, paths ...string) ([]byte, error) {
	env := append(r.noIndex(), "GIT_DIFF_OPTS=", "GIT_LITERAL_PATHSPECS=1", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0")
	result, err := r.run(ctx, call{limit: limit, env: env, args: append([]string{
		"-c", "core.quotepath=false", "-c", "diff.suppressBlankEmpty=false",
		"diff-tree", "-r", "-p", "-M", "-U3", "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--submodule=short",
		"--ignore-submodules=none", "--src-prefix=a/", "--dst-prefix=b/", "-O" + noFile, string(from), string(to), "--",
	}, paths...)})
	return result.Stdout, err
}
