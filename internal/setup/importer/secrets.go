package importer

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"parecer/internal/aitool/mcp"
	"parecer/internal/sys/disk"
	"parecer/internal/text/secret"
)

// withoutSecrets puts a variable in the place of each secret of a text, and names
// those variables. A secret that the text gives no name is named after owner, the item that holds it.
func withoutSecrets(owner string, content []byte) (clean []byte, variables []string) {
	masked, changed := secret.Mask(string(content))
	if !changed || !isText(content) {
		return content, nil
	}
	// If the text already had the mask's word, the secrets cannot be told from it, so they stay masked.
	if strings.Contains(string(content), secret.Masked) {
		return []byte(masked), []string{secret.Masked}
	}
	assigned := regexp.MustCompile(`(\w+)["']?\s*[:=]\s*["']?$`)
	pieces := strings.Split(masked, secret.Masked)
	var b strings.Builder
	for _, before := range pieces[:len(pieces)-1] {
		name := mcp.VariableName(owner + "_secret")
		if found := assigned.FindStringSubmatch(before[strings.LastIndexByte(before, '\n')+1:]); found != nil {
			name = mcp.VariableName(found[1])
		}
		b.WriteString(before + "${" + name + "}")
		variables = append(variables, name)
	}
	slices.Sort(variables)
	return []byte(b.String() + pieces[len(pieces)-1]), slices.Compact(variables)
}

// isSecretFile reports a file that is not copied at all: one that exists to hold secrets, or whose secret cannot be replaced.
func isSecretFile(file string, content []byte) bool {
	name := path.Base(file)
	isSample := slices.Contains([]string{".example", ".sample", ".template"}, path.Ext(name))
	if name == ".env" || strings.HasPrefix(name, ".env.") && !isSample {
		return true
	}
	clean, _ := withoutSecrets("", content)
	return len(secret.Find(file, disk.Text(clean))) > 0
}

func isText(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }
