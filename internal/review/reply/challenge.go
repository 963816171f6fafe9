package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"parecer/internal/record"
)

// AsAnswers is the part of the challenger's prompt that says how to answer. Like objectForm, it is not valid JSON.
const AsAnswers = `Reply with one JSON object, and nothing else. Give one answer for each finding:

{"answers": [{"id": <the finding's id: F and its number>, "reason": <one or two sentences>, "file": <path>, "quote": <text>, "answer": <"confirmed", "refuted" or "unsure">}]}

"refuted" counts only with its proof: quote is one or more whole lines, copied exactly and without line numbers or diff marks,
that occur only once in that file after the change. For the other answers, file and quote may be "".`

// AnswersSchema is the JSON Schema of the challenger's reply about some findings. With lookUps it has "requests" too.
// It lists their ids, since a small model otherwise gives the tag of a finding's BEGIN DATA line as its id.
func AnswersSchema(ids []string, lookUps bool) string {
	oneAnswer := `{"type":"object","additionalProperties":false,"required":["id","reason","file","quote","answer"],"properties":{` +
		`"id":{"type":"string","enum":["` + strings.Join(ids, `","`) + `"]},"reason":{"type":"string"},"file":{"type":"string"},"quote":{"type":"string"},` +
		`"answer":{"type":"string","enum":["confirmed","refuted","unsure"]}}}`
	return schemaOf(`"answers"`, `"answers":{"type":"array","items":`+oneAnswer+`}`, lookUps)
}

// ReadAnswers reads the challenger's reply, whose object may stand among other words. It gives the answers
// by the finding's id in capitals. Whatever cannot be read is left out, and so changes nothing.
func ReadAnswers(text string) map[string]record.Answer {
	words, finished := OwnWords(text)
	answers := map[string]record.Answer{}
	for _, object := range objectsIn(words) {
		var said struct {
			Answers []struct{ ID, Answer, Reason, File, Quote string }
		}
		if _, has := object.fields["answers"]; !has || !finished || json.Unmarshal([]byte(object.text), &said) != nil {
			continue
		}
		for _, a := range said.Answers {
			id, ruling := strings.ToUpper(strings.TrimSpace(a.ID)), record.Ruling(bare(a.Answer))
			// Of two answers to one finding, one that leaves it blocking counts.
			earlier, twice := answers[id]
			if !slices.Contains([]record.Ruling{record.Confirmed, record.Refuted, record.Unsure}, ruling) || twice && earlier.Ruling != record.Refuted {
				continue
			}
			file, _ := readPlace(a.File)
			answers[id] = record.Answer{Ruling: ruling, Reason: strings.Join(strings.Fields(printable(a.Reason)), " "), File: file, Quote: a.Quote}
		}
	}
	return answers
}

// ChallengerRequests gives the look-ups that the challenger asks for in place of its answers, if it does.
func ChallengerRequests(text string) []string {
	words, _ := OwnWords(text)
	var said struct{ Requests []string }
	if json.Unmarshal([]byte(words), &said) == nil {
		return said.Requests
	}
	return readLines(words).Requests
}

// OccursOnce reports whether a quote is whole lines that stand exactly once in a file's text.
// White space at the ends of lines does not count, since models often drop the indentation.
func OccursOnce(quote, text string) bool {
	trimmed := func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		return "\n" + strings.Join(lines, "\n") + "\n"
	}
	if strings.TrimSpace(quote) == "" {
		return false
	}
	quote, text = trimmed(strings.TrimSpace(quote)), trimmed(text)
	first := strings.Index(text, quote)
	return first >= 0 && first == strings.LastIndex(text, quote)
}
