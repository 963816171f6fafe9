package finding

import "strings"

// field is a part of a finding, as a column's header or a line's label names it.
type field int

const (
	noField field = iota
	idField
	severityField
	placeField
	lineField
	problemField
	fixField
	bucketField
	statusField
)

// fieldNames is in order of precedence: "Suggested fix for the issue" is a fix.
var fieldNames = []struct {
	field field
	words string
}{
	{severityField, severityLabels + " level nivel"},
	{fixField, "fix suggestion recommendation remedy remediation solution action required suggested" +
		" correcao corrigir sugestao recomendacao solucao acao solucion correccion"},
	{placeField, "file files path location place where arquivo arquivos local localizacao onde caminho archivo ubicacion"},
	{lineField, "line lines linha linhas linea"},
	{problemField, "problem issue finding description title weakness concern comment details defect message summary body" +
		" problema descricao apontamento achado titulo comentario detalhe resumo descripcion hallazgo"},
	{bucketField, "bucket"},
	{statusField, "status result met state situacao resultado atendido estado"},
	{idField, "id n no num ref"},
}

func fieldNamed(label string) field {
	said := words(label)
	if len(said) == 0 && strings.Contains(label, "#") {
		return idField
	}
	const longest = 3
	if len(said) > longest {
		return noField
	}
	for _, name := range fieldNames {
		if anyIn(said, name.words) {
			return name.field
		}
	}
	return noField
}

// cutField reads a line such as "- **Severity:** High". Unlike a column's
// header, its label may have no other word: "Bad file name: ..." is a title.
func cutField(text string) (field, string) {
	label, value, found := strings.Cut(withoutBullet(text), ":")
	if !found && headingLevel(text) == 0 || strings.ContainsAny(label, "|./") {
		return noField, ""
	}
	for _, word := range words(label) {
		if fieldNamed(word) == noField && !isIn(word, "smallest minimal proposed change how to s start menor sugerida como") {
			return noField, ""
		}
	}
	value = strings.TrimSpace(strings.TrimLeft(value, "*_"))
	// A reply in JSON has its values in quotes.
	if strings.HasPrefix(label, `"`) {
		value = strings.Trim(strings.TrimSuffix(value, ","), `"`)
	}
	switch kind := fieldNamed(label); kind {
	case idField, bucketField:
		return noField, ""
	default:
		return kind, value
	}
}

// startsFinding reports whether a line is a field that only a finding has.
func startsFinding(text string) bool {
	kind, value := cutField(text)
	return kind == severityField && value != "" || kind == placeField && findPlace(withoutLinks(value)).line > 0
}
