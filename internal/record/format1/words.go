package format1

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"parecer/internal/record"
)

// The vocabulary of replies in English, Portuguese and Spanish, in the form that words gives.
const (
	severityLabels = "severity severidade severidad gravidade gravedad priority prioridade"
	columnWords    = severityLabels + " id n no file line lines location place where problem issue finding description" +
		" smallest suggested fix suggestion bucket arquivo linha local problema descricao menor correcao sugestao" +
		" archivo linea ubicacion solucion correccion"
	verdictLabels = "verdict final result overall conclusion status review answer veredito resultado parecer conclusao veredicto"
	negations     = "no none nothing 0 lgtm nenhum nenhuma nada sem nao ninguno ninguna ningun sin"
	moreWords     = "other further else beyond otherwise additional more outro outros outra mais alem otro otros"
	noneWords     = negations + " " + moreWords +
		" i there are is was were found identified finding findings issue issues problem problems item items blocking blockers" +
		" fix fixes to report note notes needed required here these those the above" +
		" achado achados apontamento apontamentos problema problemas bloqueante bloqueantes encontrado encontrados encontrei" +
		" a ha foi foram corrigir correcao correcoes necessaria relatar desses destes disso hallazgo hallazgos hay que corregir"
	doubtWords = "but however except although though unless once until if after not cannot mas porem exceto se nao pero salvo"
)

// words gives a text's words in lower case, without accents or punctuation.
func words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isIn(word, vocabulary string) bool {
	for known := range strings.FieldsSeq(vocabulary) {
		if known == word {
			return true
		}
	}
	return false
}

func anyIn(said []string, vocabulary string) bool {
	return slices.ContainsFunc(said, func(w string) bool { return isIn(w, vocabulary) })
}

func allIn(said []string, vocabulary string) bool {
	return !slices.ContainsFunc(said, func(w string) bool { return !isIn(w, vocabulary) })
}

func severityNamed(word string) record.Severity {
	switch word {
	case "critical", "blocker", "p0", "critico", "critica":
		return record.Critical
	case "high", "major", "p1", "alta", "alto", "grave":
		return record.High
	case "medium", "moderate", "p2", "media", "medio", "moderada", "moderado":
		return record.Medium
	case "low", "minor", "nit", "p3", "baixa", "baixo", "baja", "bajo":
		return record.Low
	}
	return 0
}

// severityIn reads a cell that holds a severity and nothing else of meaning. Of two, the worse counts.
func severityIn(cell string) record.Severity {
	var worst record.Severity
	for _, word := range words(cell) {
		severity := severityNamed(word)
		if severity == 0 && !isIn(word, severityLabels+" finding achado") && !patterns().number.MatchString(word) {
			return 0
		}
		worst = max(worst, severity)
	}
	return worst
}

// labelsSeverity finds "Severity: High", the mark of a finding spread over several lines.
func labelsSeverity(said []string) bool {
	for i := 1; i < len(said); i++ {
		if severityNamed(said[i]) != 0 && isIn(said[i-1], severityLabels) {
			return true
		}
	}
	return false
}

func sectionNamed(label string) section {
	said := words(patterns().brackets.ReplaceAllString(label, ""))
	if len(said) > 1 && patterns().number.MatchString(said[0]) {
		said = said[1:]
	}
	switch strings.Join(said, " ") {
	case "fix", "fixes", "must fix", "to fix", "findings", "issues", "problems", "blocking", "blockers",
		"corrigir", "correcao", "correcoes", "apontamentos", "achados", "problemas", "bloqueantes",
		"corregir", "correcciones", "hallazgos":
		return fixSection
	case "note", "notes", "suggestions", "non blocking", "nota", "notas", "anotar", "observacao", "observacoes",
		"observacoes fora do escopo deste diff", "sugestoes", "observaciones", "sugerencias":
		return noteSection
	case "summary", "verdict", "conclusion", "criteria", "acceptance criteria", "resumo", "veredito", "conclusao",
		"criterios", "criterios de aceite", "resumen", "veredicto":
		return asideSection
	}
	return noHeading
}

func bucketNamed(label string) record.Bucket {
	switch sectionNamed(label) {
	case fixSection:
		return record.Fix
	case noteSection:
		return record.Note
	default:
		return ""
	}
}

// saysNone accepts "None.", "(nenhum)" and "No other issues found", but not "No check on the total".
func saysNone(text string) bool {
	said := statement(withoutBullet(strings.TrimSpace(text)))
	said = patterns().scope.ReplaceAllString(said, "")
	if strings.Contains(text, "?") || strings.Contains(text, "~~") {
		return false
	}
	return isIn(said, "empty vazio") || said == "n a" || anyIn(strings.Fields(said), negations) && allIn(strings.Fields(said), noneWords)
}

// saysNoMore tells "nothing else" from "nothing".
func saysNoMore(text string) bool { return anyIn(words(text), moreWords) }

// statement is a sentence's words without a label such as "Verdict:".
func statement(sentence string) string {
	said := words(sentence)
	for len(said) > 1 && isIn(said[0], verdictLabels) {
		said = said[1:]
	}
	return strings.Join(said, " ")
}

// isAllClear accepts an all-clear that is a sentence of its own, on a line that does not take it back.
func isAllClear(line string) bool {
	if strings.ContainsAny(line, "?|") || strings.Contains(line, "~~") || patterns().quoted.MatchString(line) {
		return false
	}
	switch statement(withoutBullet(line)) {
	case "no issues found", "approved", "aprovado", "aprobado", "pronto para pr", "nenhum problema encontrado":
		return true
	}
	cleared := false
	for _, sentence := range patterns().sentenceEnd.Split(line, -1) {
		if cleared && anyIn(words(sentence), doubtWords) {
			return false
		}
		opening, rest, _ := strings.Cut(sentence, ",")
		cleared = cleared || isClearPhrase(statement(sentence)) || isClearPhrase(statement(opening)) && !anyIn(words(rest), doubtWords)
	}
	return cleared && !looksLikeFinding(line) && !patterns().place.MatchString(line[strings.LastIndex(line, ". ")+1:])
}

func isClearPhrase(phrase string) bool {
	switch phrase {
	case "lgtm", "no findings", "sem achados", "nenhum achado", "sem apontamentos", "nenhum apontamento", "sin hallazgos", "ningun hallazgo":
		return true
	}
	return false
}

// isRefusal reports whether a line turns the work down, or says that it went unreviewed.
func isRefusal(line string) bool {
	for _, cell := range cells(withoutBullet(line)) {
		switch statement(cell) {
		case "rejected", "blocked", "changes requested", "request changes", "needs changes", "not approved", "not met", "unmet",
			"reprovado", "bloqueado", "apontamentos", "nao pronto", "nao aprovado", "nao atendido", "rechazado":
			return true
		}
	}
	said := words(line)
	i := slices.Index(said, "lgtm")
	return i > 0 && anyIn(said[max(0, i-3):i], "not cannot t nao") || i == 1 && said[0] == "no"
}

// isMet recognises the cell that marks a row as a criterion that holds.
func isMet(cell string) bool {
	said := words(cell)
	return len(said) == 1 && isIn(said[0], "met ok pass passed yes atendido sim cumplido")
}
