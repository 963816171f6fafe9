package related

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/text/safe"
)

// Code is the excerpts that are related to a change, the best first. The zero value has none.
type Code struct {
	excerpts []excerpt
	sources  map[string]source
	inDiff   map[place]bool

	changedSize int // of the changed files, in bytes
}

// Worth is how much room the excerpts deserve, in bytes. Larger files have more that bears on a change to them.
func (c Code) Worth() int { return max(16<<10, c.changedSize/3) }

const gap = "...\n"

func heading(file string) string { return "== " + safe.Name(file) + "\n" }

func (c Code) numbered(at place) string {
	text := c.sources[at.file].line(at.line)
	if len(text) > maxLineLength {
		text = strings.ToValidUTF8(text[:maxLineLength], "") + " [cut]"
	}
	return strconv.Itoa(at.line) + " " + text + "\n"
}

// Text writes out the best excerpts that fit in room, in bytes. They are grouped by file and
// numbered, and no line is given that the diff or a better excerpt has already.
func (c Code) Text(room int) string {
	chosen := map[string]map[int]bool{}
	var files []string
	for _, e := range c.excerpts {
		cost := 0
		if chosen[e.file] == nil {
			cost += len(heading(e.file))
		}
		var lines []int
		for n := e.from; n <= e.to && cost <= room; n++ {
			if at := (place{e.file, n}); !c.inDiff[at] && !chosen[e.file][n] {
				if !chosen[e.file][n-1] && (len(lines) == 0 || lines[len(lines)-1] != n-1) {
					cost += len(gap)
				}
				lines, cost = append(lines, n), cost+len(c.numbered(at))
			}
		}
		if len(lines) == 0 || cost > room {
			continue
		}
		if chosen[e.file] == nil {
			chosen[e.file], files = map[int]bool{}, append(files, e.file)
		}
		for _, n := range lines {
			chosen[e.file][n] = true
		}
		room -= cost
	}
	var text strings.Builder
	for _, file := range files {
		text.WriteString(heading(file))
		for i, n := range slices.Sorted(maps.Keys(chosen[file])) {
			if i > 0 && !chosen[file][n-1] {
				text.WriteString(gap)
			}
			text.WriteString(c.numbered(place{file, n}))
		}
	}
	return text.String()
}

// FileList lists a project's files in at most room bytes, a folder to a line. The folders nearest to the changed files come first.
func FileList(files, changed []string, room int) string {
	names := map[string][]string{}
	for _, file := range files {
		names[path.Dir(file)] = append(names[path.Dir(file)], path.Base(file))
	}
	above := map[string]bool{}
	for _, file := range changed {
		for folder := path.Dir(file); !above[folder]; folder = path.Dir(folder) {
			above[folder] = true
		}
	}
	// A folder is nearer the deeper it branches off the way to a changed file, and the sooner it ends after that.
	rank := map[string]int{}
	for folder := range names {
		fork := folder
		for ; !above[fork] && fork != "."; fork = path.Dir(fork) {
			rank[folder] += 2
		}
		rank[folder] -= strings.Count(fork, "/")
	}
	const restFormat = "(and %d more files)"
	room -= len(restFormat) + 8
	var text strings.Builder
	rest := len(files)
	for _, folder := range slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(a, b)) }) {
		if line := safe.Name(folder) + "/: " + strings.Join(safe.Names(names[folder]), ", ") + "\n"; text.Len()+len(line) <= room {
			text.WriteString(line)
			rest -= len(names[folder])
		}
	}
	if rest > 0 && text.Len() > 0 {
		fmt.Fprintf(&text, restFormat, rest)
	}
	return text.String()
}
