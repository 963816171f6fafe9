package finding

import (
	"slices"
	"strings"
)

const (
	severityLabels = "severity sev severidade severidad gravidade gravedad priority prioridade prioridad"
	failMarks      = "❌❎✗✘✖⛔🚫🛑🔴🟥❗‼🚨👎"
	passMarks      = "✅✓✔☑"
)

// severityNamed knows the words that can only be a severity.
func severityNamed(word string) Severity {
	switch word {
	case "critical", "blocker", "p0", "critico", "critica", "criticos", "criticas":
		return Critical
	case "high", "major", "severe", "p1", "alta", "alto", "grave", "graves":
		return High
	case "medium", "moderate", "p2", "media", "medio", "moderada", "moderado":
		return Medium
	case "low", "minor", "nit", "nitpick", "p3", "baixa", "baixo", "baja", "bajo":
		return Low
	}
	return 0
}

// severityImplied also knows the words that are a severity only where one is
// expected: "Error:" starts a tool's complaint as often as a finding.
func severityImplied(word string) Severity {
	switch {
	case isIn(word, "blocking error bug important serious urgent must required bloqueante bloqueador erro importante urgente"):
		return High
	case isIn(word, "warning warnings warn should med aviso avisos atencao advertencia"):
		return Medium
	case isIn(word, "suggestion info informational trivial optional style cosmetic nits p4 sugestao opcional leve menor menores sugerencia"):
		return Low
	}
	return severityNamed(word)
}

// severityDrawn reads the coloured marks that stand for a severity.
func severityDrawn(text string) Severity {
	switch {
	case strings.ContainsAny(text, failMarks+"🟠🟧"):
		return High
	case strings.ContainsAny(text, "⚠🟡🟨"):
		return Medium
	case strings.ContainsAny(text, "🔵🟦🟢💡"):
		return Low
	}
	return 0
}

// severityIn reads a cell that holds a severity and nothing else of meaning. Of two, the worse counts.
func severityIn(cell string) Severity { return worstOf(words(cell), severityNamed) }

func worstOf(said []string, read func(string) Severity) Severity {
	var worst Severity
	for _, word := range said {
		severity := read(word)
		if severity == 0 && !isIn(word, severityLabels+" finding achado") && !patterns().number.MatchString(word) {
			return 0
		}
		worst = max(worst, severity)
	}
	return worst
}

// statedSeverity reads what stands in a severity's own column or field. A word
// or mark that nobody knows is High: the reviewer raised it, so it must not slip through.
func statedSeverity(value string) Severity {
	said := words(value)
	var worst Severity
	// What follows in brackets or after a dash explains the severity, in any words.
	for _, word := range words(firstSentence(patterns().brackets.ReplaceAllString(value, ""))) {
		worst = max(worst, severityNamed(word))
	}
	switch {
	case worst != 0:
		return worst
	case hasPhrase(said, nonBlocking) || isPhrase(said, "note, nota"):
		return Low
	case len(said) > 0 && severityImplied(said[0]) != 0:
		return severityImplied(said[0])
	case severityDrawn(value) != 0:
		return severityDrawn(value)
	}
	return High
}

// leadingSeverity reads a severity that is set apart at the start of text, unlike the one in "High-level notes".
func leadingSeverity(text string, read func(string) Severity) (Severity, string) {
	if label, rest, found := strings.Cut(text, ":"); found && worstOf(words(label), severityNamed) != 0 {
		return severityIn(label), strings.TrimLeft(rest, "*_])"+separators)
	}
	at := patterns().lead.FindStringSubmatchIndex(text)
	if at == nil {
		return 0, text
	}
	severity := worstOf(words(text[at[2]:at[3]]), read)
	if severity == 0 {
		return 0, text
	}
	return severity, strings.TrimLeft(text[at[3]:], "*_])"+separators)
}

// taggedSeverity takes a tag such as "[High]" out of a title.
func taggedSeverity(text string) (Severity, string) {
	for _, at := range patterns().tagged.FindAllStringIndex(text, -1) {
		tag := text[at[0]:at[1]]
		inCode := strings.Count(text[:at[0]], "`")%2 == 1
		if severityIn(tag) != 0 && !inCode {
			return severityIn(tag), strings.TrimRight(text[:at[0]], " ") + text[at[1]:]
		}
	}
	return 0, text
}

// labelsSeverity finds "Severity: High" anywhere in a line.
func labelsSeverity(said []string) bool {
	for i := 1; i < len(said); i++ {
		if severityNamed(said[i]) != 0 && isIn(said[i-1], severityLabels) {
			return true
		}
	}
	return false
}

func hasMarkedSeverity(text string) bool {
	return slices.ContainsFunc(patterns().marked.FindAllStringSubmatch(text+"|", -1), func(match []string) bool {
		return severityIn(strings.Join(match[1:], "")) != 0
	})
}
