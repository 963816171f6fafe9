package backend

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"parecer/internal/record"
	"parecer/internal/text/msg"
)

// Some servers drop part of a prompt that is too long, and answer as if they had read it all. The only sign is
// their count of the prompt's tokens. A server that gives no count cannot be checked.

// smallestWindow is the shortest context that a served model has, in tokens.
const smallestWindow = 2048

// windowSlack is how far from the size of its context a server's cut may land, since it keeps a few tokens aside.
const windowSlack = 8

func promptCut(prompt string, got Reply) *Failure {
	return &Failure{Class: record.TooLarge, Advice: msg.ReviewerTruncated(len(prompt), got.InputTokens), Said: got.Text}
}

// surelyCut reports a count that no tokenizer could give for the whole prompt:
// a word is at least one token, and a long run of one character is still several.
func surelyCut(prompt string, tokens int) bool {
	if tokens == 0 || len(prompt) < 4*smallestWindow {
		return false
	}
	words, letters := 0, 0
	for word := range strings.FieldsSeq(prompt) {
		words++
		letters += len(word)
	}
	return tokens < min(max(words*9/10, letters/16), len(prompt)/6)
}

// pieces are the parts into which today's tokenizers divide a text before they encode it: a word with
// the character before it, up to three digits, a run of punctuation, or white space. Each takes at least one token.
var pieces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[^\n\pL\pN]?[\pL\pM]+|\pN{1,3}| ?[^\s\pL\pN]+\n*|\s+`)
})

// maybeCut reports a count that is suspect: it stops at a usual size of context, or is well under the prompt's pieces.
func maybeCut(prompt string, tokens int) bool {
	if tokens < smallestWindow/2 {
		return false
	}
	return fillsWindow(tokens) || tokens < len(pieces().FindAllStringIndex(prompt, -1))*9/10
}

// fillsWindow reports a count that stops at a power of two.
func fillsWindow(tokens int) bool {
	for window := smallestWindow; window-windowSlack <= tokens; window *= 2 {
		if tokens <= window+windowSlack {
			return true
		}
	}
	return false
}

// toolCountShowsCut reports whether the token count that an AI tool gives shows that its server cut the prompt.
func toolCountShowsCut(prompt string, tokens int) bool {
	// A server cuts from the start, so a prompt that easily fits the window has arrived whole.
	if isWholeWindow(tokens) && len(prompt) > 2*tokens {
		return true
	}
	// A tool's own instructions alone nearly fill the smallest window. A lower count therefore
	// covers only part of the request, and says nothing about a cut.
	return tokens >= smallestWindow && surelyCut(prompt, tokens)
}

// isWholeWindow is fillsWindow for an AI tool, whose count cannot be checked with a second request. An honest count
// may come near a power of two by chance, so only the exact size of a window is refused, or one token less.
func isWholeWindow(tokens int) bool {
	isPowerOfTwo := func(n int) bool { return n >= 2*smallestWindow && n&(n-1) == 0 }
	return isPowerOfTwo(tokens) || isPowerOfTwo(tokens+1)
}

// checkWhole fails a reply to a prompt that the server cut. Where the count leaves doubt, it sends the prompt again
// with some words added, and asks for next to no reply. A server that cuts counts no more tokens than before.
func (e *endpoint) checkWhole(ctx context.Context, r Request, got Reply) error {
	prompt := r.Prompt
	if surelyCut(prompt, got.InputTokens) {
		return promptCut(prompt, got)
	}
	if !maybeCut(prompt, got.InputTokens) {
		return nil
	}
	const addedWords, replyTokens = 64, 16
	r.Prompt += strings.Repeat(" padding", addedWords)
	r.Schema = "" // some services fail a reply that is too short to fit it
	answer, err := e.complete(ctx, r, replyTokens)
	again, ok := answer.completion()
	if err == nil && !ok {
		err = e.refusal(answer)
	}
	if err != nil {
		failure := failureOf(ctx, err)
		failure.Said = got.Text // it cannot count as a review, but it may hold a finding
		return failure
	}
	if again.Usage.Prompt < got.InputTokens+addedWords/2 {
		return promptCut(prompt, got)
	}
	return nil
}
