package finding

import (
	"slices"
	"strings"
)

// What a reviewer says of the change as a whole.
const (
	verdictWords  = "verdict veredito veredicto"
	verdictLabels = verdictWords + " final result overall conclusion status review answer decision recommendation assessment" +
		" resultado parecer conclusao decisao recomendacao"
	rulingWords = verdictWords + " result resultado decision decisao parecer"
	negations   = "no none nothing 0 lgtm nenhum nenhuma nada sem nao ninguno ninguna ningun sin"
	moreWords   = "other further else beyond otherwise additional more outro outros outra mais alem otro otros"
	noneWords   = negations + " " + moreWords +
		" i there are is was were found identified finding findings issue issues problem problems item items blocking blockers" +
		" fix fixes to report note notes needed required here these those the above" +
		" achado achados apontamento apontamentos problema problemas bloqueante bloqueantes encontrado encontrados encontrei" +
		" a ha foi foram corrigir correcao correcoes necessaria relatar desses destes disso hallazgo hallazgos hay que corregir"
	contrastWords = "but however except although though unless once until mas porem exceto contudo entretanto pero salvo"
	doubtWords    = contrastWords + " if after not cannot se nao"
	denyingWords  = "no not nothing none never without t cannot nao nada nenhum nenhuma sem ningun sin"

	clearPhrases = "lgtm, no findings, sem achados, nenhum achado, sem apontamentos, nenhum apontamento, sin hallazgos, ningun hallazgo"
	clearLines   = "no issues found, approved, aprovado, aprobado, pronto para pr, nenhum problema encontrado"
	approvals    = "approve approved pass passed accept accepted aprovado aprovada aprovo aprobado"
	praiseWords  = approvals + " lgtm good fine correct clean ok sound safe ready solid ship meets implements holds works satisfies" +
		" success sucesso bom correto correta pronto conforme atende cumpre"

	// These turn the work down when they are a whole statement. In a sentence, they may describe the code.
	refusals = "reject, rejected, rejecting, blocked, block, fail, failed, denied, declined, nack, nak, no go, revise, rework, not ok, not yet, " +
		"not met, unmet, needs attention, reprovado, reprovada, reprovo, rejeitado, rejeitada, recusado, bloqueado, apontamentos, " +
		"nao atendido, nao conforme, devolvido, on hold, rechazado"
	// These do so in any sentence that does not deny them.
	refusalPhrases = "changes requested, changes required, changes needed, changes are required, changes are needed, request changes, " +
		"requesting changes, requires changes, needs changes, needs work, needs more work, needs revision, needs rework, needs fixes, " +
		"must be fixed, must be addressed, has to be fixed, needs to be fixed, need to be fixed, before merging, before merge, " +
		"before this can be merged, before it can be merged, i reject, i am rejecting, i m rejecting, i must reject, i have to reject, " +
		"change should be rejected, change must be rejected, this should be rejected, pr should be rejected, recommend rejecting, " +
		"recommend rejection, recommend against merging, needs improvement, needs fixing, recomendo a reprovacao, recomendo reprovar, " +
		"change is rejected, pr is rejected, patch is incorrect, blocks the merge, send it back, sending it back, sending this back, " +
		"precisa de correcao, precisa de correcoes, precisa de ajustes, precisa ser corrigido, precisa ser corrigida, deve ser corrigido, " +
		"requer alteracoes, requer mudancas, requer correcoes, alteracoes solicitadas, mudancas solicitadas, solicito alteracoes, " +
		"mudancas necessarias, alteracoes necessarias, ajustes necessarios, correcoes necessarias, " +
		"antes do merge, eu reprovo, esta reprovada, esta reprovado, requiere cambios, cambios solicitados"
	// These do so when they are denied: "cannot approve", "não pronto".
	consentPhrases = "lgtm, approve this, approve it, approve the change, approving, ready to merge, ready for merge, ready to ship, " +
		"ready for pr, be merged, merge this, merge it, mergeable, safe to merge, ship this, ship it, sign off, accept this, go in, " +
		"think this is ready, think it is ready, think it s ready, recommend merging, recommend approval, recomendo a aprovacao, recomendo o merge, " +
		"pronto para pr, pronta para pr, pronto para merge, aprovo, aprovar esta, aprovar a mudanca, ser mesclado, ser mesclada, mesclar, apruebo"
	// So do these, where they end the sentence: "the order is not approved until paid" describes code.
	consentWords = "approve approved merge ship ready acceptable aprovar aprovado aprovada pronto pronta aprobado aprobar"

	faultWords = "wrong bug buggy broken breaks incorrect incorrectly crashes leaks skips missing vulnerable vulnerability injection insecure" +
		" unsafe unacceptable flaw flawed defect regression errado errada incorreto incorreta quebra quebrado defeito vulneravel" +
		" vulnerabilidade injecao inseguro inaceitavel pula falta incorrecto"
	mendedWords = "fixed fixes resolved resolves addressed handles handled prevents corrigido corrigida corrige resolvido resolvida resolve evita"
)

// longestVerdict, in words, tells a verdict from a sentence that describes the change.
const longestVerdict = 6

func firstSentence(text string) string { return patterns().sentenceEnd.Split(text, 2)[0] }

// statement is a sentence's words without a label such as "Verdict:".
func statement(sentence string) []string {
	said := words(sentence)
	for len(said) > 1 && isIn(said[0], verdictLabels) {
		said = said[1:]
	}
	return said
}

// saysNone accepts "None.", "(nenhum)" and "No other issues found", but not "No check on the total".
func saysNone(text string) bool {
	if strings.Contains(text, "?") || strings.Contains(text, "~~") {
		return false
	}
	sentence := strings.Join(statement(withoutBullet(strings.TrimSpace(text))), " ")
	said := strings.Fields(patterns().scope.ReplaceAllString(sentence, ""))
	return isPhrase(said, "empty, vazio, n a") || anyIn(said, negations) && allIn(said, noneWords)
}

// opensWithNone also accepts a remark after the "None.", unless that takes it back.
func opensWithNone(text string) bool {
	text = withoutBullet(strings.TrimSpace(text))
	if saysNone(text) {
		return true
	}
	return saysNone(firstSentence(text)) && !anyIn(words(text), contrastWords) && !findsFault(text) && !looksLikeFinding(text)
}

// saysNoMore tells "nothing else" from "nothing".
func saysNoMore(text string) bool { return anyIn(words(firstSentence(text)), moreWords) }

// verdictOf gives what follows a label such as "**Final verdict:**".
func verdictOf(text string) (value string, labelled bool) {
	label, value, found := strings.Cut(withoutBullet(text), ":")
	said := words(label)
	return value, found && anyIn(said, verdictWords) && allIn(said, verdictLabels) && len(words(value)) > 0
}

// isAllClear accepts an all-clear that is a sentence of its own, on a line that does not take it back.
func isAllClear(text string) bool {
	if strings.ContainsAny(text, "?|") || strings.Contains(text, "~~") || patterns().quoted.MatchString(text) {
		return false
	}
	if isPhrase(statement(withoutBullet(text)), clearLines) {
		return true
	}
	if value, labelled := verdictOf(text); labelled && isIn(words(value)[0], approvals) {
		return !anyIn(words(value), contrastWords+" if after se apos") && !findsFault(value) && findPlace(value).line == 0
	}
	cleared := false
	for _, sentence := range patterns().sentenceEnd.Split(text, -1) {
		if cleared && anyIn(words(sentence), doubtWords) {
			return false
		}
		opening, rest, _ := strings.Cut(sentence, ",")
		clears := isPhrase(statement(sentence), clearPhrases) || isPhrase(statement(opening), clearPhrases) && !anyIn(words(rest), doubtWords)
		cleared = cleared || clears
	}
	lastSentence := text[strings.LastIndex(text, ". ")+1:]
	return cleared && !looksLikeFinding(text) && !patterns().place.MatchString(lastSentence)
}

// isVerdictAgainst reports whether a line is a verdict, and nothing but one, that turns the work down.
func isVerdictAgainst(text string) bool {
	if rulesAgainst(text) {
		return true
	}
	text = patterns().element.ReplaceAllString(withoutBullet(text), "$1: $2")
	if value, labelled := verdictOf(text); labelled && isUnknownVerdict(value) {
		return true
	}
	if label, value, found := strings.Cut(text, ":"); found && asksConsent(words(label)) {
		return isPhrase(words(value), "no, false, nao, not yet") // "Ready to merge: no"
	}
	if len(words(text)) == 0 {
		return strings.ContainsAny(text, failMarks)
	}
	said := statement(patterns().brackets.ReplaceAllString(text, ""))
	return isPhrase(said, refusals) || isPhrase(said, refusalPhrases) || len(said) <= 4 && deniesConsent(said)
}

func asksConsent(label []string) bool {
	return isPhrase(label, consentPhrases) || len(label) == 1 && isIn(label[0], consentWords)
}

// isUnknownVerdict takes any verdict that is no approval for a rejection: there are too many wordings to list.
// A long one may also clear the change by what it denies, as in "nothing here would stop it".
func isUnknownVerdict(value string) bool {
	opening := firstSentence(patterns().brackets.ReplaceAllString(value, ""))
	said := words(opening)
	approves := anyIn(said, praiseWords) && !anyIn(said, denyingWords)
	if len(said) > longestVerdict {
		return !anyIn(words(value), praiseWords+" "+negations)
	}
	return len(said) > 0 && !approves && !saysNone(opening)
}

// rulesAgainst reads "Decision: hold" as "Verdict: hold". Such a label may also
// head a title or a count of tests, so only a few words with no number are a ruling.
func rulesAgainst(text string) bool {
	const longest = 3
	label, value, _ := strings.Cut(text, ":")
	said := words(label)
	isTitle := headingLevel(text) == 1 && isPhrase(said, "parecer")
	isRuling := anyIn(said, rulingWords) && allIn(said, verdictLabels) && len(words(value)) <= longest && !strings.ContainsAny(value, "0123456789`")
	return isRuling && !isTitle && isUnknownVerdict(value)
}

// rejects reports whether any sentence of a line turns the work down.
func rejects(text string) bool {
	if isVerdictAgainst(text) {
		return true
	}
	opening, _, _ := strings.Cut(strings.ReplaceAll(withoutBullet(text), ",", ":"), ":")
	if isPhrase(words(opening), "reject, rejected, reprovado, reprovada, rejeitado, rechazado, nack") {
		return true
	}
	return slices.ContainsFunc(patterns().sentenceEnd.Split(withoutBullet(text), -1), func(sentence string) bool {
		said := statement(sentence)
		before, refuses := beforePhrase(said, refusalPhrases)
		return isPhrase(said, refusals) || refuses && !anyIn(before, denyingWords+" optional consider could") || deniesConsent(said)
	})
}

func deniesConsent(said []string) bool {
	before, found := beforePhrase(said, consentPhrases)
	if last := len(said) - 1; !found && last > 0 && isIn(said[last], consentWords) {
		before, found = said[:last], true
	}
	const reach = 3 // "not LGTM", "cannot in conscience approve this"
	near := before[max(0, len(before)-reach):]
	return found && (anyIn(near, "not t cannot unable refuse nao") || isPhrase(before, "no, no puedo"))
}

// findsFault reports whether a sentence says that something is wrong, and not that it no longer is.
func findsFault(text string) bool {
	return slices.ContainsFunc(patterns().sentenceEnd.Split(text, -1), func(sentence string) bool {
		said := words(sentence)
		at := slices.IndexFunc(said, func(word string) bool { return isIn(word, faultWords) })
		return at >= 0 && !anyIn(said[:at], denyingWords) && !anyIn(said, mendedWords)
	})
}

// hedges reports an approval with a condition, as in "LGTM once the total is right".
func hedges(text string) bool {
	said := words(text)
	return len(said) > 0 && isIn(statement(text)[0], "lgtm approved aprovado") && anyIn(said, contrastWords)
}
