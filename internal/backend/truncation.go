package backend

import (
	"strings"

	"parecer/internal/msg"
	"parecer/internal/record"
)

// smallestWindow is the shortest context that a served model has, in tokens.
const smallestWindow = 2048

// checkRead fails a reply whose usage count shows that the server dropped part
// of the prompt, as Ollama does without a word. No count proves nothing.
func checkRead(prompt string, tokens int) error {
	if tokens == 0 || len(prompt) < 4*smallestWindow {
		return nil
	}
	if tokens < fewestTokens(prompt) || fillsWindow(tokens) && tokens < len(prompt)/5 {
		return advised(record.TooLarge, msg.ReviewerTruncated(len(prompt), tokens))
	}
	return nil
}

// fewestTokens is a count that no tokenizer goes under: a word is at least one
// token, and a long run of one character is still several.
func fewestTokens(text string) int {
	words, letters := 0, 0
	for word := range strings.FieldsSeq(text) {
		words++
		letters += len(word)
	}
	return min(max(words*9/10, letters/16), len(text)/6)
}

// fillsWindow reports a count that stops at a usual context size, a power of two.
func fillsWindow(tokens int) bool {
	const slack = 4
	for window := smallestWindow; window-slack <= tokens; window *= 2 {
		if tokens <= window+slack {
			return true
		}
	}
	return false
}
