package git

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"parecer/internal/text/msg"
)

// The limits of one search of a tree.
const (
	// maxGrepLines keeps one file of data from using up the output. Source stays below it, which matters: the
	// one caller that a change breaks may come after hundreds of lines that have a common word.
	maxGrepLines  = 5000
	maxGrepOutput = 64 << 20
)

// GrepWords calls found with each line of the tree's text files that has one of the words. The words hold only letters, digits and underscores.
// With proc.ErrOutputLimit, it has reported the lines up to the limit.
func (t Tree) GrepWords(ctx context.Context, words []string, found func(file string, line int, text string)) error {
	lines := []string{"--heading", "--line-number", "--max-count=" + strconv.Itoa(maxGrepLines)}
	// Perl's syntax is quicker, but git may have been built without it.
	out, err := t.grep(ctx, append(lines, "--perl-regexp", "-e", wordsPattern(words)))
	if msg.Is(err, msg.GitFailedID) {
		out, err = t.grep(ctx, append(lines, "--extended-regexp", "--word-regexp", "-e", strings.Join(words, "|")))
	}
	// A file's name stands once, above its lines, as "TREE:name". A line of output with no NUL is that name, or more of it.
	var file string
	isHeading := false
	for row := range strings.Lines(string(out)) {
		number, text, isMatch := strings.Cut(strings.TrimSuffix(row, "\n"), "\x00")
		switch {
		case isMatch:
			if line, err := strconv.Atoi(number); err == nil {
				found(file, line, text)
			}
		case isHeading:
			file += "\n" + number
		default:
			file = strings.TrimPrefix(number, string(t.ID)+":")
		}
		isHeading = !isMatch
	}
	return err
}

// wordsPattern matches any of the words, whole. It groups them by their first letter, and
// steps over every other word at once, which takes a third less time than the plain pattern.
func wordsPattern(words []string) string {
	rests := map[rune][]string{}
	for _, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		rests[first] = append(rests[first], word[size:])
	}
	var groups []string
	for _, first := range slices.Sorted(maps.Keys(rests)) {
		groups = append(groups, string(first)+"(?:"+strings.Join(rests[first], "|")+")")
	}
	return `(?:` + strings.Join(groups, "|") + `)(?!\w)|\w+(*SKIP)(*FAIL)`
}

// FilesWith lists the tree's text files that hold an exact text.
func (t Tree) FilesWith(ctx context.Context, text string) ([]string, error) {
	out, err := t.grep(ctx, []string{"--files-with-matches", "--fixed-strings", "-e", text})
	var files []string
	for name := range strings.FieldsFuncSeq(string(out), func(c rune) bool { return c == 0 }) {
		files = append(files, strings.TrimPrefix(name, string(t.ID)+":"))
	}
	return files, err
}

func (t Tree) grep(ctx context.Context, args []string) ([]byte, error) {
	// The flags undo any setting of the user's. A partial clone is searched as far as it goes, and is not downloaded for this.
	result, err := t.repo.run(ctx, call{
		limit: maxGrepOutput, allow1: true, env: append(t.repo.noIndex(), "LC_ALL=C", "GIT_NO_LAZY_FETCH=1"),
		args: slices.Concat([]string{"grep", "-I", "-z", "--full-name", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules"}, args, []string{string(t.ID), "--"}),
	})
	return result.Stdout, err
}
