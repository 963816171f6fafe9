// Package related finds the code that a reviewer needs besides a diff, for a model that cannot open files.
//
// Say that a change alters what price() returns, and calls round(). The package offers the rest of price(), the
// definition of round(), and the other lines that call price(). It finds them with one git grep, and keeps no index.
// Each excerpt gets a score: a rare name says more than a common one, and a near file more than a far one.
// Text then writes out the best excerpts that fit into a prompt.
package related

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"parecer/internal/text/diff"
)

// The limits keep a large change or a large project from costing more than about one search.
const (
	maxSearched   = 100 // names that are looked for in the whole project
	maxHits       = 400 // lines that are remembered for each name
	maxExcerpts   = 200 // from the hits
	maxRare       = 12  // lines that a rare name is on
	maxCompared   = 500 // hits that are compared with the removed lines
	maxRemoved    = 100 // lines that they are compared with
	maxOtherFiles = 40
	maxLineLength = 400 // a longer line is data, or was minified
)

// The weights that scores are made of. 1 is the worth of the only definition of a name that the change uses.
// They were tuned on real regressions of public projects, to bring in the line that shows the fault.
const (
	nearInFunction = 0.7  // within 15 lines of an edit, in its function
	farInFunction  = 0.2  // within 60
	nearHunk       = 0.3  // within 10 lines of a hunk
	farFromHunk    = 0.1  // within 40
	wholeFile      = 60.0 // for all of a changed file, divided by its length in lines plus 50

	usedNearby        = 0.2  // a name that the function uses close to the edit
	calledFactor      = 2.0  // a name that is called is relied on more than one that is only read
	changedBeside     = 0.15 // a name within 3 lines of an edit: where one item joins a list, other such lists may need it
	changedWithLine   = 0.7  // a name that an edited line only mentions
	changedInside     = 2.0  // the name of the function that is edited
	definitionRemoved = 1.5  // a name that is gone, so that any use that is left may be broken
	crowding          = 0.6  // a name's worth is divided by the number of its lines, to this power
	repetition        = 0.3  // and each hit by its place among that name's hits, to this power
	copyFactor        = 6.0  // a copy of a removed line may need the same edit

	inChangedFile   = 1.3
	inSameFolder    = 0.6
	inOtherFolder   = 0.35
	inOtherLanguage = 0.2
	importedFactor  = 2.0
	testWeight      = 0.15

	restOfBody = 0.35 // of a definition's score, for more than its first lines
	aroundHit  = 0.2  // of a hit's score, for more than its next lines
	minScore   = 0.02 // a hit below this is left out, even where there is room
)

// Content is the reviewed content, as far as a reviewer may see it.
type Content interface {
	// Lines reads a text file, with its secrets masked. It gives none for a file that may not be shown.
	Lines(file string) ([]string, error)
	// Grep calls found with each line that has one of the words. The text is not masked, so it is only used for ranking.
	Grep(ctx context.Context, words []string, found func(file string, line int, text string)) error
}

// excerpt is a run of lines of one file.
type excerpt struct {
	file     string
	from, to int
	score    float64
}

// finder collects the excerpts for one change.
type finder struct {
	Code
	names   map[string]*name
	changed map[string]bool     // the files
	folders map[string][]string // of those files, by their extension
	removed []map[string]bool   // the words of each line that the change removes
	// vocabulary is every word of the changed files. A file whose own name is among them is probably imported there.
	vocabulary map[string]bool
}

// Find ranks the code that is related to a change.
func Find(ctx context.Context, content Content, change []diff.File) (Code, error) {
	f := finder{
		Code:  Code{sources: map[string]source{}, inDiff: map[place]bool{}},
		names: map[string]*name{}, changed: map[string]bool{}, folders: map[string][]string{}, vocabulary: map[string]bool{},
	}
	for _, file := range change {
		lines, err := content.Lines(file.Path)
		if err != nil {
			return Code{}, err
		}
		f.sources[file.Path], f.changed[file.Path] = lines, true
		f.folders[path.Ext(file.Path)] = append(f.folders[path.Ext(file.Path)], path.Dir(file.Path))
		f.addChangedFile(file)
	}
	// The changed files are at hand, so they are searched for every name, local variables included.
	for _, file := range change {
		in := f.describe(file.Path)
		for i, text := range f.sources[file.Path] {
			f.noteHits(in, i+1, text)
		}
	}
	// Where the search fails, what the changed files hold is still worth having.
	in := &searched{}
	searchErr := content.Grep(ctx, f.namesToSearch(), func(file string, line int, text string) {
		if file != in.path {
			in = f.describe(file)
		}
		if !in.changed && !in.prose {
			f.noteHits(in, line, text)
		}
	})
	if err := f.addHits(content); err != nil {
		return Code{}, err
	}
	slices.SortStableFunc(f.excerpts, func(a, b excerpt) int { return cmp.Compare(b.score, a.score) })
	return f.Code, searchErr
}

// searched is a file that has hits. What its path tells is worked out once, since a search can give hundreds of thousands of lines.
type searched struct {
	path             string
	changed, prose   bool
	weight, nearness float64
}

func (f *finder) describe(file string) *searched {
	return &searched{file, f.changed[file], isProse(file), weightOf(file), f.nearness(file)}
}

// weightOf says how much a file's kind counts. A fault in a test or a page seldom needs other code to be seen.
func weightOf(file string) float64 {
	if diff.IsTest(file) || isProse(file) {
		return testWeight
	}
	return 1
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdc", ".rst", ".txt", ".adoc"}, path.Ext(file))
}

// addChangedFile notes the names in a file's hunks, and adds the code around each hunk.
func (f *finder) addChangedFile(file diff.File) {
	lines, weight := f.sources[file.Path], weightOf(file.Path)
	for _, line := range lines {
		f.changedSize += len(line) + 1
		for _, word := range words(line) {
			f.vocabulary[word] = true
		}
	}
	for _, hunk := range file.Hunks() {
		for n := hunk.From; n <= hunk.To; n++ {
			f.inDiff[place{file.Path, n}] = true
		}
		f.noteChange(hunk, weight)
		if hunk.To < hunk.From || hunk.To > len(lines) {
			continue // the file is gone, or may not be shown
		}
		weight := weight
		if !slices.ContainsFunc(slices.Concat(hunk.Added, hunk.Removed), isCode) {
			weight *= testWeight
		}
		for _, edited := range hunk.Edited {
			edited = min(edited, len(lines))
			// A new function often starts with a blank line or a comment, which would be taken for a part of the one above.
			for edited < hunk.To && !isCode(lines.line(edited)) {
				edited++
			}
			f.noteNeighbours(lines, edited, weight)
			f.addFunction(file.Path, edited, weight)
		}
		f.add(file.Path, hunk.From-10, hunk.To+10, weight*nearHunk)
		f.add(file.Path, hunk.From-40, hunk.To+40, weight*farFromHunk)
	}
	// The rest of a short file is worth more than a weak hit, and that of a long one is not.
	f.add(file.Path, 1, len(lines), weight*wholeFile/float64(len(lines)+50))
}

func isCode(line string) bool {
	return strings.TrimSpace(line) != "" && !isComment(line) && !isImport(line)
}

// addFunction adds the function around an edited line, the nearest lines first, and notes the names that it uses.
func (f *finder) addFunction(file string, edited int, weight float64) {
	lines := f.sources[file]
	for depth, start := range lines.enclosing(edited) {
		// The change alters what the function does, and so what its callers get. That is less true of its class.
		if n := f.nameOf(definedIn(lines.line(start))); n != nil {
			n.changed, n.shared = max(n.changed, weight*changedInside/float64(1+3*depth)), true
		}
		f.add(file, start, start, weight*nearInFunction)
		if depth > 0 {
			continue
		}
		end := lines.blockEnd(start)
		f.add(file, max(start, edited-15), min(end, edited+15), weight*nearInFunction)
		f.add(file, max(start, edited-60), min(end, edited+60), weight*farInFunction)
		for n := max(start, edited-15); n <= min(end, edited+15); n++ {
			f.noteUses(lines.line(n), weight*usedNearby)
		}
	}
}

func (f *finder) add(file string, from, to int, score float64) {
	f.excerpts = append(f.excerpts, excerpt{file, max(from, 1), min(to, len(f.sources[file])), score})
}

// addHits turns the best hits into excerpts: a definition with its body, and any other line with its neighbours.
func (f *finder) addHits(content Content) error {
	for _, at := range f.rankHits() {
		lines, known := f.sources[at.file]
		if !known && len(f.sources) < len(f.changed)+maxOtherFiles {
			var err error
			if lines, err = content.Lines(at.file); err != nil {
				return err
			}
			f.sources[at.file] = lines
		}
		if at.line > len(lines) {
			continue
		}
		score := at.score
		if at.defines {
			end := lines.blockEnd(at.line)
			f.add(at.file, at.line, min(end, at.line+12), score)
			f.add(at.file, at.line, min(end, at.line+50), score*restOfBody)
		} else {
			f.add(at.file, at.line-2, at.line+2, score)
		}
		// The function's first line tells the reader where the hit is.
		if starts := lines.enclosing(at.line); len(starts) > 0 {
			f.add(at.file, starts[0], starts[0], score*restOfBody)
		}
		f.add(at.file, at.line-8, at.line+8, score*aroundHit)
	}
	return nil
}
