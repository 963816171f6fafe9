package roster

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/thedatashed/xlsxreader"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// These limits are far more than any course has.
const (
	maxRows     = 10_000
	maxColumns  = 500
	maxUnpacked = 64 << 20 // bytes of a workbook
)

// sheet is one way to read a file as rows: one sheet of a workbook, or a text split at one kind of separator.
type sheet struct {
	rows []row
	err  error // why the rows end early
}

// row holds a row's cells, less the empty ones at its end.
type row struct {
	number int // as a spreadsheet numbers it
	cells  []string
}

// cell gives a cell's text on one line. A column that the row lacks is empty.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return oneLine(r.cells[column])
}

// oneLine also drops the invisible characters that come with text pasted from a web page.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }), " ")
}

func (s *sheet) add(file string, r row) {
	for len(r.cells) > 0 && r.cell(len(r.cells)-1) == "" {
		r.cells = r.cells[:len(r.cells)-1]
	}
	switch {
	case len(s.rows) == maxRows:
		s.err = msg.Usage(msg.RosterTooLong(file, maxRows))
	case len(r.cells) > maxColumns:
		s.err = msg.Usage(msg.RosterTooWide(file, maxColumns))
	case len(r.cells) > 0:
		s.rows = append(s.rows, r)
	}
}

// textSheets reads a CSV file with each separator that spreadsheets use.
func textSheets(file string, data []byte) ([]sheet, error) {
	text, err := disk.UserText(file, data)
	if msg.Is(err, msg.DiskEncodingID) {
		return nil, msg.Usage(msg.RosterEncoding(file))
	}
	return []sheet{readCSV(file, text, ','), readCSV(file, text, ';'), readCSV(file, text, '\t')}, err
}

func readCSV(file, text string, separator rune) (s sheet) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // With tabs, this would swallow an empty cell.
	wrapped := 0                                // A cell of several lines is still one row of the spreadsheet.
	for s.err == nil {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return sheet{s.rows, msg.Usage(msg.RosterUnreadable(file)).Because(err)}
		}
		line, _ := reader.FieldPos(0)
		number := line - wrapped
		wrapped += strings.Count(strings.Join(cells, ""), "\n")
		// A quote that is never closed would take in the rest of the file, and silently drop its students.
		isLast := int(reader.InputOffset()) == len(text)
		if isLast && strings.HasSuffix(cells[len(cells)-1], "\n") && !strings.HasSuffix(strings.TrimSpace(text), `"`) {
			return sheet{s.rows, msg.Usage(msg.RosterOpenQuote(file, number))}
		}
		s.add(file, row{number, cells})
	}
	return s
}

// workbookSheets reads every sheet of an .xlsx file.
func workbookSheets(file string, data []byte) ([]sheet, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, msg.Usage(msg.RosterUnreadable(file)).Because(err)
	}
	var unpacked uint64
	for _, part := range archive.File {
		// The zip reader fails on a part that is larger than it claims to be.
		unpacked += min(part.UncompressedSize64, maxUnpacked)
	}
	if unpacked >= maxUnpacked {
		return nil, msg.Usage(msg.DiskTooLarge(file, maxUnpacked>>20))
	}
	book, err := xlsxreader.NewReaderZip(archive)
	if err != nil {
		return nil, msg.Usage(msg.RosterUnreadable(file)).Because(err)
	}
	sheets := make([]sheet, len(book.Sheets))
	for i, name := range book.Sheets {
		for read := range book.ReadRows(name) {
			if read.Error != nil {
				sheets[i].err = msg.Usage(msg.RosterUnreadable(file)).Because(read.Error)
			}
			if sheets[i].err == nil {
				sheets[i].add(file, row{read.Index, cellsOf(read)})
			}
		}
	}
	return sheets, nil
}

// cellsOf puts back the empty cells that a workbook leaves out.
func cellsOf(read xlsxreader.Row) (cells []string) {
	for _, cell := range read.Cells {
		gap := min(max(cell.ColumnIndex()-len(cells), 0), maxColumns)
		cells = append(append(cells, slices.Repeat([]string{""}, gap)...), cell.Value)
	}
	return cells
}
