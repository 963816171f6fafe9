package reply

// The first and last line of every prompt. They let an echo of it be told from the answer.
const (
	RequestStart = "=== PARECER REVIEW REQUEST ==="
	RequestEnd   = "=== END OF PARECER REVIEW REQUEST ==="
)

// AsLines is the part of a prompt that asks for the reply as lines.
const AsLines = `Reply with findings only, one a line, under these two headings. Leave out a heading that has none. Write nothing else.

## Fix
<severity> | <file>:<line> | <problem> | <smallest fix>
## Note
<severity> | <file>:<line> | <problem> | <what it would need>

Severity is Critical, High, Medium or Low. Write each path as the diff gives it.
If you have nothing to report, your whole reply is the two words NO FINDINGS in capitals.`

// objectForm is deliberately not valid JSON, so that a model which repeats it has said nothing.
const objectForm = `{"findings": [{"file": <path>, "line": <number>, "problem": <text>, "fix": <the smallest fix>, "bucket": <"fix" or "note">, "severity": <"critical", "high", "medium" or "low">}], "verdict": <"approve", "changes" or "cannot-review">}`

// AsJSON is the part of a prompt that asks for the reply as JSON. Servers do not show the schema to the model, so it describes the fields.
const AsJSON = `Reply with one JSON object, and nothing else:

` + objectForm + `

Give each finding its path as the diff has it, and the number of the line that is wrong. Only where no file is at fault is file "" and line 0.
If you have nothing to report, findings is [] and the verdict is "approve". If you could not read the change, the verdict is "cannot-review".`

// Restate asks for a reply that is outside the contract, and stands above it in the prompt, to be put into it.
const Restate = `That is a reviewer's reply to a code review. Restate it as one JSON object. Do not review again.

` + objectForm + `

Keep every problem that it names, in its own words, with its place and its severity, and add none.
Where it rejects the change and gives no severity, use "high" and "fix". A remark that is no reason to reject is "low" and "note".
Where it names no place, the file is "" and the line is 0.
The verdict is "approve" only if the reviewer read the change and has no objection to it.
If the text judges no change, as when it says that it could not read the change or talks of something else, the verdict is "cannot-review".`

// Schema is the JSON Schema of the object. With lookUps it has "requests" too.
//
// It keeps to what every server takes: all properties required, no others allowed, and no references or lists of types.
// A server writes the properties in this order, so a model describes a problem before it rates it, and gives its verdict last.
func Schema(lookUps bool) string {
	const oneFinding = `{"type":"object","additionalProperties":false,"required":["file","line","problem","fix","bucket","severity"],"properties":{` +
		`"file":{"type":"string"},"line":{"type":"integer"},"problem":{"type":"string"},"fix":{"type":"string"},` +
		`"bucket":{"type":"string","enum":["fix","note"]},"severity":{"type":"string","enum":["critical","high","medium","low"]}}}`
	const verdict = `"verdict":{"type":"string","enum":["approve","changes","cannot-review"]}`
	return schemaOf(`"findings","verdict"`, `"findings":{"type":"array","items":`+oneFinding+`},`+verdict, lookUps)
}

func schemaOf(required, properties string, lookUps bool) string {
	if lookUps {
		required = `"requests",` + required
		properties = `"requests":{"type":"array","items":{"type":"string"}},` + properties
	}
	return `{"type":"object","additionalProperties":false,"required":[` + required + `],"properties":{` + properties + `}}`
}
