package finding

import (
	"slices"
	"strings"
	"unicode"
)

// thinkingMarks are what models put around the reasoning that comes before their answer.
var thinkingMarks = []struct{ start, end string }{
	{"<think>", "</think>"},
	{"<thinking>", "</thinking>"},
	{"<thought>", "</thought>"},
	{"<reasoning>", "</reasoning>"},
	{"<THINK>", "</THINK>"},
	{"[THINK]", "[/THINK]"},
	{"◁think▷", "◁/think▷"},
	{"<|channel>thought", "<channel|>"},
	{"<|channel|>analysis", "<|channel|>final<|message|>"},
}

// afterThinking drops the blocks of reasoning that a reply starts with.
// unclosed is the mark of one that never ends: the model was cut off before it answered.
func afterThinking(text string) (answer, unclosed string) {
	for {
		start, end := thinkingAt(strings.TrimLeft(text, " \n"))
		if start == "" {
			return text, ""
		}
		_, rest, closed := strings.Cut(text, end)
		if !closed {
			return "", start
		}
		text = rest
	}
}

func thinkingAt(text string) (start, end string) {
	for _, mark := range thinkingMarks {
		if strings.HasPrefix(text, mark.start) {
			return mark.start, mark.end
		}
	}
	return "", ""
}

// withoutLateThinking drops reasoning that has no start, because the chat
// template held that, or that starts after other lines. A mark in a snippet or
// in a finding is the reviewer's subject, and ends nothing.
func withoutLateThinking(lines []string) []string {
	from, fenced := 0, false
	for i, text := range lines {
		text = strings.TrimSpace(text)
		if patterns().fence.MatchString(text) {
			fenced = !fenced
		}
		if fenced {
			continue
		}
		if start, _ := thinkingAt(text); start != "" {
			from = i
		}
		rest, ends := cutThinkingEnd(text)
		if !ends {
			continue
		}
		answer := slices.Concat([]string{rest}, lines[i+1:])
		if strings.TrimSpace(strings.Join(answer, "")) == "" {
			return lines // no answer follows, so these lines are all that the reviewer said
		}
		return slices.Concat(lines[:from], answer)
	}
	return lines
}

// cutThinkingEnd finds an end mark that starts a line, or that touches the end of a sentence.
func cutThinkingEnd(text string) (rest string, found bool) {
	for _, mark := range thinkingMarks {
		before, after, has := strings.Cut(text, mark.end)
		if !has {
			continue
		}
		inFinding := strings.Contains(before, "|") || isListItem(before) || strings.Count(before, "`")%2 == 1
		endsSentence := strings.TrimRight(before, ".!?") != before
		endsWord := strings.TrimRightFunc(before, unicode.IsLetter) != before && !strings.Contains(before, mark.start)
		if before == "" || strings.HasPrefix(before, mark.start) || (endsSentence || endsWord) && !inFinding {
			return after, true
		}
	}
	return "", false
}
