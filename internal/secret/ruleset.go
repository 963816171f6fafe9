package secret

import (
	_ "embed"
	"strings"
	"sync"

	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

//go:embed rules.toml
var ownRules string

const (
	ruleHeader = "\n[[rules]]\n"

	// operators starts the part of an assignment's pattern that lies between name and value.
	operators = `(?:=|>|`

	// A rule is run from at most this far before its keyword to this far after it.
	lookBack  = 200
	lookAhead = 300
	// A private key of 8192 bits, indented, fits in this.
	blockAhead = 16 << 10
)

// ruleSet is every rule, undecoded, and an index of their keywords.
type ruleSet struct {
	rules    []func() *rule
	global   func() allowlist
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

// loadRules cuts the TOML into rules without decoding it, which would take ten
// times as long. A test holds the result to what a decoder reads.
var loadRules = sync.OnceValue(func() *ruleSet {
	sections := strings.Split(gitleaks.DefaultConfig, ruleHeader)
	set := &ruleSet{global: lazyGlobal(sections[0]), keywords: map[uint16][]keyword{}}
	for i, section := range append(sections[1:], strings.Split(ownRules, ruleHeader)[1:]...) {
		set.rules = append(set.rules, sync.OnceValue(func() *rule { return compile(section) }))
		for _, word := range keywordsOf(section) {
			key := pair(word, 0)
			set.starts[key] = true
			set.keywords[key] = append(set.keywords[key], keyword{word, i, reachFrom(word, section)})
		}
	}
	return set
})

func keywordsOf(section string) []string {
	_, list, found := strings.Cut(section, "\nkeywords = [")
	if !found {
		return nil
	}
	var words []string
	for {
		list = strings.TrimLeft(list, ", \n")
		if !strings.HasPrefix(list, `"`) {
			return words
		}
		var word string
		word, list, _ = strings.Cut(list[1:], `"`)
		words = append(words, word)
	}
}

func patternOf(section string) string {
	_, pattern, _ := strings.Cut(section, "\nregex = ")
	pattern, _, _ = strings.Cut(pattern, "\n")
	return pattern
}

func reachOf(section string) reach {
	pattern := patternOf(section)
	switch {
	case strings.Contains(pattern, `[\s\S`), strings.Contains(pattern, `(?s:`), strings.Contains(pattern, `[\r\n]`), strings.Contains(pattern, `(?:.|\s)`):
		return block
	case strings.Contains(pattern, nameStart):
		return assignment
	case strings.Contains(strings.TrimSuffix(pattern, codeEnd+"'''"), `\s`), strings.Contains(pattern, `\r\n`):
		return spread
	}
	return token
}

// reachFrom is reachOf for one keyword. That of an assignment may be the start
// of the value, as "nrak-" is, or its name may hold a comma. Then the
// next operator is not the one that the value follows.
func reachFrom(word, section string) reach {
	reach := reachOf(section)
	name, value, _ := strings.Cut(strings.ToLower(patternOf(section)), operators)
	startsValue := strings.Contains(value, strings.TrimRight(word, "-_"))
	if reach == assignment && (startsValue || strings.Contains(name, word+",")) {
		return spread
	}
	return reach
}

// windows returns, for each rule, the disjoint stretches of text where it could match.
func (set *ruleSet) windows(text string) [][]span {
	windows := make([][]span, len(set.rules))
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
			if k.reach != assignment || valueFollows(text[end:]) {
				windows[k.rule] = widen(windows[k.rule], text, i, k.reach)
			}
		}
	}
	return windows
}

// valueFollows reports whether an operator comes soon after a name, and after
// it a word long enough to be a secret. Most mentions of "key" end here.
func valueFollows(rest string) bool {
	const operatorWithin, valueWithin, shortestValue = 48, 64, 8
	operator := strings.IndexAny(rest[:min(len(rest), operatorWithin)], "=>:|,")
	if operator < 0 {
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
