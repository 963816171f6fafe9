package review

import (
	"context"
	"math"
	"strings"

	"parecer/internal/record"
	"parecer/internal/review/lookup"
	"parecer/internal/text/msg"
)

// lookingPrompt is a prompt to which a model may reply with look-ups before it answers.
type lookingPrompt struct {
	text     string
	shorter  string // the text without what can give way to the answers
	limit    int    // the most further requests
	schema   func(lookUps bool) string
	requests func(reply string) []string // the look-ups in a reply; none in an answer
}

// lookUpLimit is how many further requests a back end may have for one prompt.
func (b Brief) lookUpLimit(c candidate) int {
	if c.seesFiles || b.oneCall {
		return 0
	}
	return c.Lookups
}

// askLooking sends a prompt and answers the model's look-ups. It gives the last reply, with the cost of all the requests.
func (a *asker) askLooking(ctx context.Context, row int, role string, c candidate, p lookingPrompt) (record.Reply, error) {
	var last record.Reply
	exchange := lookup.Exchange{Content: a.brief.readable, Prompt: p.text, Shorter: p.shorter, Budget: c.MaxInput, Limit: p.limit, AsJSON: c.EnforcesSchema()}
	exchange.Ask = func(ctx context.Context, prompt string, mayLook bool) ([]string, error) {
		said, err := a.call(ctx, row, role, c, prompt, p.schema(mayLook))
		said.Seconds = math.Round((said.Seconds+last.Seconds)*10) / 10
		said.InputTokens += last.InputTokens
		said.OutputTokens += last.OutputTokens
		last = said
		// A small model puts several requests into one string, a line each.
		requests := strings.FieldsFunc(strings.Join(p.requests(said.Text), "\n"), func(r rune) bool { return r == '\n' })
		if err != nil || !mayLook || len(requests) == 0 {
			return nil, err
		}
		a.show(row, msg.LookupRow(c.Name, strings.Join(requests, "; ")), false)
		return requests, a.keepAside(said, said.Text)
	}
	read, err := exchange.Run(ctx)
	last.Read = read
	return last, err
}
