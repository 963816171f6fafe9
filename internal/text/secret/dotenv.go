package secret

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// minPassword is the shortest password that counts in the .env file that sets it.
	minPassword = 6
	// minKnown is the shortest value that is also looked for in other texts.
	minKnown = 8
	// minPhrase is the shortest value of plain words that is. Shorter ones, such as "postgres", are all over a project.
	minPhrase = 12
)

var envSyntax = sync.OnceValue(func() (s struct{ setting, secretName, password, placeholder *regexp.Regexp }) {
	// A setting that was commented out still holds its value. A quoted value may run over many lines.
	s.setting = regexp.MustCompile(`(?m)^[ \t#]*(?:export[ \t]+|set[ \t]+|\$env:)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*?)(?:[ \t]+#.*)?[ \t\r]*$)`)
	s.secretName = regexp.MustCompile(`(?i)(?:key|secret|token|pass(?:w(?:or)?d|phrase)?|pwd?|salt|credentials?|senha|chave|segredo)[_\d]*$|(?:^|_)(?:senha|chave|segredo|password)_(?:d[aeo]_)?(?:api|db|banco|admin|jwt|secreta)$`)
	s.password = regexp.MustCompile(`://([^/:@\s]*)(?::(\S*))?@`)
	s.placeholder = regexp.MustCompile(`(?i)your|change|example|placeholder|xxxx|\*\*\*|exemplo|troque|aqui|^(?:seu|sua)[_ -]|^[<{\[].*[>}\]]$|\$[{(]|^\$\w+$|^(?:\.{0,2}|~)/|\.(?:pem|key|json)$|^(?:true|false)$`)
	return s
})

// IsEnvFile reports whether a slash-separated path names a real .env file, as opposed to an example of one.
func IsEnvFile(file string) bool { return hasEnvName(file) && !isExample(file) }

func hasEnvName(file string) bool {
	name := strings.ToLower(path.Base(file))
	rest, starts := strings.CutPrefix(name, ".env")
	return starts && (rest == "rc" || strings.IndexAny(rest, ".-_ ") == 0) || strings.HasSuffix(name, ".env")
}

func isExample(file string) bool {
	words := strings.FieldsFunc(strings.ToLower(path.Base(file)), func(r rune) bool { return strings.ContainsRune(".-_ ", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"example", "exemplo", "sample", "template", "tpl", "modelo", "dist"}, word)
	})
}

// envSecrets finds the secret values in the text of a .env file.
func envSecrets(text string) []span {
	var found []span
	for _, groups := range envSyntax().setting.FindAllStringSubmatchIndex(text, -1) {
		// Only one of the three ways to write the value has matched, and the others are at -1.
		start, end := max(groups[4], groups[6], groups[8]), max(groups[5], groups[7], groups[9])
		for _, part := range secretParts(text[groups[2]:groups[3]], text[start:end]) {
			at := start + strings.LastIndex(text[start:end], part)
			found = append(found, span{at, at + len(part)})
		}
	}
	return found
}

// secretParts gives what is secret in one setting: its whole value, or some parts of an
// address or a connection string, so that a host's name is never taken for a secret.
func secretParts(name, value string) []string {
	var parts []string
	_, address, isAddress := strings.Cut(value, "://")
	switch {
	case isAddress:
		if login := envSyntax().password.FindStringSubmatch(value); login != nil {
			parts = slices.Concat(secretParts("user", login[1]), secretParts("password", login[2]))
			_, address, _ = strings.Cut(value, login[0])
		}
		address = address[strings.IndexAny(address+"/", "/?;"):] // what follows the host
	case envSyntax().secretName.MatchString(name):
		if len(value) >= minPassword && (looksRandom(value) || !envSyntax().placeholder.MatchString(value)) {
			return []string{value}
		}
		return nil
	case strings.Contains(value, ";") && strings.Contains(value, "="):
		address = value
	case looksRandom(value):
		return []string{value}
	default:
		return nil
	}
	for piece := range strings.FieldsFuncSeq(address, func(r rune) bool { return r == ';' || isAddress && strings.ContainsRune("/?&", r) }) {
		key, inner, named := strings.Cut(piece, "=")
		if !named {
			key, inner = "", piece
		}
		parts = append(parts, secretParts(key, inner)...)
	}
	return parts
}

// looksRandom tells a generated value from a name such as "gpt-4o-mini" or "ShoppingCart2024".
// A generated value keeps switching between digits, small letters, capitals and signs.
func looksRandom(value string) bool {
	const longWord, fewestSwitches, lettersPerSwitch = 8, 4, 5
	letters, switches, longest := 0, 0, 0
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\r\n-_./\\:,\"'()[]{}<>", r) }) {
		letters += len(word)
		for i := 1; i < len(word); i++ {
			// A capital that starts a word is no switch.
			if from, to := classOf(word[i-1]), classOf(word[i]); from != to && (from != 'A' || to != 'a') {
				switches, longest = switches+1, max(longest, len(word))
			}
		}
	}
	return longest >= longWord && switches >= fewestSwitches && switches*lettersPerSwitch >= letters
}

// classOf gives the first character of a byte's class, and 0 for a sign.
func classOf(c byte) byte {
	for _, class := range []string{"az", "AZ", "09"} {
		if class[0] <= c && c <= class[1] {
			return class[0]
		}
	}
	return 0
}

// spellings are the forms in which a secret value is looked for in other texts: each
// of its lines, and what a program makes of its escapes. A plain one has none.
func spellings(value string) []string {
	forms := Pieces(strings.ReplaceAll(value, `\n`, "\n"))
	if unescaped, err := url.PathUnescape(value); err == nil && len(forms) == 1 {
		forms = append(forms, unescaped, url.QueryEscape(unescaped))
	}
	return slices.DeleteFunc(forms, func(form string) bool {
		isWords := strings.Trim(form, "abcdefghijklmnopqrstuvwxyz -_.") == "" || strings.Trim(form, "0123456789") == ""
		return len(form) < minKnown || isWords && len(form) < minPhrase
	})
}
