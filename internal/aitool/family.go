package aitool

import (
	"slices"
	"strings"
	"unicode"
)

// families lists each family's name and then the words that its models go by.
var families = [][]string{
	{"anthropic", "claude", "opus", "sonnet", "haiku"},
	{"openai", "gpt", "chatgpt", "codex", "o1", "o3", "o4"},
	{"google", "gemini", "gemma", "codegemma"},
	{"meta", "llama", "codellama"},
	{"mistral", "mistralai", "mixtral", "codestral", "devstral", "magistral", "ministral"},
	{"deepseek"},
	{"qwen", "qwq", "alibaba"},
	{"xai", "grok"},
	{"moonshot", "moonshotai", "kimi"},
	{"zhipu", "glm"},
	{"minimax"},
	{"microsoft", "phi"},
	{"cohere"},
	{"nvidia", "nemotron"},
}

// FamilyOf names the model family in a model name, a tool's name, a family's
// alias or a Co-Authored-By trailer. It is empty when the text shows none.
func FamilyOf(text string) string {
	text = strings.ToLower(strings.TrimSpace(text))
	if name, address, ok := strings.Cut(text, "<"); ok {
		return familyOfCoauthor(name, strings.TrimSuffix(address, ">"))
	}
	if t, ok := find(func(t Tool) bool { return text == t.ID || text == t.Backend }); ok {
		return t.Family
	}
	// In "provider/model" only the model counts: a provider serves other makers' models too.
	return familyIn(text[strings.LastIndexByte(text, '/')+1:])
}

// familyOfCoauthor tells a model from a person who is called Claude or Gemma, or who works for a maker.
func familyOfCoauthor(name, address string) string {
	user, domain, _ := strings.Cut(address, "@")
	named, maker := familyIn(name), familyIn(domain)
	automatic := user == "noreply" || user == "no-reply" || user == "aider" || strings.Contains(user, "[bot]")
	switch {
	case named != "" && (automatic || named == maker):
		return named
	case automatic:
		return maker
	}
	return ""
}

func familyIn(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		stem := word
		if i := strings.IndexFunc(word, unicode.IsDigit); i > 0 {
			stem = word[:i]
		}
		for _, family := range families {
			if slices.Contains(family, word) || slices.Contains(family, stem) {
				return family[0]
			}
		}
	}
	return ""
}
