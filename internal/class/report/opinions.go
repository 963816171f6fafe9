package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/gate/coverage"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Piece is the work that one passing round let through: all that its branch had by then.
type Piece struct {
	Dir      string // the round's folder
	Folder   string // the story's
	From, To git.ID
	Key      string // names the round, in any clone and after any rebase
	Doubtful bool   // no confirmed reviewer read it

	// A piece outlives its audit, so it holds values and nothing that leads to the history.
	who    string
	review Review
	had    []Finding
}

// pieces lists the approved work, newest first. What was waived was never approved.
func (a *auditor) pieces(stories []*story) []Piece {
	type approval struct {
		story *story
		entry *entry
	}
	unused := map[string]approval{}
	for _, s := range stories {
		for _, e := range s.entries {
			if e.covers() && e.Waiver == nil {
				unused[e.Dir] = approval{s, e}
			}
		}
	}
	var pieces []Piece
	for _, n := range slices.Backward(a.commits) {
		if n.Round == nil || unused[n.Round.Dir].entry == nil {
			continue
		}
		s, e := unused[n.Round.Dir].story, unused[n.Round.Dir].entry
		delete(unused, e.Dir)
		if from := a.startOf(n); from != "" {
			pieces = append(pieces, Piece{
				Dir: e.Dir, Folder: s.Folder, From: from, To: n.ID, Doubtful: e.review.Unconfirmed,
				Key: fmt.Sprintf("%x", sha256.Sum256([]byte(e.Dir+" "+e.Fingerprint)))[:16],
				who: e.Who, review: e.review, had: append(s.standingFindings(), e.review.Findings...),
			})
		}
	}
	return pieces
}

// standingFindings are those that the student refused or left as remarks. They were hidden from nobody.
func (s *story) standingFindings() []Finding {
	var standing []Finding
	for _, e := range s.entries {
		standing = append(standing, e.review.Findings...)
	}
	return slices.DeleteFunc(standing, func(f Finding) bool { return f.Outcome() == Accepted })
}

// startOf is the commit before the run of commits that one round covers. Where the trunk was merged in, it is the round's base.
func (a *auditor) startOf(end *coverage.Node) git.ID {
	for n := end; n != nil; n = n.First() {
		if n.Round != end.Round {
			return n.ID
		}
		if len(n.Parents) > 1 && a.coverage.Commit(git.ID(end.Round.Base)) != nil {
			return git.ID(end.Round.Base)
		}
	}
	return ""
}

// Opinion is what the instructor's reviewers said of a piece. It is a JSON file in recheck's folder.
type Opinion struct {
	Key       string     `json:"key"`
	Round     string     `json:"round"`
	From      git.ID     `json:"from"`
	To        git.ID     `json:"to"`
	Reviewers []Reviewer `json:"reviewers"`
	Findings  []Finding  `json:"findings"`
}

const opinionSuffix = ".recheck.json"

// File is the opinion's name in recheck's folder.
func (o Opinion) File() string { return o.Key + opinionSuffix }

// Opinions are by their pieces' keys.
type Opinions map[string]Opinion

// LoadOpinions reads what recheck left in a folder.
func LoadOpinions(dir string) (Opinions, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, msg.Usage(msg.RecheckNoResults(dir))
	}
	opinions := Opinions{}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), opinionSuffix) {
			continue
		}
		text, err := disk.ReadText(os.DirFS(dir), entry.Name())
		if err != nil {
			return nil, err
		}
		var o Opinion
		if err := json.Unmarshal([]byte(text), &o); err != nil {
			return nil, msg.Usage(msg.RecheckDamaged(path.Join(dir, entry.Name())))
		}
		opinions[o.Key] = o
	}
	return opinions, nil
}

// Compare sets an opinion beside the student's round.
func (p Piece) Compare(o Opinion) Recheck {
	recheck := Recheck{Dir: p.Dir, Commit: string(p.To), Reviewers: o.Reviewers, Findings: o.Findings, Lacking: []string{}, Student: p.review}
	for _, f := range o.Findings {
		if f.Blocking && !slices.ContainsFunc(p.had, func(other Finding) bool { return sameFinding(f, other) }) {
			recheck.Lacking = append(recheck.Lacking, f.ID)
		}
	}
	return recheck
}

// nearLines is how far apart two reviewers may place one problem.
const nearLines = 3

func sameFinding(a, b Finding) bool {
	fileA, lineA := cutPlace(a.Place)
	fileB, lineB := cutPlace(b.Place)
	near := lineA > 0 && lineB > 0 && max(lineA-lineB, lineB-lineA) <= nearLines
	return fileA == fileB && (near || spec.Words(a.Problem) == spec.Words(b.Problem))
}

func cutPlace(place string) (file string, line int) {
	colon := strings.LastIndexByte(place, ':')
	if colon < 0 {
		return place, 0
	}
	line, err := strconv.Atoi(place[colon+1:])
	if err != nil {
		return place, 0
	}
	return place[:colon], line
}

func (a *auditor) compareOpinions(pieces []Piece) {
	for _, piece := range pieces {
		opinion, asked := a.Opinions[piece.Key]
		if !asked {
			continue
		}
		recheck := piece.Compare(opinion)
		a.found.Rechecks = append(a.found.Rechecks, recheck)
		for _, f := range recheck.Findings {
			if recheck.Lacks(f) {
				a.flagPerson(RecheckDisagrees, a.coverage.Commit(piece.To), piece.who,
					msg.FlagRecheckFound(f.Problem, path.Base(piece.Folder)))
			}
		}
	}
}
