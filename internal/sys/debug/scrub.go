package debug

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/text/secret"
)

// minSecret is the shortest value that is masked wherever it stands. A shorter one would match ordinary words.
const minSecret = 8

var hidden struct {
	sync.Mutex
	values []string
}

// Hide has Scrub mask a value that is known to be secret, whatever its shape.
func Hide(value string) {
	hidden.Lock()
	defer hidden.Unlock()
	if len(value) >= minSecret && !slices.Contains(hidden.values, value) {
		hidden.values = append(hidden.values, value)
	}
}

// secretName matches the end of a name that usually goes with a secret.
const secretName = `(?:key|token|secret|passw(?:or)?d|senha|credentials?)`

// places are where a secret of any shape stands. Each keeps its first group and its second.
var places = sync.OnceValue(func() []*regexp.Regexp {
	const value = `(?:"[^"]*"|'[^']*'|[^\s&'"]+)`
	return []*regexp.Regexp{
		regexp.MustCompile(`(://)[^/\s]+(@)`), // a token may stand as the user, with no password
		regexp.MustCompile(`(?i)(\b(?:bearer|authorization: *(?:basic|token)) +)[^\s'"]+()`),
		regexp.MustCompile(`(?i)(` + secretName + `=)` + value + `()`),
		regexp.MustCompile(`(?i)((?:^|\s)--?[\w-]*` + secretName + ` +)` + value + `()`),
	}
})

var secretVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + secretName + `$`) })

// Scrub masks the secrets in a text that is meant for a bug report.
func Scrub(text string) string {
	for _, value := range knownSecrets() {
		text = strings.ReplaceAll(text, value, secret.Masked)
	}
	for _, place := range places() {
		text = place.ReplaceAllString(text, "${1}"+secret.Masked+"${2}")
	}
	masked, _ := secret.Mask(text)
	return masked
}

// knownSecrets come longest first, so that one inside another leaves no remainder.
func knownSecrets() []string {
	hidden.Lock()
	values := slices.Clone(hidden.values)
	hidden.Unlock()
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if len(value) >= minSecret && secretVariable().MatchString(name) {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	return values
}
