package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/text/diff"
)

// rawFlags make a raw difference that no setting can alter.
var rawFlags = []string{"-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "-O" + noFile}

// Changes is the raw difference between two commits or trees.
func (r *Repo) Changes(ctx context.Context, from, to ID) ([]diff.Change, error) {
	if from == to {
		return nil, nil
	}
	small := comparison{repo: r}
	if err := small.trees(ctx, "", from, to); err == nil {
		return small.changes, nil
	}
	return r.diffTree(ctx, from, to)
}

func (r *Repo) diffTree(ctx context.Context, from, to ID) ([]diff.Change, error) {
	result, err := r.run(ctx, call{env: r.noIndex(), args: slices.Concat([]string{"diff-tree"}, rawFlags, []string{string(from), string(to), "--"})})
	return parseRaw(string(result.Stdout))[0].Changes, err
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
