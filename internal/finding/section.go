package finding

import "strings"

// sectionKind is what a heading says about the lines under it.
type sectionKind int

const (
	unnamed  sectionKind = iota
	blocking             // "Fix", "Apontamentos (bloqueiam)": an item blocks, and prose may hide one
	listing              // "Findings": the same, but it does not say how much an item weighs
	notes                // findings do not block, and prose is allowed
	summary              // prose is allowed
	checked              // what was found in order: an item is no complaint
)

type section struct {
	kind     sectionKind
	severity Severity // of its items, as under "Minor issues"
	level    int
	empty    bool // it began with "None"
}

// labelLevel ranks a heading that is only a bold or plain line below the real ones.
const labelLevel = 7

const (
	nonBlocking   = "non blocking, nonblocking, not blocking, not block, nao bloqueiam, nao bloqueia, nao bloqueante, nao bloqueantes, no bloquean"
	outOfScope    = "also found, out of scope, nice to have, fora do escopo"
	blockingWords = "fix fixes must required blocking blockers block corrigir correcao correcoes bloqueantes bloqueiam bloqueios" +
		" bloqueadores corregir correcciones"
	listingWords = "findings issues problems concerns bugs defects weaknesses negativos fracos apontamentos achados problemas pendencias hallazgos"
	noteWords    = "note notes suggestions nits nitpicks optional observations nota notas anotar observacao observacoes sugestoes" +
		" observaciones sugerencias"
	summaryWords = rulingWords + " summary overview conclusion assessment scope context resumo conclusao escopo contexto resumen"
	checkedWords = "criteria strengths positives positive verified verification checked checks checklist resolved criterios positivos" +
		" fortes verificacoes verificacao verificado conferido resolvidos"
	fillerWords = "found identified the this that of and to by be before merge changes review code key main other new open final overall" +
		" acceptance what i was severity priority e de do da deste diff que a antes encontrados outros pontos aceite"
)

// sectionNamed reads a heading that has only the words of a section's name, so that a finding's title is never one.
func sectionNamed(label string) section {
	all := words(label)
	said := words(patterns().brackets.ReplaceAllString(label, ""))
	if len(said) > 1 && patterns().number.MatchString(said[0]) {
		said = said[1:]
	}
	var s section
	for _, word := range said {
		s.severity = max(s.severity, headingSeverity(word))
		known := isIn(word, blockingWords) || isIn(word, listingWords) || isIn(word, noteWords) || isIn(word, summaryWords) ||
			isIn(word, checkedWords) || isIn(word, fillerWords) || headingSeverity(word) != 0 ||
			isIn(word, "non nonblocking not nao also out nice have fora") && hasPhrase(said, nonBlocking+", "+outOfScope)
		if !known {
			return section{}
		}
	}
	switch {
	case len(said) == 0:
	case hasPhrase(all, nonBlocking+", "+outOfScope):
		s.kind = notes
	case anyIn(said, checkedWords) && !anyIn(said, blockingWords):
		s = section{kind: checked}
	case anyIn(said, noteWords) && !anyIn(said, listingWords+" "+blockingWords) && s.severity < High:
		s.kind = notes
	case anyIn(all, blockingWords):
		s.kind = blocking
	case anyIn(said, listingWords) || s.severity != 0:
		s.kind = listing
	case anyIn(said, summaryWords):
		s.kind = summary
	}
	return s
}

func headingSeverity(word string) Severity {
	if isIn(word, "important importantes") {
		return High
	}
	if isIn(word, "warnings should avisos menores") {
		return severityImplied(word)
	}
	return severityNamed(word)
}

// sectionAbout reads any other heading by its first words, as in "Verificações realizadas contra a arquitetura".
func sectionAbout(label string) sectionKind {
	said := words(label)
	opening := said[:min(2, len(said))]
	switch {
	case anyIn(opening, checkedWords):
		return checked
	case anyIn(opening, summaryWords):
		return summary
	}
	return unnamed
}

// strict reports whether every line of the section should be a finding.
func (s section) strict() bool { return (s.kind == blocking || s.kind == listing) && !s.empty }

func bucketNamed(label string) Bucket {
	s := sectionNamed(label)
	switch {
	case s.severity != 0:
		return ""
	case s.kind == notes:
		return Note
	case s.strict():
		return Fix
	}
	return ""
}

// outline is the sections that a line stands under, outermost first.
type outline []section

func (o outline) current() section {
	if len(o) == 0 {
		return section{}
	}
	return o[len(o)-1]
}

// above leaves the sections that a heading of this level ends.
func (o outline) above(level int) outline {
	for len(o) > 0 && o.current().level >= level {
		o = o[:len(o)-1]
	}
	return o[:len(o):len(o)]
}

func (o outline) enter(s section, level int) outline {
	outer := o.above(level)
	switch {
	case s.kind == listing && outer.current().kind == notes && s.severity < High && s.severity != 0:
		s.kind = notes // "### Low" under "## Note"
	case s.kind != unnamed:
	case len(outer) > 0 && outer.current().kind != unnamed && !outer.current().empty:
		s = outer.current()
	case o.current().strict():
		s.kind = listing // an unknown heading after the findings may head more of them
	}
	s.level = level
	return append(outer, s)
}

// headingLevel is 0 for a line that is not set as a heading.
func headingLevel(text string) int {
	title := strings.TrimLeft(text, "#")
	if level := len(text) - len(title); level > 0 && level < labelLevel && (level > 1 || strings.HasPrefix(title, " ")) {
		return level
	}
	if strings.HasPrefix(text, "**") && strings.HasSuffix(strings.TrimRight(text, ":."), "**") && strings.Count(text, "**") == 2 {
		return labelLevel
	}
	return 0
}
