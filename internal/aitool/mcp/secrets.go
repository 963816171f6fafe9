package mcp

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"parecer/internal/text/secret"
)

// WithoutSecrets puts a variable in the place of each secret, and names those variables. A
// secret is what the scanner knows by its form, and any value whose name or place says so.
func (s Server) WithoutSecrets() (Server, []string) {
	clean, values := s.withSecretsReplaced(false)
	return clean, sortedKeys(values)
}

// WithoutSecretsBeside is WithoutSecrets for a server that joins others. Two servers may each have an API_KEY, and one
// must never be sent the other's. known has the secrets so far, by variable, and gets this server's.
func (s Server) WithoutSecretsBeside(others []Server, known map[string]string) (Server, []string) {
	clean, values := s.withSecretsReplaced(false)
	for name, value := range values {
		isUsed := slices.ContainsFunc(others, func(other Server) bool { return other.uses(name) })
		if isUsed && known[name] != value {
			clean, values = s.withSecretsReplaced(true)
			break
		}
	}
	maps.Copy(known, values)
	return clean, sortedKeys(values)
}

// SaysButForSecrets is Says for a server s whose secrets may have been replaced with variables, while the entry still has them.
func (f Format) SaysButForSecrets(entry, s Server) bool {
	plain, _ := entry.withSecretsReplaced(false)
	prefixed, _ := entry.withSecretsReplaced(true)
	return f.Says(entry, s) || f.Says(plain, s) || f.Says(prefixed, s)
}

func (s Server) uses(name string) bool {
	found := false
	s.edited(func(_, value string) string {
		for _, parts := range variable().FindAllStringSubmatch(value, -1) {
			found = found || parts[1] == name
		}
		return value
	})
	return found
}

// withSecretsReplaced gives the secrets by variable. With prefixed, those of the environment also start with the server's name.
func (s Server) withSecretsReplaced(prefixed bool) (Server, map[string]string) {
	r := secretReplacer{server: s.Name, prefixed: prefixed, values: map[string]string{}}
	clean := s.edited(func(key, value string) string {
		_, isVariable := s.Env[key]
		switch {
		case key == "":
			return r.inText(value)
		case isVariable:
			return r.inVariable(key, value)
		default:
			return r.inHeader(key, value)
		}
	})
	for i, arg := range clean.Args {
		// A flag's value may be the next word.
		if i > 0 && isFlag(s.Args[i-1]) && !isFlag(arg) && isSecret(s.Args[i-1], arg) {
			clean.Args[i] = r.replace(s.Args[i-1], arg)
		}
	}
	return clean, r.values
}

// HoldsKnownSecret reports whether a value is a secret by its form alone. It runs before every commit.
func (s Server) HoldsKnownSecret() bool {
	var lines []string
	s.edited(func(key, value string) string {
		// A name such as TOKEN would have the scanner compile its rules for a value that is only a variable.
		if variable().ReplaceAllString(value, "") != "" {
			lines = append(lines, key+"="+value)
		}
		return value
	})
	return len(secret.Find(Path, strings.Join(lines, "\n"))) > 0
}

// secretReplacer replaces the secrets of one server with variables, and names those.
type secretReplacer struct {
	server   string
	prefixed bool
	values   map[string]string // by variable, so that two secrets never share one
}

func (r secretReplacer) replace(key, value string) string {
	base := VariableName(r.server + "_" + key)
	name := base
	for n := 2; r.values[name] != "" && r.values[name] != value; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	r.values[name] = value
	return reference(name)
}

// inVariable replaces the whole value by the variable's own name, which every tool can express.
func (r secretReplacer) inVariable(key, value string) string {
	probe := secretReplacer{values: map[string]string{}}
	_, scanned := secret.Mask(key + "=" + value)
	if !scanned && !isSecret(key, value) && probe.inText(value) == value {
		return value
	}
	name := VariableName(key)
	isTaken := r.values[name] != "" && r.values[name] != value
	switch parts := variable().FindStringSubmatch(value); {
	case parts != nil && parts[0] == value:
		name = parts[1] // the secret was its default
	case r.prefixed, isTaken:
		return r.replace(key, value)
	}
	r.values[name] = value
	return reference(name)
}

func (r secretReplacer) inHeader(key, value string) string {
	scheme, credential := "", value
	if found := headerScheme().FindString(value); found != "" {
		scheme, credential = found, value[len(found):]
	}
	_, scanned := secret.Mask(key + ": " + value)
	switch {
	case !scanned && !isSecret(key, credential):
		return r.inText(value)
	case strings.EqualFold(scheme, bearer):
		return scheme + r.replace("token", credential)
	default:
		return r.replace(strings.TrimPrefix(strings.ToLower(key), "x-"), value)
	}
}

// inText finds secrets inside an address or an argument.
func (r secretReplacer) inText(value string) string {
	for _, pattern := range namedValues() {
		value = pattern.ReplaceAllStringFunc(value, func(found string) string {
			parts := pattern.FindStringSubmatch(found)
			before, key, held, after := parts[1], parts[2], parts[3], parts[4]
			if key == "" {
				key = "password"
			}
			if !isSecret(key, held) {
				return found
			}
			return before + r.replace(key, held) + after
		})
	}
	masked, _ := secret.Mask(value)
	pieces := strings.Split(masked, secret.Masked)
	value = pieces[0]
	for _, piece := range pieces[1:] {
		value += r.replace("secret", strconv.Itoa(len(r.values))) + piece
	}
	return value
}

// namedValues match what comes before a value, its name, the value, and what must follow it.
var namedValues = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(://[^/\s:@]*:())([^/\s]+)(@)`),                                     // scheme://user:password@host
		regexp.MustCompile(`(?i)(^([\w-]+): *(?:bearer |basic |token )?)([^/].*)()`),            // Header: value
		regexp.MustCompile(`((?:[\w-]+=)?([\w-]+)=)([^\s&;="'][^\s&;"']*)()`),                   // --flag=value, NAME=value, ?name=value
		regexp.MustCompile(`("([\w-]+)"\s*:\s*"(?:Bearer )?)([^"]+)(")`),                        // JSON inside a value
		regexp.MustCompile(`((?:^|\s)--([\w-]*(?:key|token|secret|password))\s+)([^\s-]\S*)()`), // a flag inside a command line
	}
})

var headerScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:bearer|basic|token) `) })

// isSecret judges a value by its name.
func isSecret(key, value string) bool {
	// A variable holds no secret, but its default may.
	value = variable().ReplaceAllStringFunc(value, func(found string) string {
		return strings.TrimPrefix(variable().FindStringSubmatch(found)[2], ":-")
	})
	isPath := strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || strings.HasSuffix(value, ".json") || strings.HasSuffix(value, ".pem")
	if isPath || slices.Contains([]string{"", "true", "false", "none", "0", "1"}, strings.ToLower(strings.TrimSpace(value))) {
		return false
	}
	name := VariableName(key)
	endsIn := func(end string) bool { return strings.HasSuffix("_"+name, end) }
	return !strings.HasPrefix(name, "NO_") && slices.ContainsFunc([]string{
		"KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "_PWD", "_PAT", "_AUTH", "AUTHORIZATION",
		"COOKIE", "CREDENTIAL", "CREDENTIALS", "SENHA", "CHAVE",
	}, endsIn)
}

func isFlag(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") }

// VariableName makes any text the name of an environment variable.
func VariableName(text string) string {
	isBreak := func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }
	name := strings.Join(strings.FieldsFunc(strings.ToUpper(text), isBreak), "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}
