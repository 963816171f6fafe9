package web

import (
	"html/template"
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"parecer/internal/text/nesting"
)

// markdown renders a spec or a lesson. Its parser knows no HTML, links or images, so those show as the text that they are.
// Nothing can then run or load, and nothing that an agent will read is hidden from the person who approves it.
func markdown(text string) template.HTML {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for rank, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
		parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(block, rank))
	}
	reader := parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithExtensions(extension.NewTableParser(), extension.NewTaskListItemParser()))
	writer := html.New(html.WithExtensions(
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignNone)), extension.NewTaskListItemHTMLRenderer()))
	var page strings.Builder
	if source := []byte(text); nesting.InMarkdown(text) > 0 || writer.Render(&page, source, reader.Parse(source)) != nil {
		return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>") //nolint:gosec // It is escaped.
	}
	return template.HTML(page.String()) //nolint:gosec // The renderer escapes all text.
}

// diffLine is a line of a patch, with the class that colours it.
type diffLine struct{ Class, Text string }

func diffLines(patch string) (lines []diffLine) {
	for line := range strings.Lines(patch) {
		class := map[byte]string{'+': "added", '-': "removed", '@': "place"}[line[0]]
		lines = append(lines, diffLine{class, strings.TrimRight(line, "\r\n")})
	}
	return lines
}
