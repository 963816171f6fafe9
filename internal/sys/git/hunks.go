package git

import (
	"context"
	"strconv"
	"strings"
)

// Hunk is one edit to a file, with a line on each side of it.
type Hunk struct{ Old, New Lines }

// Lines is a run of lines, numbered from 0.
type Lines struct{ Start, Count int }

// maxHunks is the size limit of the patch that Hunks reads.
const maxHunks = 64 << 20

// Hunks places the edits to each file that two commits or trees both have, by its
// two blobs. No setting has a say. Past a size the error is proc.ErrOutputLimit.
func (r *Repo) Hunks(ctx context.Context, from, to ID) (map[Pair][]Hunk, error) {
	result, err := r.run(ctx, call{limit: maxHunks, env: append(r.noIndex(), "GIT_DIFF_OPTS="), args: []string{
		"diff-tree", "-r", "-p", "-U1", "--inter-hunk-context=0", "--diff-algorithm=myers", "--no-indent-heuristic", "--diff-filter=M",
		"--no-renames", "--full-index", "--text", "--no-color", "--no-ext-diff", "--no-textconv", string(from), string(to), "--",
	}})
	if err != nil {
		return nil, err
	}
	hunks := map[Pair][]Hunk{}
	var blobs Pair
	// A file's own lines start with a sign or a space, so they cannot pass for these headers.
	for line := range strings.Lines(string(result.Stdout)) {
		switch {
		case strings.HasPrefix(line, "index "):
			before, after, _ := strings.Cut(strings.Fields(line)[1], "..")
			blobs = Pair{ID(before), ID(after)}
			hunks[blobs] = nil // two files may have had the same edit
		case strings.HasPrefix(line, "@@ "):
			fields := strings.Fields(line)
			hunks[blobs] = append(hunks[blobs], Hunk{parseLines(fields[1]), parseLines(fields[2])})
		}
	}
	return hunks, nil
}

// parseLines reads "-12,3" or "+12". Only an empty file starts at line 0.
func parseLines(field string) Lines {
	first, length, counted := strings.Cut(field[1:], ",")
	start, _ := strconv.Atoi(first)
	count := 1
	if counted {
		count, _ = strconv.Atoi(length)
	}
	return Lines{max(start-1, 0), count}
}
