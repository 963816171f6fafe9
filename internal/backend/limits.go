package backend

import (
	"cmp"

	"parecer/internal/config"
)

// minOutput is the least room in which a reply is worth asking for, in tokens.
const minOutput = 512

// limits say how much a back end accepts. Zero is no limit.
type limits struct {
	requests, tokens int // in a minute
	daily            int // requests in a day; we only show this, and the service enforces it
	parallel         int
	output           int  // the tokens of one reply
	outputStated     bool // the user chose output, so it is sent as it is
}

// with lays the user's settings over a service's defaults.
func (l limits) with(settings config.Backend) limits {
	return limits{
		requests:     cmp.Or(settings.RequestsPerMinute, l.requests),
		tokens:       cmp.Or(settings.TokensPerMinute, l.tokens),
		daily:        l.daily,
		parallel:     cmp.Or(settings.Parallel, l.parallel),
		output:       cmp.Or(settings.MaxOutput, l.output),
		outputStated: settings.MaxOutput > 0,
	}
}

// Code runs at about four bytes a token. We count three and a half, to err on the side of waiting.
func tokensIn(bytes int) int { return bytes * 2 / 7 }
func bytesIn(tokens int) int { return tokens * 7 / 2 }

// fit lowers a prompt budget so that a prompt and its reply fit one minute's tokens. No wait would let a larger request through.
func (l limits) fit(budget int) int {
	if l.tokens == 0 {
		return budget
	}
	reply := min(l.output, l.tokens*3/8)
	if l.outputStated {
		reply = min(l.output, l.tokens*3/4)
	}
	return min(budget, bytesIn(l.tokens-reply))
}

// outputFor is the reply limit to send with a prompt. Services count it against the minute's tokens,
// so a limit that the user did not choose is lowered to leave room for the prompt.
func (l limits) outputFor(prompt string) int {
	if l.outputStated || l.tokens == 0 {
		return l.output
	}
	return min(l.output, max(minOutput, l.tokens-tokensIn(len(prompt))))
}

// cost is the most tokens that a request is expected to take.
func (l limits) cost(prompt string) int { return tokensIn(len(prompt)) + l.outputFor(prompt) }
