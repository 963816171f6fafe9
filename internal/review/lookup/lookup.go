// Package lookup lets a model that has no tools read and search the reviewed content.
//
// In place of a verdict, the model replies with lines such as "READ cart.js:10-40" and "SEARCH applyDiscount".
// Content.Answer gives the text for each, and the caller sends the prompt again with those texts in it.
package lookup

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The limits of an answer. Past one of them, the model is told how to ask for less.
const (
	maxAnswer     = 48 << 10 // bytes
	maxMatches    = 60
	maxSearched   = 200 // files that are read for one search
	maxMatchWidth = 240
	// MaxRequest is the length of the longest request that is answered, in bytes.
	MaxRequest = 300
)

const (
	noSuchFile = "Refused: the reviewed content has no text file at that path."
	notAForm   = "Refused: a request is READ path, READ path:FROM-TO or SEARCH text, on one short line."
)

// Answer gives the text that one request asks for, or a short refusal, in at most room bytes.
// It reports whether the model was given anything of the content.
func (c *Content) Answer(ctx context.Context, request string, room int) (text string, given bool, err error) {
	verb, argument, _ := strings.Cut(strings.TrimSpace(request), " ")
	argument, room = unquoted(strings.TrimSpace(argument)), min(room, maxAnswer)
	switch {
	case argument == "" || len(request) > MaxRequest || strings.ContainsAny(argument, "\x00\r\n"):
		return notAForm, false, nil
	case strings.EqualFold(verb, "READ"):
		return c.read(argument, room)
	case strings.EqualFold(verb, "SEARCH"):
		return c.search(ctx, argument, room)
	}
	return notAForm, false, nil
}

// unquoted takes off the quotes that models like to put around an argument.
func unquoted(text string) string {
	if len(text) > 2 && strings.ContainsAny(text[:1], "\"'`") && text[0] == text[len(text)-1] {
		return text[1 : len(text)-1]
	}
	return text
}

func (c *Content) read(argument string, room int) (string, bool, error) {
	file, from, to := splitRange(argument)
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	lines, err := c.Lines(file)
	switch {
	case err != nil:
		return "", false, err
	case lines == nil:
		return c.readFolder(file, room)
	case from > len(lines) || to < from:
		return fmt.Sprintf("Refused: the file has lines 1-%d.", len(lines)), false, nil
	}
	var text strings.Builder
	for n := from; n <= min(to, len(lines)); n++ {
		fmt.Fprintf(&text, "%d %s\n", n, lines[n-1])
		if text.Len() > room {
			return fmt.Sprintf("Refused: that is too long. The file has %d lines, and about %d fit. Ask for path:FROM-TO.", len(lines), n-from), false, nil
		}
	}
	return text.String(), true, nil
}

// splitRange reads "path", "path:FROM-TO" and also "path:LINE", which gives the lines around that one.
func splitRange(argument string) (file string, from, to int) {
	const around = 30
	colon := strings.LastIndexByte(argument, ':')
	first, last, isRange := strings.Cut(argument[colon+1:], "-")
	from, fromErr := strconv.Atoi(strings.TrimSpace(first))
	to, toErr := strconv.Atoi(strings.TrimSpace(last))
	switch {
	case colon < 0 || fromErr != nil || isRange && toErr != nil:
		return argument, 1, maxFile
	case isRange:
		return argument[:colon], max(from, 1), to
	}
	return argument[:colon], max(from-around, 1), min(from, maxFile) + around
}

// readFolder lists what a folder holds, since the prompt names only some of a large project's files.
func (c *Content) readFolder(folder string, room int) (string, bool, error) {
	paths, err := c.paths()
	var names []string
	for _, file := range paths {
		if rest, inside := strings.CutPrefix(file, folder+"/"); inside || folder == "." {
			name, _, isFolder := strings.Cut(rest, "/")
			if isFolder {
				name += "/"
			}
			names = append(names, name)
		}
	}
	text := strings.Join(slices.Compact(names), "\n")
	switch {
	case err != nil || text == "":
		return noSuchFile, false, err
	case len(text) > room:
		return "Refused: that folder holds too many files to list.", false, nil
	}
	return text, true, nil
}

func (c *Content) search(ctx context.Context, wanted string, room int) (string, bool, error) {
	const more = "(There are more. Search for a longer text.)"
	files, err := c.mayHold(ctx, wanted)
	if err != nil {
		return "", false, err
	}
	var text strings.Builder
	matches := 0
	for i, file := range slices.DeleteFunc(slices.Clone(files), c.hidden) {
		lines, err := c.Lines(file)
		if err != nil {
			return "", false, err
		}
		for n, line := range lines {
			at := strings.Index(line, wanted)
			if at < 0 {
				continue
			}
			start := max(0, at-maxMatchWidth/2)
			match := fmt.Sprintf("%s:%d: %s\n", file, n+1, strings.TrimSpace(line[start:min(len(line), start+maxMatchWidth)]))
			if matches++; matches > maxMatches || i >= maxSearched || text.Len()+len(match)+len(more) > room {
				return text.String() + more, text.Len() > 0, nil
			}
			text.WriteString(strings.ToValidUTF8(match, ""))
		}
	}
	if matches == 0 {
		return "No line has that exact text.", true, nil
	}
	return text.String(), true, nil
}
