package reply

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"parecer/internal/record"
)

// readLines reads rows, headings, the all-clear and look-ups. Any other line makes the reply prose.
func readLines(answer string) Reading {
	var reading Reading
	var rest []string
	bucket, allClear, exact := record.Fix, false, true
	for line := range strings.Lines(answer) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if row, wellFormed, isRow := readRow(line); isRow {
			row.Bucket = bucket
			reading.Findings, exact = append(reading.Findings, row), exact && wellFormed
			continue
		}
		// A row is a Note only if nothing but rows stands between it and a Note heading.
		bucket = record.Fix
		words := bare(line)
		switch request := strings.Trim(line, "-*` "); {
		case bucketNamed(words) != "":
			bucket = bucketNamed(words)
		case words == "no findings" || words == "lgtm":
			allClear = true
		case strings.HasPrefix(request, "READ ") || strings.HasPrefix(request, "SEARCH "):
			reading.Requests, rest = append(reading.Requests, request), append(rest, line)
		default:
			exact, rest = false, append(rest, line)
		}
	}
	switch {
	case exact && len(reading.Requests) > 0:
		reading.Form = LookUp
	case exact && (allClear || len(reading.Findings) > 0):
		reading.Form = Verdict
	default:
		reading.Requests, reading.Rest = nil, strings.Join(rest, "\n")
	}
	return reading
}

// bare is a line in lower case, without Markdown's marks and closing punctuation.
func bare(line string) string {
	return strings.ToLower(strings.TrimRight(strings.TrimLeft(line, "#-*_` "), "#*_`.:! "))
}

func bucketNamed(word string) record.Bucket {
	switch word {
	case "fix", "fixes", "corrigir", "correção", "correções", "correcao", "correcoes", "corregir", "corrección", "correcciones", "arreglar":
		return record.Fix
	case "note", "notes", "nota", "notas", "anotar":
		return record.Note
	}
	return ""
}

// severityNamed reads a severity in any letter case, whatever marks stand around it. It gives 0 for another word.
func severityNamed(word string) record.Severity {
	switch strings.ToLower(strings.TrimFunc(word, notLetter)) {
	case "critical", "crítico", "crítica", "critico", "critica":
		return record.Critical
	case "high", "alto", "alta":
		return record.High
	case "medium", "médio", "média", "medio", "media":
		return record.Medium
	case "low", "baixo", "baixa", "bajo", "baja":
		return record.Low
	}
	return 0
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

// readRow reads "severity | file:line | problem | fix". What is plainly a row but not
// wellFormed, such as one without its fix, is still a finding, in a reply that is outside the contract.
func readRow(line string) (row record.Row, wellFormed, isRow bool) {
	// This drops a bullet, a number, or the edge of a table.
	cells := splitCells(strings.TrimLeftFunc(line, notLetter))
	if len(cells) > 4 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	// A table that counts findings, as in "High | 0 | 0", has no words after the severity.
	if len(cells) < 3 || severityNamed(cells[0]) == 0 || !strings.ContainsFunc(strings.Join(cells[1:], ""), unicode.IsLetter) {
		return row, false, false
	}
	row.Severity = severityNamed(cells[0])
	row.File, row.Line = readPlace(cells[1])
	last := len(cells) - 1
	if last == 2 {
		row.Problem = cells[2]
		return row, false, true
	}
	row.Problem, row.Fix = strings.Join(cells[2:last], " | "), cells[last]
	// Two rows that lost the line end between them must not pass for the first alone.
	joined := slices.ContainsFunc(cells[3:last], func(cell string) bool {
		return severityNamed(cell[strings.LastIndexByte(cell, ' ')+1:]) != 0
	})
	return row, row.Problem != "" && !joined, true
}

// splitCells splits a row at each bar that is not code: "||", "\|" and a bar in backticks stay in their cell.
func splitCells(line string) []string {
	var cells []string
	start, inCode, hasCode := 0, false, strings.Count(line, "`")%2 == 0
	cut := func(end int) {
		cells = append(cells, strings.TrimSpace(strings.ReplaceAll(line[start:end], `\|`, "|")))
		start = end + 1
	}
	for i := 0; i < len(line); i++ {
		switch {
		case len(cells) < 2 && line[i] == '|': // the severity and the place hold no code
			cut(i)
		case len(cells) < 2:
		case strings.HasPrefix(line[i:], "||") || strings.HasPrefix(line[i:], `\|`):
			i++
		case line[i] == '`':
			inCode = hasCode && !inCode
		case line[i] == '|' && !inCode:
			cut(i)
		}
	}
	cut(len(line))
	return cells
}

var placeWithLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(.+?)(?:: ?L?|#L|,? \(?(?:lines?|linhas?|l[ií]neas?) )(\d{1,9})\b`)
})

// readPlace reads "file:line". Of a range or a list it takes the first line. It gives no file for words that name none.
func readPlace(text string) (file string, line int) {
	text = strings.Trim(strings.NewReplacer("`", "", "**", "", `\_`, "_").Replace(text), ` "'`)
	if label, _, isLink := strings.Cut(text, "]("); isLink {
		text = strings.TrimPrefix(label, "[")
	}
	if match := placeWithLine().FindStringSubmatch(text); match != nil {
		text = match[1]
		line, _ = strconv.Atoi(match[2]) // the pattern takes only digits
	} else if i := strings.LastIndexByte(text, ':'); i > 1 {
		text = text[:i] // a function's name or "?" stands where the line belongs
	}
	file = strings.TrimLeft(path.Clean(strings.ReplaceAll(text, `\`, "/")), "/")
	// "general" and "The whole change" are words, while "Makefile" is a file.
	isWords := line == 0 && !strings.ContainsAny(file, "./") && (strings.Contains(file, " ") || file == strings.ToLower(file))
	if isWords || !strings.ContainsFunc(file, unicode.IsLetter) || strings.EqualFold(file, "n/a") {
		return "", 0
	}
	return file, line
}
