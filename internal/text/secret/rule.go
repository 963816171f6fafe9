package secret

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	genericRule = "generic-api-key"
	// Its groups only tell kinds of header apart, so all that it matches is the secret.
	encodedJWTRule = "jwt-base64"

	// nameStart opens gitleaks' rules for "name = value".
	nameStart = `[\w.-]{0,50}?`

	// gitleaks expects a quote, a space or a semicolon after a token. In a reviewer's reply a comma, a bracket or a full
	// stop may follow, and the token would then be stored unmasked. So the patterns accept those too.
	codeEnd  = `(?:[\x60'"\s;]|\\[nr]|$)`
	proseEnd = `(?:[\x60'"\s;,)\]<&*|]|\\[nr]|\.(?:\s|$)|$)`
)

// rule is one [[rules]] table of a gitleaks configuration.
type rule struct {
	ID          string
	Regex       *pattern
	Path        *pattern
	Entropy     float64
	SecretGroup int
	Keywords    []string
	Allowlists  []allowlist

	reach reach
}

// allowlist says which of a rule's matches are no secret.
type allowlist struct {
	Condition   string
	RegexTarget string
	Paths       []*pattern
	Regexes     []*pattern
	Stopwords   []string
}

// pattern is a regular expression that is compiled at its first use.
type pattern struct {
	source   string
	compiled func() *regexp.Regexp
}

func (p *pattern) UnmarshalText(text []byte) error {
	p.source = string(text)
	p.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(p.source) })
	return nil
}

// search returns the rule's secrets in one window of the source.
func (r *rule) search(src *source, window span, global allowlist) []match {
	if r.Path != nil && !r.Path.compiled().MatchString(src.path) {
		return nil
	}
	// gitleaks reads no picture, lock file or dependency. We read them too, but not with the rule that guesses from a name.
	if r.ID != genericRule {
		global.Paths = nil
	} else if holdsHashes(src.path) {
		return nil
	}
	var matches []match
	for _, groups := range r.Regex.compiled().FindAllStringSubmatchIndex(src.text[window.start:window.end], -1) {
		whole, secret := r.spans(window.start, groups)
		c := candidate{path: src.path, secret: src.text[secret.start:secret.end], match: src.text[whole.start:whole.end]}
		if r.Entropy > 0 && entropy(c.secret) <= r.Entropy {
			continue
		}
		line, marked := src.lineAt(secret.start)
		c.line = src.text[max(line.start, secret.start-lookBack):min(line.end, secret.end+lookAhead)]
		if !slices.ContainsFunc(r.Allowlists, c.allowedBy) && !c.allowedBy(global) {
			matches = append(matches, match{secret, r.ID, marked})
		}
	}
	return matches
}

// spans places a match and its secret, which is the named group or else the first that matched.
func (r *rule) spans(offset int, groups []int) (whole, secret span) {
	group := func(n int) span { return span{offset + groups[2*n], offset + groups[2*n+1]} }
	whole, secret = group(0), group(r.SecretGroup)
	for n := 1; r.SecretGroup == 0 && r.ID != encodedJWTRule && 2*n < len(groups); n++ {
		if g := group(n); g.end > g.start {
			secret = g
			break
		}
	}
	return whole, secret
}

// holdsHashes reports whether a file pairs names with digests, which the generic rule takes for keys.
func holdsHashes(path string) bool {
	for _, ending := range []string{".lock", ".lockfile", ".sum", "lock.json", "lock.yaml", ".lock.hcl", ".resolved", ".agents/manifest.toml"} {
		if strings.HasSuffix(path, ending) {
			return true
		}
	}
	return false
}

// candidate is a match that an allowlist may still excuse.
type candidate struct{ path, secret, match, line string }

func (c candidate) allowedBy(list allowlist) bool {
	target := c.secret
	switch list.RegexTarget {
	case "match":
		target = c.match
	case "line":
		target = c.line
	}
	secret := strings.ToLower(c.secret)
	byText := slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(secret, word) }) ||
		anyMatches(list.Regexes, target)
	if list.Condition == "AND" {
		return byText && anyMatches(list.Paths, c.path)
	}
	return byText || anyMatches(list.Paths, c.path)
}

func anyMatches(patterns []*pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p *pattern) bool { return p.compiled().MatchString(text) })
}

// entropy is Shannon's, in bits a byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			share := float64(n) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
