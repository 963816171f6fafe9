package format1

import (
	"slices"
	"strings"

	"parecer/internal/record"
)

// readFinding reads one line as a finding. Its bucket is empty unless the line names one.
func readFinding(line string) (record.Row, bool) {
	line = withoutBullet(line)
	var bucket record.Bucket
	if label, rest, ok := strings.Cut(line, ":"); ok && !strings.Contains(label, "|") && bucketNamed(label) != "" {
		bucket, line = bucketNamed(label), strings.TrimPrefix(rest, "**")
	}
	f, ok := readCells(cells(line))
	if !ok {
		f, ok = readSentence(line)
	}
	if f.Bucket == "" {
		f.Bucket = bucket
	}
	return f, ok
}

func withoutBullet(line string) string {
	line = line[len(patterns().bullet.FindString(line)):]
	for _, mark := range []string{"```", "`", "**"} {
		if strings.Count(line, mark) == 2 && strings.HasPrefix(line, mark) && strings.HasSuffix(line, mark) {
			line = strings.TrimSuffix(strings.TrimPrefix(line, mark), mark)
		}
	}
	return line
}

// cells splits a line at its bars, except those that are escaped, doubled or in a code span.
func cells(line string) []string {
	line = strings.Trim(line, "| ")
	spans := strings.Count(line, "`")%2 == 0
	var found []string
	start, inCode := 0, false
	for i := range len(line) {
		switch {
		case line[i] == '`':
			inCode = spans && !inCode
		case line[i] == '|' && !inCode && line[i-1] != '\\' && line[i-1] != '|' && line[i+1] != '|':
			found, start = append(found, line[start:i]), i+1
		}
	}
	found = append(found, line[start:])
	for i, cell := range found {
		found[i] = strings.TrimSpace(strings.ReplaceAll(cell, `\|`, "|"))
	}
	return found
}

// readCells reads "severity | place | problem | fix", with the extra columns that tables bring.
func readCells(row []string) (f record.Row, ok bool) {
	if len(row) > 3 && patterns().number.MatchString(strings.Join(words(row[0]), " ")) {
		row = row[1:]
	}
	if len(row) > 3 && bucketNamed(row[0]) != "" {
		f.Bucket, row = bucketNamed(row[0]), row[1:]
	}
	if len(row) < 3 {
		return f, false
	}
	place := row[1]
	if f.Severity = severityIn(row[0]); f.Severity == 0 {
		if f.Severity, place = severityIn(row[1]), row[0]; f.Severity == 0 || !strings.ContainsAny(place, "./:") {
			return f, false
		}
	}
	texts := row[2:]
	f.File, f.Line = ParsePlace(place)
	if match := patterns().lineCell.FindStringSubmatch(texts[0]); match != nil && f.File != "" && f.Line == 0 {
		f.Line, texts = atoi(match[1]), texts[1:]
	}
	if f.File == "" && strings.Contains(place, " ") {
		texts = withLead(place, texts)
	}
	if last := len(texts) - 1; last > 0 {
		f.Fix, texts = texts[last], texts[:last]
	}
	f.Problem = strings.Join(texts, " | ")
	return f, f.Problem != ""
}

// withLead keeps the words that stood where a place belongs.
func withLead(lead string, texts []string) []string {
	if len(texts) == 1 {
		return []string{lead, texts[0]}
	}
	return slices.Concat([]string{lead + ": " + texts[0]}, texts[1:])
}

// readSentence reads "**High** src/cart.ts:42 - problem - fix" and "[P1] problem - src/cart.ts:42".
func readSentence(line string) (f record.Row, ok bool) {
	line = patterns().link.ReplaceAllStringFunc(line, linkedPlace)
	at := patterns().place.FindStringSubmatchIndex(line)
	if at == nil {
		return f, false
	}
	f.File, f.Line = cleanPath(line[at[2]:at[3]]), atoi(line[at[4]:at[5]])
	before, after := line[:at[0]], strings.TrimLeft(line[at[1]:], "`*)"+separators)
	if len(words(before)) == 0 {
		before, after = after, ""
	}
	if f.Severity = severityIn(before); f.Severity != 0 {
		before = ""
	} else if f.Severity, before = leadingSeverity(before); f.Severity == 0 {
		return f, false
	}
	f.Problem = strings.Trim(strings.TrimRight(before, "`*("+separators)+" "+after, separators)
	if cut := patterns().fixLead.FindStringIndex(f.Problem); cut != nil {
		f.Problem, f.Fix = f.Problem[:cut[0]], f.Problem[cut[1]:]
	}
	return f, len(words(f.Problem)) > 0
}

const separators = " :|,-–—"

// leadingSeverity reads a severity that is set apart at the start of text, unlike the one in "High-level notes".
func leadingSeverity(text string) (record.Severity, string) {
	at := patterns().lead.FindStringSubmatchIndex(text)
	if at == nil {
		return 0, text
	}
	return severityIn(text[at[2]:at[3]]), strings.TrimLeft(text[at[3]:], "*_])"+separators)
}

// looksLikeFinding reports whether a line that could not be read has the marks of a finding.
func looksLikeFinding(line string) bool {
	line = withoutBullet(line)
	if severity, rest := leadingSeverity(line); severity != 0 {
		return !saysNone(rest)
	}
	if patterns().placeholder.MatchString(line) || labelsSeverity(words(line)) {
		return true
	}
	row := cells(line)
	if slices.ContainsFunc(row, isMet) {
		return false
	}
	if len(row) > 2 && slices.ContainsFunc(row[:2], patterns().place.MatchString) {
		return true
	}
	return hasMarkedSeverity(line) && (len(row) > 1 || patterns().place.MatchString(line))
}

func hasMarkedSeverity(line string) bool {
	return slices.ContainsFunc(patterns().marked.FindAllStringSubmatch(line+"|", -1), func(match []string) bool {
		return severityIn(strings.Join(match[1:], "")) != 0
	})
}

func startsWithPlace(line string) bool {
	line = strings.TrimLeft(withoutBullet(line), "`*[")
	at := patterns().place.FindStringIndex(line)
	return at != nil && at[0] == 0
}

// isDecoration reports whether a line says nothing: a rule, a lone tag or a table's head.
func isDecoration(line string) bool {
	said := words(line)
	if len(said) == 0 || patterns().tag.MatchString(line) {
		return true
	}
	return strings.Count(line, "|") > 1 && !strings.Contains(line, "<") && allIn(said, columnWords)
}
