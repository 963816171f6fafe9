package verdict

import (
	"slices"

	"parecer/internal/record"
)

// Rejections lists the findings on a line that a person rejected in the landed rounds, oldest first, less
// those that somebody has accepted since, in a landed round or in one of the branch's own.
func Rejections(landed, own []record.Round) []Open {
	var rejected []Open
	for i, round := range slices.Concat(landed, own) {
		if len(round.Decisions) == 0 {
			continue
		}
		for _, o := range raisedIn(round, record.Low) {
			switch {
			case o.Accepted():
				rejected = slices.DeleteFunc(rejected, func(r Open) bool { return r.key() == o.key() })
			// Only a person's own rejection counts. One that was carried may be of a worse finding than the person saw.
			case i < len(landed) && o.Rejected() && o.Decision.From == "" && o.Seen.Line != "":
				rejected = append(rejected, o)
			}
		}
	}
	return rejected
}

// Recall gives the rejections that next inherits from the base. remembered are
// the Rejections whose lines are unchanged, at the places where those lines now stand.
//
// Each is for the same problem on the same line, up to the severity that was rejected and never for a Critical.
func Recall(remembered []Open, next record.Round) []record.Decision {
	var recalled []record.Decision
	for _, now := range raisedIn(next, record.Low) {
		i := slices.IndexFunc(remembered, func(then Open) bool {
			return placedProblemOf(then.Row) == placedProblemOf(now.Row) && now.Severity <= then.Severity
		})
		if i < 0 || now.Decision != nil || now.Severity == record.Critical {
			continue
		}
		d := *remembered[i].Decision
		d.Finding, d.Place, d.Problem, d.From, d.Remembered = now.ID, now.Place(), now.Problem, remembered[i].Round.Name(), true
		recalled = append(recalled, d)
	}
	return recalled
}
