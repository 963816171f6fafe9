package coverage

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/record"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// The sums of this file are stored in records, so what goes into them never changes. The page on the record format defines them.

// maxSummed is the size from which a file counts by its object id, and not by its lines.
const maxSummed = 4 << 20

// Steps describes the content for a round's record, so that the round is recognised after a rebase, a squash or a merge.
// own is the tree that the branch's own work starts from, and sent the one that the reviewers' diff starts from.
func (w *Work) Steps(ctx context.Context, passing []record.Round, own, sent git.ID) ([]record.Step, error) {
	if w.Content.Empty() {
		return nil, nil
	}
	last, err := w.Reviewed(ctx, passing)
	if err != nil {
		return nil, err
	}
	salvaged, err := w.Salvage(ctx, passing, last.From)
	if err != nil {
		return nil, err
	}
	if sent == salvaged {
		sent = last.From // A step has to start where other clones can find it.
	}
	starts := []struct {
		of   record.StepKind
		tree git.ID
	}{{record.WholeStep, w.base()}, {record.OwnStep, own}, {record.SentStep, sent}, {record.CodeStep, own}}
	var steps []record.Step
	for _, start := range starts {
		content, err := w.Between(ctx, start.tree, w.Tree)
		if err != nil {
			return nil, err
		}
		known := slices.ContainsFunc(steps, func(step record.Step) bool { return step.Fingerprint == content.Fingerprint })
		if start.of == record.CodeStep {
			code := w.Paths.Code(content)
			content, known = code, code.Fingerprint == content.Fingerprint
		}
		if known || content.Empty() {
			continue
		}
		step, err := w.matcher.describe(ctx, netChange{w.Tree, start.tree, content})
		if err != nil {
			return nil, err
		}
		step.Of = start.of
		if start.of == record.SentStep && sent == last.From && len(last.Rounds) > 0 {
			step.After = last.Rounds[len(last.Rounds)-1].Dir
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func (m *matcher) describe(ctx context.Context, s netChange) (record.Step, error) {
	lines, err := m.lineSum(ctx, s.content.Changes)
	if err != nil {
		return record.Step{}, err
	}
	step := record.Step{Changed: len(s.content.Changes), Fingerprint: s.content.Fingerprint, Lines: formatSum(lines)}
	edits, err := m.editSums(ctx, s)
	if edits.known {
		step.FromTop, step.FromBottom = formatSum(edits.fromTop), formatSum(edits.fromBottom)
	}
	return step, err
}

func formatSum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

// parseSum gives 0 for a sum that a step lacks, and that then matches nothing.
func parseSum(text string) uint64 {
	sum, _ := strconv.ParseUint(text, 16, 64)
	return sum
}

// lineSum adds up the lines that the changes bring, less those that they take away, wherever they are.
func (m *matcher) lineSum(ctx context.Context, changes []diff.Change) (uint64, error) {
	var sum uint64
	for _, change := range changes {
		before, err := m.blobSum(ctx, change.Old)
		if err != nil {
			return 0, err
		}
		after, err := m.blobSum(ctx, change.New)
		if err != nil {
			return 0, err
		}
		sum += after - before
	}
	return sum, nil
}

func (m *matcher) blobSum(ctx context.Context, version diff.Version) (uint64, error) {
	if sum, known := m.blobSums[version.ID]; known || !version.IsFile() {
		return sum, nil
	}
	lines, err := m.lines(ctx, version)
	if err != nil {
		return 0, err
	}
	var sum uint64
	hash := fnv.New64a()
	for _, line := range lines {
		hash.Reset()
		_, _ = hash.Write([]byte(line)) // a hash takes any input
		sum += hash.Sum64()
	}
	m.blobSums[version.ID] = sum
	return sum, nil
}

// lines reads a file's lines with their ends; nil for a file that is too large.
func (m *matcher) lines(ctx context.Context, version diff.Version) ([]string, error) {
	data, err := m.repo.Blob(ctx, git.ID(version.ID), maxSummed)
	if err != nil {
		return nil, err
	}
	if len(data) == maxSummed {
		return nil, nil
	}
	return slices.Collect(strings.Lines(string(data))), nil
}

// edits identifies a change by a hash of each edit, with the line above and the line below it. A clean merge keeps those.
//
// If that text occurs twice in the file, we also hash which occurrence it is. A merge may add an occurrence above or
// below, so there are two sums: one counts from the top and one from the bottom, and either may match.
type edits struct {
	fromTop, fromBottom uint64
	known               bool
}

func (e edits) agree(step record.Step) bool {
	return e.known && (formatSum(e.fromTop) == step.FromTop || formatSum(e.fromBottom) == step.FromBottom)
}

func (e *edits) add(what string, above, below int) {
	term := func(place int) uint64 {
		digest := sha256.Sum256(fmt.Appendf(nil, "%d\x00%s", place, what))
		return binary.BigEndian.Uint64(digest[:])
	}
	e.fromTop, e.fromBottom = e.fromTop+term(above), e.fromBottom+term(below)
}

func (m *matcher) editSums(ctx context.Context, s netChange) (edits, error) {
	sums := edits{known: true}
	for _, change := range s.content.Changes {
		err := m.addEdits(ctx, &sums, s, change)
		if errors.Is(err, proc.ErrOutputLimit) {
			return edits{}, nil // so large a step is recognised by its fingerprint alone
		}
		if err != nil {
			return edits{}, err
		}
	}
	return sums, nil
}

func (m *matcher) addEdits(ctx context.Context, sums *edits, s netChange, change diff.Change) error {
	was, now := change.Old, change.New
	if was.Mode != now.Mode {
		sums.add(change.Path+"\x00mode "+was.Mode+" "+now.Mode, 0, 0)
	}
	if was.ID == now.ID {
		return nil
	}
	var before, after []string
	if was.IsFile() && now.IsFile() {
		var beforeErr, afterErr error
		before, beforeErr = m.lines(ctx, was)
		after, afterErr = m.lines(ctx, now)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return err
		}
	}
	// Git does not merge a file line by line if it is added, removed, emptied, very large or not a regular file.
	if before == nil || after == nil {
		sums.add(change.Path+"\x00object "+was.ID+" "+now.ID, 0, 0)
		return nil
	}
	hunks, err := m.hunksOf(ctx, s, change)
	if err != nil {
		return err
	}
	// If git gave no hunks, the sum would be the same for any two versions of the file.
	sums.known = sums.known && len(hunks) > 0
	places := map[string][]int{}
	for i, line := range before {
		places[line] = append(places[line], i)
	}
	for _, hunk := range hunks {
		old, put := before[hunk.Old.Start:][:hunk.Old.Count], after[hunk.New.Start:][:hunk.New.Count]
		above, below := countAlike(before, places, hunk.Old)
		sums.add(fmt.Sprintf("%s\x00edit %d\x00%s\x00%s", change.Path, len(old), strings.Join(old, ""), strings.Join(put, "")), above, below)
	}
	return nil
}

func (m *matcher) hunksOf(ctx context.Context, s netChange, change diff.Change) ([]git.Hunk, error) {
	blobs := git.Pair{From: git.ID(change.Old.ID), To: git.ID(change.New.ID)}
	if hunks, known := m.hunks[blobs]; known {
		return hunks, nil
	}
	all, err := m.repo.Hunks(ctx, s.base, s.id)
	for pair, hunks := range all {
		m.hunks[pair] = hunks
	}
	return all[blobs], err
}

// countAlike counts the other runs of a file, above and below one, that have the same lines.
func countAlike(file []string, places map[string][]int, run git.Lines) (above, below int) {
	lines := file[run.Start:][:run.Count]
	// These lines can only occur where the rarest of them does, so only those places are compared.
	rarest := 0
	for i, line := range lines {
		if len(places[line]) < len(places[lines[rarest]]) {
			rarest = i
		}
	}
	for _, place := range places[lines[rarest]] {
		start := place - rarest
		switch {
		case start < 0 || start+run.Count > len(file) || !slices.Equal(file[start:][:run.Count], lines):
		case start < run.Start:
			above++
		case start > run.Start:
			below++
		}
	}
	return above, below
}

// LineSum is the sum that a Step's Lines holds for some changes.
func (w *Work) LineSum(ctx context.Context, changes []diff.Change) (string, error) {
	sum, err := w.matcher.lineSum(ctx, changes)
	return formatSum(sum), err
}
