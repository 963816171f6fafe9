package secret

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// known holds the values that this process has learned to be secret, whatever their shape.
// There is one such list, so that no caller of Mask can forget to pass it.
var known struct {
	sync.Mutex
	set Set
}

// LearnEnvFile has every later search and mask cover the secret values of a .env file.
func LearnEnvFile(data []byte) {
	text := string(decoded(data))
	src := &source{text: text}
	for _, s := range envSecrets(text) {
		if _, marked := src.lineAt(s.start); !marked {
			learn(text[s.start:s.end])
		}
	}
}

// LearnKey does the same for a service's key. A word that stands in for one, as local servers take, is left alone.
func LearnKey(key string) {
	if key = strings.TrimSpace(key); key != "" {
		learn(secretParts("key", key)...)
	}
}

// LearnVariables does the same for the "NAME=value" entries whose name says that they are secret.
func LearnVariables(environment []string) {
	for _, entry := range environment {
		// Most names fail this test, which is cheaper than the pattern that decides.
		name, value, _ := strings.Cut(entry, "=")
		if len(value) >= minKnown && !strings.HasPrefix(value, "/") && hasSecretWord(name) && envSyntax().secretName.MatchString(name) {
			LearnKey(value)
		}
	}
}

func hasSecretWord(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "SECRET", "TOKEN", "PASS", "SENHA"}, func(word string) bool { return strings.Contains(strings.ToUpper(name), word) })
}

func learn(values ...string) {
	known.Lock()
	defer known.Unlock()
	// A search that is under way keeps the set that it began with.
	grown := maps.Clone(known.set)
	if grown == nil {
		grown = Set{}
	}
	for _, value := range values {
		grown.Add(spellings(value)...)
	}
	known.set = grown
}

// KnownDigest changes whenever a value is learned, so that a text that was masked earlier can be told to be outdated.
func KnownDigest() string {
	known.Lock()
	defer known.Unlock()
	values := slices.Concat(slices.Collect(maps.Values(known.set))...)
	slices.Sort(values)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(values, "\x00"))))
}

// knownIn finds the learned values in a text.
func knownIn(text string) []span {
	known.Lock()
	set := known.set
	known.Unlock()
	return set.places(text)
}

// Set is some values to look for, all in one pass. They are filed under their first bytes.
type Set map[[setKey]byte][]string

const setKey = 4

// Add puts values into the set. One that is too short to be filed is never found.
func (s Set) Add(values ...string) {
	for _, value := range values {
		if len(value) < setKey {
			continue
		}
		if key := [setKey]byte([]byte(value[:setKey])); !slices.Contains(s[key], value) {
			s[key] = append(slices.Clip(s[key]), value)
		}
	}
}

// In lists the values of the set that a text holds, once for each place.
func (s Set) In(text string) []string {
	var values []string
	for _, place := range s.places(text) {
		values = append(values, text[place.start:place.end])
	}
	return values
}

func (s Set) places(text string) []span {
	if len(s) == 0 {
		return nil
	}
	var starts [256]bool
	for key := range s {
		starts[key[0]] = true
	}
	var found []span
	for i := 0; i+setKey <= len(text); i++ {
		if !starts[text[i]] {
			continue
		}
		for _, value := range s[[setKey]byte{text[i], text[i+1], text[i+2], text[i+3]}] {
			if strings.HasPrefix(text[i:], value) {
				found = append(found, span{i, i + len(value)})
			}
		}
	}
	return found
}

// Pieces are the lines of a value that make it secret. A private key has
// many, and its frame, its indentation and its line ends do not count.
func Pieces(value string) []string {
	var pieces []string
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= minKnown && !strings.HasPrefix(line, "-----") {
			pieces = append(pieces, line)
		}
	}
	if len(pieces) == 0 {
		return []string{value}
	}
	return pieces
}
