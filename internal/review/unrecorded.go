package review

import (
	"os"
	"path/filepath"
	"slices"

	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/disk"
)

// A reply with findings may make no round: it came in the background, or another reviewer then met an outage.
// If the content changed and that was the end of it, changing a space would get a fresh opinion. So the story
// notes each content that has such replies. Its next round is told what blocked in them, and records that.

// unrecordedDir holds an empty file for each such content, named after its folder of kept replies.
func (b Brief) unrecordedDir() string {
	story := store.Digest([]byte(b.story.Folder + "\x00" + b.repliesName()))[:16]
	return filepath.Join(b.state.Repo.CommonDir, "parecer", "unrecorded", story)
}

// unrecorded gives the replies about each other content as the round that they would have made, with the rejections of the earlier rounds.
func (b Brief) unrecorded(earlier []record.Round) []record.Round {
	if !b.stores() {
		return nil
	}
	entries, _ := os.ReadDir(b.unrecordedDir())
	var rounds []record.Round
	for _, entry := range entries {
		if entry.Name() == contentName(b.state.Content.Fingerprint) {
			continue // these replies are this round's own
		}
		round := readKept(filepath.Join(repliesRoot(b.state), entry.Name(), b.repliesName())).asRound()
		round.Decisions = verdict.Carry(earlier, round)
		rounds = append(rounds, round)
	}
	return rounds
}

// unrecordedFindings lists what blocks in those rounds, each problem once.
func (b Brief) unrecordedFindings(earlier []record.Round) []record.Finding {
	var found []record.Finding
	seen := map[record.Row]bool{}
	for _, round := range b.unrecorded(earlier) {
		for _, merged := range verdict.Judge(round, b.Config.Gate.BlockOn).Blocking() {
			for _, f := range slices.DeleteFunc(merged.Apart(), func(f verdict.Merged) bool { return !f.Blocking || seen[f.Row] }) {
				seen[f.Row] = true
				found = append(found, record.Finding{
					Severity: f.Severity, Bucket: f.Bucket, File: f.File, Line: f.Line, Problem: f.Problem, Fix: f.Fix, Reviewers: f.Reviewers, Backends: f.Backends,
				})
			}
		}
	}
	return found
}

// forgetUnrecorded takes one content off the list.
func (b Brief) forgetUnrecorded(fingerprint string) {
	disk.Discard(filepath.Join(b.unrecordedDir(), contentName(fingerprint)))
}
