package finding

import (
	"cmp"
	"slices"
	"strings"
)

const separators = " :|,-–—"

// readRow reads a line in the format that reviewers are asked for. Its bucket is empty unless the line names one.
func readRow(text string) (Finding, bool) {
	if !strings.Contains(text, "|") {
		return Finding{}, false
	}
	bucket, text := cutBucket(withoutBullet(text))
	f, ok := readCells(cells(text))
	f.Bucket = cmp.Or(f.Bucket, bucket)
	return f, ok
}

// cutBucket takes "Fix:" or "Note:" off the start of a line.
func cutBucket(text string) (Bucket, string) {
	label, rest, found := strings.Cut(text, ":")
	if !found || strings.Contains(label, "|") || bucketNamed(label) == "" {
		return "", text
	}
	return bucketNamed(label), strings.TrimPrefix(rest, "**")
}

func isListItem(text string) bool { return patterns().listItem.MatchString(text) }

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
func readCells(row []string) (f Finding, ok bool) {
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
	f.Severity = severityIn(row[0])
	switch {
	case f.Severity != 0:
	case severityIn(row[1]) != 0 && strings.ContainsAny(row[0], "./:"):
		f.Severity, place = severityIn(row[1]), row[0]
	case patterns().place.MatchString(place):
		f.Severity = cmp.Or(worstOf(words(row[0]), severityImplied), severityDrawn(row[0]))
	}
	if f.Severity == 0 {
		return f, false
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

// looksLikeFinding reports whether a line that could not be read has the marks of a finding.
func looksLikeFinding(text string) bool {
	text = withoutBullet(text)
	if severity, rest := leadingSeverity(text, severityNamed); severity != 0 {
		return !saysNone(rest)
	}
	if labelsSeverity(words(text)) {
		return true
	}
	row := cells(text)
	if slices.ContainsFunc(row, isMet) {
		return false
	}
	placed := patterns().place.MatchString(text)
	if len(row) > 1 {
		return placed || hasMarkedSeverity(text)
	}
	return placed && hasMarkedSeverity(text)
}

// isDecoration reports whether a line says nothing: a rule, a bracket or a lone tag.
func isDecoration(text string) bool {
	return len(words(text)) == 0 && !strings.ContainsAny(text, failMarks) || patterns().tag.MatchString(text)
}
