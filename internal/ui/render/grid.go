package render

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Grid aligns the first column to the left and the others to the right.
func Grid(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(oneLine(text)))
		}
	}
	return strings.Join(each(rows, func(row []string) string {
		line := runewidth.FillRight(oneLine(row[0]), widths[0])
		for i := 1; i < len(row); i++ {
			line += "  " + runewidth.FillLeft(oneLine(row[i]), widths[i])
		}
		return strings.TrimRight(line, " ")
	}), "\n")
}

// Paragraphs joins the texts that are not empty, with a blank line between them.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}
