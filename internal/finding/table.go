package finding

import (
	"cmp"
	"slices"
	"strings"
)

// table is what each column holds, as its header says.
type table []field

// isHeader reports whether a line heads a table: a rule follows it, or it has only the names of columns.
func isHeader(text, next string) bool {
	if !strings.Contains(text, "|") || strings.Contains(text, "<") || patterns().place.MatchString(text) {
		return false
	}
	row := cells(text)
	if len(row) < 2 || slices.ContainsFunc(row, func(cell string) bool { return severityIn(cell) != 0 }) && !isRule(next) {
		return false
	}
	if _, isFinding := readRow(text); isFinding && fieldNamed(row[len(row)-1]) != noField {
		return false
	}
	return isRule(next) || len(row) > 2 && !slices.ContainsFunc(row, func(cell string) bool { return fieldNamed(cell) == noField })
}

func isRule(text string) bool {
	return strings.Contains(text, "|") && patterns().rule.MatchString(text)
}

func readHeader(text string) table {
	var t table
	for _, cell := range cells(text) {
		t = append(t, fieldNamed(cell))
	}
	return t
}

// tableCells is cells for a table's row, whose first cell may be empty.
func tableCells(text string) []string {
	inner := strings.TrimSuffix(strings.TrimPrefix(text, "|"), "|")
	row := cells("x" + inner + " x")
	last := len(row) - 1
	row[0] = strings.TrimSpace(row[0][1:])
	row[last] = strings.TrimSpace(strings.TrimSuffix(row[last], "x"))
	return row
}

// fits reports whether a line is a row whose columns the header explains.
func (t table) fits(text string) bool {
	if len(t) == 0 || !strings.Contains(text, "|") || patterns().placeholder.MatchString(text) || len(tableCells(text)) != len(t) {
		return false
	}
	// A row that states a severity under no such header is read as the line format.
	_, isFinding := readRow(text)
	return !isFinding || slices.Contains(t, severityField) && slices.Contains(t, problemField)
}

func (t table) read(text string) *entry {
	e := &entry{source: text, isRow: true}
	var others []string
	for i, cell := range tableCells(text) {
		switch kind := t[i]; {
		case len(words(cell)) == 0 && severityDrawn(cell) == 0 && !strings.ContainsAny(cell, passMarks):
		case kind == statusField || kind == noField && !slices.Contains(t, severityField) && (isMet(cell) || isUnmet(cell)):
			e.set(statusField, cell)
			others = append(others, cell)
		case kind == noField && severityIn(cell) != 0 && !slices.Contains(t, severityField):
			e.Severity = max(e.Severity, severityIn(cell))
		case kind == noField:
			others = append(others, cell)
		default:
			e.set(kind, cell)
		}
	}
	e.complains = len(e.problem) > 0 && slices.Contains(t, placeField) && !slices.Contains(t, statusField)
	if len(e.problem) > 0 && saysNone(strings.Join(e.problem, " ")) {
		e.met = true
	}
	rest := strings.Join(others, "; ")
	e.locate(cmp.Or(strings.Join(e.problem, " "), rest))
	e.locate(rest)
	// Other columns, such as a category, are the row's only text where none is called the problem.
	if rest != "" && (len(e.problem) == 0 || e.unmet) {
		e.problem = append(e.problem, rest)
	}
	return e
}

// headerRefuses reads "| Verdict | Rejected |", where a table of labels and values has no header of its own.
// The second cell may well name a column, so only a known refusal counts.
func headerRefuses(header string) bool {
	row := tableCells(header)
	return len(row) == 2 && labelsVerdict(row[0]) && rejects(row[1])
}

// rowRefuses reports whether a row turns the work down, beside a label such as "Verdict" or in a column of that name.
func rowRefuses(header, text string) bool {
	names, row := tableCells(header), tableCells(text)
	for i, cell := range row {
		if anyIn(words(names[i]), verdictWords) && rejects(cell) {
			return true
		}
	}
	isLabel := labelsVerdict(row[0]) || asksConsent(words(row[0]))
	return isLabel && len(row) > 1 && rejects(row[0]+": "+row[1])
}

func labelsVerdict(cell string) bool {
	label := words(cell)
	return len(label) > 0 && allIn(label, verdictLabels)
}

// isMet recognises the cell that marks a criterion as holding, or an earlier finding as mended.
func isMet(cell string) bool {
	said := words(patterns().brackets.ReplaceAllString(cell, ""))
	if len(said) == 0 {
		return strings.ContainsAny(cell, passMarks)
	}
	return isPhrase(said, "met, ok, pass, passed, satisfied, covered, fixed, resolved, atendido, atendida, atende, cumprido, coberto, "+
		"corrigido, resolvido, cumplido, fora desta tarefa, out of scope, not in this task")
}

func isUnmet(cell string) bool {
	said := words(patterns().brackets.ReplaceAllString(cell, ""))
	if len(said) == 0 {
		return strings.ContainsAny(cell, failMarks)
	}
	return isPhrase(said, "not met, unmet, fail, failed, fails, missing, not satisfied, not covered, not fixed, unresolved, "+
		"not implemented, nao implementado, nao implementada, "+
		"nao atendido, nao atendida, nao atende, nao cumprido, nao corrigido, reprovado, no cumplido")
}
