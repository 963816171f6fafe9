package git

import (
	"context"
	"slices"
	"strings"
)

// Range is the commits that the heads contain and the bases lack. Git walks by date, so where more than five commits in a row
// of a base are dated too early, it may list some that the base has. The gate may then ask for a round that it need not.
type Range struct{ Heads, Bases []ID }

// Changing lists a range's commits, parents first, each with its changes from its first parent.
func (r *Repo) Changing(ctx context.Context, span Range) ([]Commit, error) {
	return r.logRange(ctx, span, "--diff-merges=first-parent", "--date-order", "--")
}

// Touching lists the commits of a range that change a path, parents first, with those changes. A merge has none.
func (r *Repo) Touching(ctx context.Context, span Range, path string) ([]Commit, error) {
	return r.logRange(ctx, span, "--full-history", "--topo-order", "--", path)
}

func (r *Repo) logRange(ctx context.Context, span Range, flags ...string) ([]Commit, error) {
	var in strings.Builder
	for _, head := range span.Heads {
		if head != "" && !slices.Contains(span.Bases, head) {
			in.WriteString(string(head) + "\n")
		}
	}
	if in.Len() == 0 {
		return nil, nil
	}
	for _, base := range span.Bases {
		if base != r.EmptyTree() {
			in.WriteString("^" + string(base) + "\n")
		}
	}
	args := slices.Concat(logCommand, rawFlags, []string{"--format=%H %P", "--reverse", "--stdin"}, flags)
	result, err := r.run(ctx, call{args: args, env: r.noIndex(), stdin: strings.NewReader(in.String())})
	return parseRaw(string(result.Stdout))[1:], err
}

// MergeBases are the nearest commits that head shares with the others, the newest first. None contains another.
func (r *Repo) MergeBases(ctx context.Context, head ID, others ...ID) ([]ID, error) {
	if slices.Contains(others, head) {
		return []ID{head}, nil
	}
	args := []string{"merge-base", "--all", string(head)}
	for _, other := range others {
		args = append(args, string(other))
	}
	out, _, err := r.ask(ctx, args...)
	return idsIn(out), err
}

// Newest drops each commit that another of them contains, and the empty tree unless it is all there is.
func (r *Repo) Newest(ctx context.Context, commits []ID) ([]ID, error) {
	args := []string{"merge-base", "--independent"}
	for _, commit := range commits {
		if commit != r.EmptyTree() {
			args = append(args, string(commit))
		}
	}
	if len(args) == 2 {
		return commits[:1], nil
	}
	out, err := r.output(ctx, args...)
	return idsIn(out), err
}

func idsIn(out string) []ID {
	var ids []ID
	for id := range strings.FieldsSeq(out) {
		ids = append(ids, ID(id))
	}
	return ids
}

// ChangingAny lists the commits of a range that change one of some files, parents first, each with all its changes from its first parent.
func (r *Repo) ChangingAny(ctx context.Context, span Range, files []string) ([]Commit, error) {
	flags := []string{"--diff-merges=first-parent", "--full-history", "--full-diff", "--topo-order", "--"}
	return r.logRange(ctx, span, append(flags, literal(files)...)...)
}
