package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Note is what a commit says of itself.
type Note struct {
	ID       ID
	Parents  []ID
	Author   string // after the mailmap
	Email    string // after the mailmap
	OwnName  string // as the commit has it
	OwnEmail string // as the commit has it
	Time     time.Time
	Day      string // on which it was committed, in its own time zone, as 2006-01-02
	Subject  string
	// CoAuthors are the values of its Co-authored-by trailers.
	CoAuthors []string
}

// Notes lists the commits of the tips, children first. Authors are named by the .mailmap of one commit.
func (r *Repo) Notes(ctx context.Context, tips []ID, mailmapAt ID) ([]Note, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	// No field but the last can hold a line break.
	const format, fields = "--format=%H %P%n%aN%n%aE%n%an%n%ae%n%at%n%cs%n%s%n%(trailers:key=Co-authored-by,valueonly,unfold)", 9
	args := slices.Concat([]string{"-c", "mailmap.blob=" + string(mailmapAt) + ":.mailmap"}, logCommand, []string{format, "-z", "--topo-order", "--stdin"})
	out, err := r.feed(ctx, strings.Join(idTexts(tips), "\n")+"\n", args...)
	if err != nil {
		return nil, err
	}
	var notes []Note
	for entry := range strings.SplitSeq(out, "\x00") {
		f := strings.SplitN(entry, "\n", fields)
		if len(f) < fields {
			continue
		}
		c := parseCommit(strings.Fields(f[0]))
		// 37 bits keep a wild date within the years that JSON can carry.
		seconds, _ := strconv.ParseInt(f[5], 10, 37)
		coAuthors := strings.FieldsFunc(f[8], func(r rune) bool { return r == '\n' })
		notes = append(notes, Note{c.ID, c.Parents, f[1], f[2], f[3], f[4], time.Unix(max(seconds, 0), 0), f[6], f[7], coAuthors})
	}
	return notes, nil
}
