package meaning

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

func readJSON(text string) (string, bool) {
	form, err := hujson.Minimize([]byte(text))
	return string(form), err == nil
}

func readYAML(text string) (string, bool) {
	var form strings.Builder
	documents := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := documents.Decode(&document); err != nil {
			return form.String(), errors.Is(err, io.EOF)
		}
		if !writeNode(&form, &document) {
			return "", false
		}
	}
}

// writeNode reports false for a template such as Helm's, whose "{{ name }}" only happens to parse, as a map that is a key.
func writeNode(form *strings.Builder, node *yaml.Node) bool {
	// Quotes count even where this parser reads the same value: to others, a plain "no" is false.
	isQuoted := node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
	fmt.Fprintf(form, "(%d %q %q %q %t", node.Kind, node.ShortTag(), node.Anchor, node.Value, isQuoted)
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if isKey && child.Kind != yaml.ScalarNode || !writeNode(form, child) {
			return false
		}
	}
	form.WriteString(")")
	return true
}
