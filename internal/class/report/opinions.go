package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/record"
	"parecer/internal/story/spec"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// Piece is what recheck reviews again: all the work that a branch had when one of its rounds passed.
type Piece struct {
	Dir      string // the round's folder
	Folder   string // the story's folder
	From, To git.ID
	Key      string // identifies the round, in any clone and after any rebase
	InStory  bool   // it has a spec, unlike a chore
	Doubtful bool   // only unconfirmed reviewers read it

	// A piece is kept after its repository has been read. It holds no pointer into the history, so that memory can be freed.
	who      string
	lines    int
	review   Review
	standing []Finding
}

// pieces lists the approved work. Each work gives one piece for each story in it, up to that story's last passing round.
// Work that was only waived gives none.
func (a *analysis) pieces() (pieces []Piece) {
	for _, s := range a.stories {
		standing := slices.Clip(s.standingFindings())
		// The lines of one work are next to each other in the list.
		for rest := filter(s.lines, func(l *line) bool { return l.round != nil }); len(rest) > 0; {
			end := slices.IndexFunc(rest, func(l *line) bool { return l.work != rest[0].work })
			if end < 0 {
				end = len(rest)
			}
			if piece, approved := pieceOf(s, rest[:end]); approved {
				piece.standing, pieces = standing, append(pieces, piece)
			}
			rest = rest[end:]
		}
	}
	return pieces
}

// pieceOf makes a piece of the lines that one work added to a story. It reports false if no reviewer approved them.
func pieceOf(s *story, lines []*line) (Piece, bool) {
	var e *entry // the last approving round on a change, or else the first audit
	w := lines[0].work
	alone := w.Reviewed // All of the work has passed, and all of it is this story's.
	for _, round := range w.rounds {
		alone = alone && round.story == s
		round = cmp.Or(round.repaidBy, round)
		approves := round.story == s && round.passes && round.isAboutCode() && len(round.Replies) > 0
		if approves && (e == nil || round.reviewsCode()) {
			e = round
		}
	}
	from, to := lines[0].commit.First(), lines[len(lines)-1].commit
	if alone && len(w.bases) > 0 {
		from, to = w.bases[0], w.head
	}
	if e == nil || from == nil {
		return Piece{}, false
	}
	return Piece{
		Dir: e.Dir, Folder: s.Folder, From: from.ID, To: to.ID, InStory: s.hadSpec, Doubtful: e.review.Unconfirmed,
		Key: fmt.Sprintf("%x", sha256.Sum256([]byte(e.Dir+" "+e.Fingerprint)))[:16],
		who: e.Who, lines: len(lines), review: e.review,
	}, true
}

// standingFindings are the findings that the student rejected or left open. They are on the record, so a recheck that finds
// one again does not disagree.
func (s *story) standingFindings() []Finding {
	var standing []Finding
	for _, e := range s.entries {
		standing = append(standing, e.review.Findings...)
	}
	return slices.DeleteFunc(standing, func(f Finding) bool { return f.Decision != record.Reject && (f.Blocking || f.Decision != "") })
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

// Opinions holds each opinion under the key of its piece.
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

// Compare sets an opinion beside the student's round, and notes the blocking findings that only the opinion has.
func (p Piece) Compare(o Opinion) Recheck {
	recheck := Recheck{Dir: p.Dir, Commit: string(p.To), Reviewers: o.Reviewers, Findings: o.Findings, Lacking: []string{}, Student: p.review}
	for _, f := range o.Findings {
		if f.Blocking && !slices.ContainsFunc(slices.Concat(p.standing, p.review.Findings), func(other Finding) bool { return sameFinding(f, other) }) {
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

// compareOpinions adds what recheck found to the report, and flags each blocking finding that the student's round lacks.
func (a *analysis) compareOpinions(pieces []Piece) {
	for _, piece := range pieces {
		opinion, asked := a.Opinions[piece.Key]
		if !asked {
			continue
		}
		recheck := piece.Compare(opinion)
		a.result.Rechecks = append(a.result.Rechecks, recheck)
		for _, f := range recheck.Findings {
			if recheck.Lacks(f) {
				a.flagPerson(RecheckDisagrees, a.history.Commit(piece.To), piece.who,
					msg.FlagRecheckFound(f.Problem, path.Base(piece.Folder))).Lines = piece.lines
			}
		}
	}
}
