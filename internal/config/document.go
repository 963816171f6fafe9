package config

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

// Document is a Markdown file of .agents/: a rule, a workflow, a role or a reviewer.
type Document struct {
	Header Header
	Body   string
}

// Header is the part of the frontmatter that we read. Other keys belong to the AI tools.
type Header struct {
	Name        string    `yaml:"name"`
	Description string    `yaml:"description"`
	Trigger     string    `yaml:"trigger"`
	Globs       NameList  `yaml:"globs"`
	Tools       NameList  `yaml:"tools"`    // nil when the key is absent
	PerTool     yaml.Node `yaml:"per_tool"` // by tool's id, the keys that only its shell gets
}

// NameList is a YAML list, or one string with commas.
type NameList []string

// UnmarshalYAML accepts both spellings.
func (l *NameList) UnmarshalYAML(node *yaml.Node) error {
	*l = NameList{}
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	for name := range strings.SplitSeq(node.Value, ",") {
		name = strings.TrimSpace(name)
		if name != "" {
			*l = append(*l, name)
		}
	}
	return nil
}

// ParseDocument splits decoded text into header and body; path is for the error.
func ParseDocument(path, text string) (Document, error) {
	parts := frontmatter.Split(text)
	if parts.Unclosed {
		return Document{}, msg.Usage(msg.ConfigOpenHeader(path))
	}
	doc := Document{Body: strings.TrimSpace(parts.Body)}
	if parts.Header == "" {
		return doc, nil
	}
	// The first line stands for the dashes, so that an error counts lines as the file does.
	if err := doc.Header.decode(strings.Split("\n"+parts.Header, "\n")); err != nil {
		return doc, msg.Usage(msg.ConfigBadHeader(path)).Because(err)
	}
	return doc, nil
}

// decode also takes a description with a bare ": " in it, as the AI tools do.
func (h *Header) decode(lines []string) error {
	err := yaml.Unmarshal([]byte(strings.Join(lines, "\n")), h)
	if err == nil {
		return nil
	}
	for i, line := range lines {
		if text, ok := strings.CutPrefix(line, "description: "); ok {
			lines[i] = "description: " + strconv.Quote(strings.TrimSpace(text))
		}
	}
	*h = Header{}
	if yaml.Unmarshal([]byte(strings.Join(lines, "\n")), h) == nil {
		return nil
	}
	return err
}
