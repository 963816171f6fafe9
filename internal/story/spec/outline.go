package spec

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"parecer/internal/text/nesting"
)

// outline is a Markdown document reduced to its top-level list items.
type outline struct {
	title    string
	items    []item
	unticked string // the source with every box emptied
}

type item struct {
	under  []heading // outermost first
	text   string    // from after the bullet and the box to the end of the sub-items
	boxed  bool
	ticked bool

	children []item // of an item with no box, which may only group them
}

type heading struct {
	level   int
	words   []string // folded, without numbering or emoji
	isTitle bool     // the document's own name, which may hold any word
}

// boldLevel ranks a paragraph that is all bold, used as a heading, below the real ones.
const boldLevel = 7

func (h heading) has(words ...string) bool {
	return slices.ContainsFunc(h.words, func(w string) bool { return slices.Contains(words, w) })
}

func parseOutline(body string) outline {
	// Text pasted from a chat or a word processor has no-break spaces, which Markdown does not take for spaces.
	source := []byte(strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(body))
	// Text that is nested too deeply would make the parser hang. It is refused with a message where files are read.
	if nesting.InMarkdown(body) > 0 {
		return outline{unticked: string(source)}
	}
	root := blockParser().Parse(source)
	var doc outline
	var under []heading
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if level, name := headingOf(node, source); level > 0 {
			h := heading{level: level, words: strings.FieldsFunc(fold(name), func(r rune) bool { return !unicode.IsLetter(r) })}
			if level == 1 && doc.title == "" {
				doc.title, h.isTitle = name, true
			}
			outer := slices.DeleteFunc(slices.Clone(under), func(o heading) bool { return o.level >= level })
			under = slices.Concat(outer, []heading{h})
		}
		doc.items = append(doc.items, readList(node, source, under)...)
	}
	untick(root, source)
	doc.unticked = string(source)
	return doc
}

// blockParser parses only CommonMark's blocks. If it knew links, "- [x]: done" would be a link's definition and not a task.
func blockParser() parser.Parser {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for rank, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
		parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(block, rank))
	}
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...))
}

// linesOf gives the lines of a paragraph or a heading; none for any other node.
func linesOf(node ast.Node) []text.Segment {
	switch node := node.(type) {
	case *ast.Paragraph:
		return node.Source()
	case *ast.Heading:
		return node.Source()
	}
	return nil
}

func headingOf(node ast.Node, source []byte) (level int, name string) {
	lines := linesOf(node)
	if len(lines) != 1 {
		return 0, ""
	}
	name = strings.TrimSpace(lines[0].Str(source))
	if h, ok := node.(*ast.Heading); ok {
		return h.Level, name
	}
	if node.Kind() == ast.KindParagraph && strings.HasPrefix(name, "**") && strings.HasSuffix(strings.TrimSuffix(name, ":"), "**") {
		return boldLevel, name
	}
	return 0, ""
}

func readList(node ast.Node, source []byte, under []heading) (items []item) {
	if node.Kind() != ast.KindList {
		return nil
	}
	for entry := node.FirstChild(); entry != nil; entry = entry.NextSibling() {
		items = append(items, readItem(entry, source, under))
		// An item with no text of its own is no group, so the items under it count as items of this list.
		for child := entry.FirstChild(); child != nil && child.Kind() == ast.KindList; child = child.NextSibling() {
			items = append(items, readList(child, source, under)...)
		}
	}
	return items
}

func readItem(entry ast.Node, source []byte, under []heading) item {
	it := item{under: under}
	start, ok := textStart(entry)
	if !ok {
		return it
	}
	content := source[start:max(start, blockEnd(entry, source))]
	it.text = string(bytes.TrimSpace(content))
	if mark, rest, found := cutBox(it.text); found {
		it.boxed, it.ticked, it.text = true, isTick(mark), rest
	}
	for child := entry.FirstChild(); child != nil && !it.boxed; child = child.NextSibling() {
		it.children = append(it.children, readList(child, source, under)...)
	}
	return it
}

// textStart is the offset of a list item's own first words.
func textStart(entry ast.Node) (int, bool) {
	lines := linesOf(entry.FirstChild())
	if entry.Kind() != ast.KindListItem || len(lines) == 0 {
		return 0, false
	}
	return lines[0].Start, true
}

// blockEnd is the start of the line on which the next block begins.
func blockEnd(node ast.Node, source []byte) int {
	for ; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil && startOf(next) >= 0 {
			return bytes.LastIndexByte(source[:min(startOf(next), len(source))], '\n') + 1
		}
	}
	return len(source)
}

// startOf is Pos, which goldmark 2.1 does not know for a paragraph of one line.
func startOf(node ast.Node) int {
	if lines := linesOf(node); node.Kind() == ast.KindParagraph && len(lines) > 0 {
		return lines[0].Start
	}
	return node.Pos()
}

// untick empties, in source, the boxes of list items at any depth.
func untick(node ast.Node, source []byte) {
	if start, ok := textStart(node); ok {
		for i := 1; i < plainBoxSize(source[start:])-1; i++ {
			source[start+i] = ' '
		}
	}
	for child := range node.Children() {
		untick(child, source)
	}
}

// digest hashes a text without what editors and formatters change unasked: blank lines and trailing space.
func digest(content string) string {
	sum := sha256.New()
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, " \t\r\n")
		if line != "" {
			sum.Write([]byte(line + "\n"))
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}
