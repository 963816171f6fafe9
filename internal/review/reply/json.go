package reply

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"parecer/internal/record"
)

// readObject reads a text that is one JSON object of the contract. With exact, a key that
// the contract lacks, such as "summary", puts the object outside it: nobody would read what it says.
func readObject(text string, exact bool) (reading Reading, ok bool) {
	var object struct {
		Verdict  string
		Findings []struct{ Severity, Problem string }
		Requests []string
	}
	if json.Unmarshal([]byte(text), &object) != nil {
		return Reading{}, false
	}
	objects := objectsIn(text)
	if len(objects) == 0 {
		return Reading{}, false // it is "null"
	}
	// An object is listed when it ends, so the outermost is the last.
	for key := range objects[len(objects)-1].fields {
		if exact && key != "verdict" && key != "findings" && key != "requests" {
			return Reading{}, false
		}
	}
	for _, f := range object.Findings {
		if severityNamed(f.Severity) == 0 || strings.TrimSpace(f.Problem) == "" {
			return Reading{}, false
		}
	}
	reading = Reading{Form: Verdict, Findings: findingsInJSON(text), Requests: object.Requests}
	switch verdict := strings.ToLower(object.Verdict); {
	case len(object.Requests) > 0:
		reading.Form = LookUp
	case verdict == "cannot-review":
		reading.Form = Declined
	case verdict == "approve" && object.Findings != nil, verdict == "changes" && len(object.Findings) > 0:
	default:
		return Reading{}, false
	}
	return reading, true
}

// findingsInJSON picks out every JSON object that has a severity and names a problem
// or a file, wherever it stands: among prose, under another key, or in JSON that broke off.
func findingsInJSON(text string) []record.Row {
	var findings []record.Row
	for _, object := range objectsIn(text) {
		field := func(key string) string { return strings.TrimSpace(printable(object.fields[key])) }
		f := record.Row{Severity: severityNamed(field("severity")), Fix: field("fix")}
		if f.Severity == 0 || field("problem") == "" && field("file") == "" {
			continue
		}
		f.Bucket = cmp.Or(bucketNamed(bare(field("bucket"))), record.Fix)
		f.Problem = strings.Join(strings.Fields(cmp.Or(field("problem"), object.text)), " ")
		f.Fix = strings.Join(strings.Fields(f.Fix), " ")
		place := field("file")
		if line := field("line"); line != "" && line != "0" && place != "" {
			place += ":" + line
		}
		f.File, f.Line = readPlace(place)
		findings = append(findings, f)
	}
	return findings
}

// object is a JSON object as it stands in a reply.
type object struct {
	text   string
	fields map[string]string // by key in lower case; a value that is neither a string nor a number is ""

	start int
	key   *string // the key whose value comes next
}

// maxDepth bounds the work on a reply that is all brackets. The contract's own depth is 3.
const maxDepth = 32

// objectsIn lists the JSON objects of a text in the order in which they end. One that breaks off is listed with the fields that it got.
func objectsIn(text string) []object {
	var objects []object
	for {
		start := strings.IndexByte(text, '{')
		if start < 0 {
			return objects
		}
		found, length := leadingObjects(text[start:])
		objects, text = append(objects, found...), text[start+length:]
	}
}

// leadingObjects reads the object that text starts with, and those inside it, as far as it is JSON.
func leadingObjects(text string) (objects []object, length int) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var open []*object // nil stands for a list
	closeAt := func(end int) {
		if o := open[len(open)-1]; o != nil {
			o.text = text[o.start:end]
			objects = append(objects, *o)
		}
		open = open[:len(open)-1]
	}
	for len(open) < maxDepth {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		length = int(decoder.InputOffset())
		if token == json.Delim('}') || token == json.Delim(']') {
			if closeAt(length); len(open) == 0 {
				break
			}
			continue
		}
		if len(open) > 0 && open[len(open)-1] != nil {
			open[len(open)-1].take(token)
		}
		switch token {
		case json.Delim('{'):
			open = append(open, &object{start: length - 1, fields: map[string]string{}})
		case json.Delim('['):
			open = append(open, nil)
		}
	}
	// What broke off is shown up to the end of its line, where the words of a half-written problem are.
	rest, _, _ := strings.Cut(text[length:min(len(text), length+1000)], "\n")
	for len(open) > 0 {
		closeAt(length + len(rest))
	}
	return objects, length
}

// take notes an object's next key, or the start of that key's value.
func (o *object) take(token json.Token) {
	text, _ := token.(string)
	if o.key == nil {
		key := strings.ToLower(text)
		o.key = &key
		return
	}
	if number, isNumber := token.(json.Number); isNumber {
		whole, _ := number.Float64()
		text = strconv.Itoa(int(max(0, min(whole, 1e9-1))))
	}
	// Of a key that stands twice, the worse severity counts.
	if *o.key != "severity" || severityNamed(text) >= severityNamed(o.fields["severity"]) {
		o.fields[*o.key] = text
	}
	o.key = nil
}
