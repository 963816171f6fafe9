package report

import (
	"fmt"
	"path"
	"slices"

	"parecer/internal/record/store"
	"parecer/internal/text/msg"
)

// This file finds rounds that one repository copied from another.

// roundID identifies a round across repositories.
type roundID struct {
	// key is the same for two copies of a round, wherever they were moved to and whatever name was put in them.
	key  string
	dir  string
	flag Flag // to raise if another repository has the round too
}

// roundIDs lists the repository's rounds, less those that came with the course's template.
func (a *analysis) roundIDs() (ids []roundID) {
	linesOf := map[*entry]int{}
	for _, l := range a.lines {
		linesOf[l.round]++
	}
	for _, e := range a.entries() {
		if e.review.Result != Altered && !a.Policy.has(path.Join(e.Dir, store.RoundFile), e.version) {
			c := a.commitOf(e.added)
			flag := Flag{Kind: CopiedRecords, Commit: c.ID, Time: c.Time, Lines: linesOf[e]}
			ids = append(ids, roundID{fmt.Sprint(e.Subject, e.Base, e.Head, e.Fingerprint, e.Created.Unix()), e.Dir, flag})
		}
	}
	return ids
}

// flagCopies flags every repository that shares a round with another. The records cannot say who copied whom.
func flagCopies(readings []Reading, say msg.Translator) {
	holders := map[string][]int{} // for each round, the indexes of the readings that have it
	for i, reading := range readings {
		for _, round := range reading.rounds {
			holders[round.key] = append(holders[round.key], i)
		}
	}
	const mostNamed = 5
	for i := range readings {
		shared := slices.DeleteFunc(readings[i].rounds, func(round roundID) bool { return len(holders[round.key]) < 2 })
		if len(shared) == 0 {
			continue
		}
		f := shared[0].flag
		f.Message, f.Who, f.Lines = say(msg.FlagSameRounds(shared[0].dir, len(shared))), readings[i].Name, 0
		for _, round := range shared {
			f.Lines += round.flag.Lines
			others := holders[round.key]
			for _, other := range others[:min(len(others), mostNamed+1)] {
				if other != i && len(f.With) < mostNamed && !slices.Contains(f.With, readings[other].Name) {
					f.With = append(f.With, readings[other].Name)
				}
			}
		}
		readings[i].Flags = append(readings[i].Flags, f)
	}
}
