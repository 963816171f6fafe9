package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/class/report"
	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// tone is a colour of the page, named for what it means.
type tone string

const (
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
	human tone = "human" // a person's decision
	plain tone = "plain"

	// These only fill bars.
	sand    tone = "sand"
	dark    tone = "dark"
	faint   tone = "faint"
	doubted tone = "doubted"
)

// chart is a stack of horizontal bars on one scale.
type chart struct {
	Title  string
	Series []series
	Bars   []bar
}

// series is a label with its colour, for a chart's legend or for a badge.
type series struct {
	Label string
	Tone  tone
}

// bar has one value for each series.
type bar struct {
	Label  string
	Values []int
}

func (b bar) total() (sum int) {
	for _, value := range b.Values {
		sum += value
	}
	return sum
}

type segment struct {
	series
	Value   int
	Percent string
}

// Segments gives the parts of a bar, each as a share of the chart's longest bar.
func (c chart) Segments(b bar) []segment {
	longest := 1
	for _, other := range c.Bars {
		longest = max(longest, other.total())
	}
	var segments []segment
	for i, value := range b.Values {
		if value > 0 {
			segments = append(segments, segment{c.Series[i], value, strconv.Itoa(100 * value / longest)})
		}
	}
	return segments
}

// Empty reports whether there is nothing to draw.
func (c chart) Empty() bool {
	return !slices.ContainsFunc(c.Bars, func(b bar) bool { return b.total() > 0 })
}

// roundsChart counts the results of some rounds. It has a bar for each of labels, and one for any other label that labelOf
// gives a round.
func (p phrases) roundsChart(title string, labels []string, reviews []report.Review, labelOf func(report.Review) string) chart {
	results := []report.Result{report.Changes, report.Approved, report.Waived, report.Altered}
	c := chart{Title: title}
	for _, result := range results {
		c.Series = append(c.Series, p.resultStyle(result))
	}
	values := map[string][]int{}
	addBar := func(label string) {
		if values[label] == nil {
			values[label] = make([]int, len(results))
			c.Bars = append(c.Bars, bar{label, values[label]})
		}
	}
	for _, label := range labels {
		addBar(label)
	}
	for _, r := range reviews {
		label := labelOf(r)
		addBar(label)
		if r.Looser {
			r.Result = report.Approved // That is the result that the student saw.
		}
		values[label][slices.Index(results, r.Result)]++
	}
	return c
}

func (p phrases) attemptsChart(reviews []report.Review) chart {
	label := func(r report.Review) string { return p.say(msg.ReportNthRound(r.Round)) }
	byRound := slices.SortedStableFunc(slices.Values(reviews), func(a, b report.Review) int { return a.Round - b.Round })
	return p.roundsChart(p.say(msg.ReportChartAttempts()), nil, byRound, label)
}

func (p phrases) tasksChart(s report.Story) chart {
	tasks := each(s.Tasks, func(t report.Task) string { return p.subject(record.Subject("task-" + t.Number)) })
	return p.roundsChart(p.say(msg.ReportChartTasks()), tasks, s.Reviews, func(r report.Review) string { return p.subject(r.Subject) })
}

// findingsChart counts each finding once, however many rounds raised it.
func (p phrases) findingsChart(reviews []report.Review) chart {
	c := chart{Title: p.say(msg.ReportChartFindings())}
	for _, style := range outcomes {
		c.Series = append(c.Series, series{p.say(style.name()), style.tone})
	}
	for severity := record.Critical; severity >= record.Low; severity-- {
		b := bar{p.severity(severity), make([]int, len(outcomes))}
		for _, r := range reviews {
			for _, f := range r.Findings {
				if i := styleOf(f.Outcome); i >= 0 && f.Severity == severity && !f.Carried {
					b.Values[i]++
				}
			}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}

// Used lists the series that some bar has, for the legend.
func (c chart) Used() (used []series) {
	for i, s := range c.Series {
		if slices.ContainsFunc(c.Bars, func(b bar) bool { return b.Values[i] > 0 }) {
			used = append(used, s)
		}
	}
	return used
}

// lineStates are in the order of report.Lines.Counts.
func (p phrases) lineStates() []series {
	return []series{
		{p.say(msg.PageLinesModel()), good}, {p.say(msg.PageLinesUnconfirmed()), sand}, {p.say(msg.PageLinesWaived()), human},
		{p.say(msg.PageLinesUnread()), dark}, {p.say(msg.PageLinesDraft()), faint}, {p.say(msg.PageLinesUnreviewed()), bad},
	}
}

// linesBar is some code, drawn by the states of its lines.
type linesBar struct {
	Segments []segment
	Label    string // says the same in words
	Total    string
}

// linesBar draws some lines by their states. If doubtful, those that a model read are striped, since a flag questions the
// rounds that say so.
func (p phrases) linesBar(lines report.Lines, doubtful bool) linesBar {
	b := linesBar{Total: p.say(msg.PageLines(lines.Total()))}
	counts := lines.Counts()
	for i, state := range p.lineStates() {
		if doubtful && state.Tone == good {
			state = series{p.say(msg.PageLinesDoubted()), doubted}
		}
		if counts[i] > 0 {
			b.Segments = append(b.Segments, segment{series: state, Value: counts[i]})
		}
	}
	b.Label = cmp.Or(strings.Join(each(b.Segments, func(s segment) string { return s.Label + ": " + strconv.Itoa(s.Value) }), ", "), b.Total)
	return b
}
