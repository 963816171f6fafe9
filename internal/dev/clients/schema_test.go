package clients

import (
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

const (
	approved = `{"verdict":"approve","findings":[]}`
	rejected = `{"verdict":"changes","findings":[` +
		`{"bucket":"fix","severity":"high","file":"cart.js","line":1,"problem":"the total skips the first item","fix":"drop the slice"}]}`
)

// asksForSchema knows Claude Code's tool for the answer, and the name that Codex gives a schema.
func asksForSchema(r fakemodel.Request) bool {
	return slices.Contains(r.Tools, "StructuredOutput") || r.Has("codex_output_schema")
}

// asData answers with an object, in the way that the request asks for.
func asData(r fakemodel.Request, object string) fakemodel.Answer {
	if slices.Contains(r.Tools, "StructuredOutput") {
		return fakemodel.Answer{Calls: []fakemodel.Call{{Name: "StructuredOutput", Input: object}}}
	}
	return fakemodel.Answer{Text: object}
}

func TestAReplyIsAskedForAsData(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, c client) {
		p := newProject(t, c, func(r fakemodel.Request) fakemodel.Answer { return asData(r, rejected) })
		p.change(cart)

		p.contains("the review", p.exits(1, "parecer", "review").both, "the total skips the first item")
		if requests := p.Model.Requests(); len(requests) != 1 || !asksForSchema(requests[0]) {
			t.Errorf("want one request, with the schema; got %d", len(requests))
		}
	})
}

func TestAReviewGoesOnWhereTheSchemaIsRefused(t *testing.T) {
	each(t, []client{claude, codex}, func(t *testing.T, c client) {
		p := newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			if asksForSchema(r) {
				return fakemodel.Answer{Fault: &fakemodel.Fault{Status: 400, Code: "invalid_request_error", Message: "This model does not support that"}}
			}
			return fakemodel.Answer{Text: clean}
		})
		p.change(cart)
		p.ok("parecer", "review")

		before := len(p.Model.Requests())
		p.write("cart.js", strings.ToUpper(cart))
		p.ok("parecer", "review")
		if later := p.Model.Requests()[before:]; len(later) != 1 || asksForSchema(later[0]) {
			t.Errorf("want one more request, with no schema; got %d", len(later))
		}
	})
}

// Claude Code reminds a model that answers in prose of the schema, and prints only what comes then.
func TestAFindingBeforeTheReminderStillBlocks(t *testing.T) {
	each(t, []client{claude}, func(t *testing.T, c client) {
		p := newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			if r.Has("the total skips the first item") {
				return asData(r, approved)
			}
			return fakemodel.Answer{Text: skipped}
		})
		p.change(cart)
		p.contains("the review", p.exits(1, "parecer", "review").both, "the total skips the first item")
	})
}
