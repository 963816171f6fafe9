package finding

import (
	"cmp"
	"slices"
	"strings"
)

// entry is a row, list item or heading, with the lines that belong to it. It
// may be a finding; the parser weighs it once the whole reply has been read.
type entry struct {
	Finding               // without its texts
	problem, fix []string // a piece for each line
	source       string   // its first line
	id           string
	under        section

	indent, level int  // level is that of a heading, or 0
	isRow         bool // its own line is complete, so only indented lines add to it
	numbered      bool
	placeFirst    bool // its title is set apart from its place, as a finding's is
	complains     bool // it calls itself a finding, or stands in a table of them
	met, unmet    bool // it is marked as a criterion that holds, or does not
	mended        bool // its status says that it needs nothing, whatever its severity was
	doubted       bool // it has a status, and not that one
	inFix         bool // the lines that follow go on with the fix
	paused        bool // a blank line came after it
}

func rowEntry(f Finding, text string) *entry {
	e := &entry{Finding: f, problem: []string{f.Problem}, source: text, isRow: true}
	if f.Fix != "" {
		e.fix = []string{f.Fix}
	}
	return e
}

// readTitle reads what a line of prose, an item or a heading says of a finding:
// "**High** src/cart.ts:42 - problem - fix", "[P1] problem - src/cart.ts:42", or only a problem.
func readTitle(source string) *entry {
	e := &entry{source: source, level: headingLevel(source)}
	item := patterns().listItem.FindStringSubmatch(source)
	e.numbered = item != nil && item[1] != ""
	if label := patterns().label.FindStringSubmatch(source); label != nil {
		e.id = strings.Join(label[2:], "")
	}
	text := withoutLinks(withoutBullet(source))
	if label := patterns().label.FindStringSubmatch(text); label != nil {
		e.complains, text = label[1] != "", strings.TrimLeft(text[len(label[0]):], "*]."+separators)
	}
	e.Bucket, text = cutBucket(text)
	text = e.takePlace(text)
	text = e.takeSeverity(text, item != nil || e.level > 0)

	lead := text[:len(text)-len(strings.TrimLeft(text, failMarks+passMarks+"🟠🟧⚠🟡🟨🔵🟦🟢💡\ufe0f* "))]
	_, state, _ := strings.Cut(firstSentence(text), ":")
	e.met = strings.ContainsAny(lead, passMarks) || isMet(state) || strings.Contains(source, "[x] ")
	e.unmet = strings.ContainsAny(lead, failMarks) || isUnmet(state)
	if e.Severity == 0 && e.File != "" {
		e.Severity = severityDrawn(lead)
	}

	text = strings.Trim(withoutBold(text[len(lead):]), separators)
	e.mended = item != nil && saysMended(text)
	if cut := patterns().fixLead.FindStringIndex(text); cut != nil && e.Severity != 0 && e.placeFirst {
		text, e.fix = text[:cut[0]], []string{text[cut[1]:]}
	}
	if len(words(text)) > 0 {
		e.problem = []string{text}
	}
	return e
}

// takePlace notes the place, and takes it out of the text unless it is part of a sentence.
func (e *entry) takePlace(text string) string {
	at := findPlace(text)
	e.File, e.Line = at.file, at.line
	if at.file == "" {
		return text
	}
	before, after := strings.TrimRight(text[:at.start], "`* "), strings.TrimLeft(text[at.end:], "`*")
	leads := len(words(before)) == 0 || worstOf(words(before), severityImplied) != 0
	setApart := strings.TrimRight(before, "(["+separators) != before && !strings.HasSuffix(before, ",")
	if !leads && !setApart {
		return text
	}
	e.placeFirst = true
	after = strings.TrimLeft(after, "`*)]."+separators)
	if len(words(before)) == 0 {
		return before + after
	}
	before = strings.TrimRight(before, "(["+separators)
	if after == "" {
		return before
	}
	return before + ": " + after
}

// takeSeverity notes the severity and takes it out of the text. Only an item or a heading may hint at one.
func (e *entry) takeSeverity(text string, mayHint bool) string {
	read := severityNamed
	if mayHint && e.File != "" {
		read = severityImplied
	}
	e.Severity, text = leadingSeverity(text, read)
	if !mayHint {
		return text
	}
	// In "[Bug] the total is wrong (Critical)", the worse of the two counts.
	tagged, text := taggedSeverity(text)
	e.Severity = max(e.Severity, tagged)
	return text
}

// withoutBold drops the bold marks outside code spans.
func withoutBold(text string) string {
	spans := strings.Split(text, "`")
	for i := 0; i < len(spans); i += 2 {
		spans[i] = strings.ReplaceAll(spans[i], "**", "")
	}
	return strings.Join(spans, "`")
}

// isRated reports whether the title is a finding by itself. In running prose,
// a line may start with "high" by chance, so there it needs a place or emphasis.
func (e *entry) isRated() bool {
	setApart := e.File != "" || e.level > 0 || isListItem(e.source) || strings.HasPrefix(e.source, "**") || strings.HasPrefix(e.source, "[")
	return e.Severity != 0 && setApart && len(e.problem) > 0 && !strings.Contains(e.problem[0], " | ")
}

// has reports whether a field is taken, so that another of its kind starts the next finding.
func (e *entry) has(kind field) bool {
	return kind == severityField && e.Severity != 0 && e.level == 0 || kind == placeField && e.Line > 0 && e.level == 0
}

func (e *entry) set(kind field, value string) {
	e.inFix, e.paused = kind == fixField, false
	if value == "" {
		return
	}
	switch kind {
	case idField:
		e.id = strings.TrimLeft(strings.Join(words(value), ""), "abcdefghijklmnopqrstuvwxyz")
	case severityField:
		if isMet(value) || saysNone(value) {
			e.met = true
		} else {
			e.Severity = max(e.Severity, statedSeverity(value))
		}
	case placeField:
		e.setPlace(value)
	case lineField:
		if match := patterns().lineCell.FindStringSubmatch(strings.Trim(value, "`~ ")); match != nil {
			e.Line = cmp.Or(e.Line, atoi(match[1]))
		} else {
			e.locate(value)
		}
	case bucketField:
		e.Bucket = bucketNamed(value)
	case statusField:
		e.setStatus(value)
	default:
		e.add(value)
	}
}

// setStatus reads a column such as "Situação", where words may follow the answer: "atendido no teste".
func (e *entry) setStatus(value string) {
	said := words(value)
	opening := strings.Join(said[:min(1, len(said))], "")
	// "Yes" may as well confirm a finding, so it mends none that has a severity.
	e.met = isIn(opening, "yes sim") && !anyIn(said, partlyWords)
	e.mended = isMet(value) || isPhrase(said, "n a, not applicable, nao se aplica") || isMet(opening) && !anyIn(said, partlyWords)
	e.unmet = !e.mended && (isUnmet(value) || isIn(opening, "no not nao"))
	e.doubted = !e.mended && !e.met
}

const partlyWords = doubtWords + " partly partially still yet parte parcialmente ainda"

// saysMended reports whether an item starts or ends with only the word that an earlier finding is gone: "the total - fixed".
func saysMended(text string) bool {
	parts := slices.DeleteFunc(patterns().sentenceEnd.Split(text, -1), func(part string) bool { return len(words(part)) == 0 })
	if len(parts) == 0 || anyIn(words(text), partlyWords) || strings.Contains(text, "?") {
		return false
	}
	const mended = "fixed, now fixed, resolved, addressed, corrigido, corrigida, resolvido, resolvida"
	return isPhrase(words(parts[0]), mended) || isPhrase(words(parts[len(parts)-1]), mended)
}

func (e *entry) setPlace(value string) {
	file, line := ParsePlace(value)
	if file == "" || e.Line > 0 && e.File != "" && e.File != file {
		e.add(value) // words where a place belongs, or a second place
		return
	}
	e.File, e.Line, e.placeFirst = file, cmp.Or(line, e.Line), true
}

// add takes one more line of the explanation, or of the fix.
func (e *entry) add(text string) {
	e.paused = false
	if e.inFix {
		e.fix = append(e.fix, text)
		return
	}
	e.problem = append(e.problem, text)
}

// locate takes the place from an explanation, where the title named none.
func (e *entry) locate(text string) {
	if e.Line > 0 && e.File != "" {
		return
	}
	at := findPlace(withoutLinks(text))
	if at.line > 0 && (e.File == "" || !e.placeFirst || e.File == at.file) || e.File == "" {
		e.File, e.Line = cmp.Or(at.file, e.File), cmp.Or(at.line, e.Line)
	}
}

// owns reports whether a line goes on with the entry: it is indented under it,
// stands under its heading, or follows an item with no blank line between.
func (e *entry) owns(l line) bool {
	switch {
	case e == nil:
		return false
	case l.indent > e.indent || e.level > 0:
		return true
	}
	return !e.isRow && !e.paused && !isListItem(l.text) && !strings.Contains(l.text, "|") && !startsWithPlace(l.text)
}

// isGroupLabel reports whether the entry only names what the next ones have in common, as "### Security" does.
func (e *entry) isGroupLabel() bool {
	const longest = 2
	return e.Severity == 0 && e.Line == 0 && len(e.problem) <= 1 && len(words(strings.Join(e.problem, ""))) <= longest
}

func (e *entry) finding(severity Severity, bucket Bucket) Finding {
	f := Finding{Severity: severity, Bucket: bucket, File: e.File, Line: e.Line, Fix: strings.Join(e.fix, " ")}
	f.Problem = strings.Join(e.problem, " ")
	if len(e.problem) > 1 && strings.TrimRight(e.problem[0], ".:!?;,") == e.problem[0] {
		f.Problem = e.problem[0] + ". " + strings.Join(e.problem[1:], " ")
	}
	if f.File == "" {
		f.Line = 0
	}
	return f
}

func startsWithPlace(text string) bool {
	at := patterns().place.FindStringIndex(text)
	return at != nil && len(words(withoutBullet(text[:at[0]]))) == 0
}
