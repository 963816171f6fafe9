package secret

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

//go:embed rules.toml
var ownRules string

const (
	// operators starts the part of an assignment's pattern that lies between name and value.
	operators = `(?:=|>|`

	// A rule is run from at most this far before its keyword to this far after it.
	lookBack  = 200
	lookAhead = 300
	// A private key of 8192 bits, indented, fits in this.
	blockAhead = 16 << 10
)

// ruleSet is a gitleaks configuration, with an index of its rules' keywords.
type ruleSet struct {
	Rules     []*rule
	Allowlist allowlist // for every rule

	keywords map[uint16][]keyword // by their first two bytes
	starts   [1 << 16]bool        // the map's keys, for the inner loop
}

type keyword struct {
	text  string
	rule  int
	reach reach
}

// reach is how the text after a keyword bears on a rule.
type reach int

const (
	token      reach = iota // the secret is on the keyword's line
	spread                  // the match may have line breaks, on either side of the keyword
	assignment              // an operator and the secret follow the keyword, perhaps on later lines
	block                   // the match runs over many lines
)

// loadRules decodes gitleaks' rules and ours, and compiles none. It uses the TOML
// library that lefthook brings along, which is several times faster than the one for our settings.
var loadRules = sync.OnceValue(func() *ruleSet {
	set := &ruleSet{keywords: map[uint16][]keyword{}}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig+ownRules), set); err != nil {
		panic(err) // both texts are built into the program
	}
	for i, r := range set.Rules {
		if r.Regex == nil {
			continue // it names a kind of file, and reads no text
		}
		r.reach = reachOf(r.Regex.source)
		for _, word := range r.Keywords {
			key := pair(word, 0)
			set.starts[key] = true
			set.keywords[key] = append(set.keywords[key], keyword{word, i, r.reachFrom(word)})
		}
		if r.reach != assignment {
			r.Regex.source = strings.ReplaceAll(r.Regex.source, codeEnd, proseEnd)
		}
	}
	return set
})

// reachOf tells from a rule's pattern how much text around a keyword the rule must see.
func reachOf(pattern string) reach {
	switch {
	case strings.Contains(pattern, `[\s\S`), strings.Contains(pattern, `(?s:`), strings.Contains(pattern, `[\r\n]`), strings.Contains(pattern, `(?:.|\s)`):
		return block
	case strings.Contains(pattern, nameStart):
		return assignment
	case strings.Contains(strings.TrimSuffix(pattern, codeEnd), `\s`), strings.Contains(pattern, `\r\n`):
		return spread
	}
	return token
}

// reachFrom is reachOf for one keyword. That of an assignment may be the start
// of the value, as "nrak-" is, or its name may hold a comma. Then the
// next operator is not the one that the value follows.
func (r *rule) reachFrom(word string) reach {
	if r.reach != assignment {
		return r.reach
	}
	name, value, _ := strings.Cut(strings.ToLower(r.Regex.source), operators)
	if strings.Contains(value, strings.TrimRight(word, "-_")) || strings.Contains(name, word+",") {
		return spread
	}
	return assignment
}

// windows returns the disjoint stretches of text where each rule could match, by the rule's place in the set.
func (set *ruleSet) windows(text string) map[int][]span {
	windows := map[int][]span{}
	for i := 0; i+1 < len(text); i++ {
		key := pair(text, i)
		if !set.starts[key] {
			continue
		}
		for _, k := range set.keywords[key] {
			end := i + len(k.text)
			if end > len(text) || !strings.EqualFold(text[i:end], k.text) {
				continue
			}
			if k.mayLeadToSecret(text[end:]) {
				windows[k.rule] = widen(windows[k.rule], text, i, k.reach)
			}
		}
	}
	return windows
}

// mayLeadToSecret rules out, by the text after a keyword, most of the places where running its rule would find nothing.
func (k keyword) mayLeadToSecret(rest string) bool {
	const shortestToken = 16
	switch {
	case k.reach == assignment:
		return valueFollows(rest)
	case len(k.text) <= 2 || strings.HasSuffix(k.text, "_"):
		// Keywords such as "s.", "sk" and "test_" start long tokens, and are also all over ordinary code.
		return len(rest) >= shortestToken && !strings.ContainsFunc(rest[:shortestToken], func(r rune) bool { return !inWord(byte(r)) })
	}
	return true
}

// valueFollows reports whether an operator comes soon after a name, and after
// it a word long enough to be a secret. Most mentions of "key" end here.
func valueFollows(rest string) bool {
	const operatorWithin, valueWithin, shortestValue = 48, 64, 8
	operator := strings.IndexAny(rest[:min(len(rest), operatorWithin)], "=>:|,")
	// No name holds these signs. They come in calls, in generic types, and in the "author" line of each commit.
	if operator < 0 || strings.ContainsAny(rest[:operator], "(<") {
		return false
	}
	rest = rest[operator:min(len(rest), operator+valueWithin)]
	rest = strings.TrimLeft(rest, "=>:|,`'\" \t\r\n")
	return len(rest) >= shortestValue && !strings.ContainsAny(rest[:shortestValue], " \t\r\n(")
}

// widen makes the last window, or a new one, cover a keyword at pos.
func widen(windows []span, text string, pos int, r reach) []span {
	start, end := max(0, pos-lookBack), min(len(text), pos+lookAhead)
	if r == block {
		end = min(len(text), pos+blockAhead)
	}
	if r == token || r == assignment {
		start += strings.LastIndexByte(text[start:pos], '\n') + 1
	}
	if lineEnd := strings.IndexByte(text[pos:end], '\n'); r == token && lineEnd >= 0 {
		end = pos + lineEnd + 1
	}
	if n := len(windows); n > 0 && start <= windows[n-1].end {
		if end <= windows[n-1].end {
			return windows
		}
		start, windows = windows[n-1].start, windows[:n-1]
	}
	// A window that cut a word would hide a long token, or invent the edge of one.
	for start > 0 && inWord(text[start-1]) {
		start--
	}
	for end < len(text) && inWord(text[end-1]) {
		end++
	}
	return append(windows, span{start, end})
}

func inName(c byte) bool {
	return 'a' <= lower(c) && lower(c) <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-'
}

func inWord(c byte) bool { return inName(c) || strings.IndexByte(`+/=~%\`, c) >= 0 }

func pair(text string, i int) uint16 { return uint16(lower(text[i]))<<8 | uint16(lower(text[i+1])) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
