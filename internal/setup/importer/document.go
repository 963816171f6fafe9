package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"parecer/internal/aitool/mcp"
	"parecer/internal/setup/agents"
	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

// maxHeader is how many lines a header may have.
const maxHeader = 1000

// document is a text with a header, whichever tool it is from. Each key that we understand is taken out, and the rest is kept under per_tool.
type document struct {
	header fields
	body   string
}

// fields are a header's keys and values in turn, as YAML has them.
type fields []*yaml.Node

func (f fields) get(key string) *yaml.Node {
	for pair := range slices.Chunk(f, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

// text is "" for anything but a single value.
func (f fields) text(key string) string {
	if value := f.get(key); value != nil && value.Tag != "!!null" {
		return strings.TrimSpace(value.Value)
	}
	return ""
}

// list joins a list with commas, as one string has it.
func (f fields) list(key string) string {
	value := f.get(key)
	if value == nil || value.Kind != yaml.SequenceNode {
		return f.text(key)
	}
	var items []string
	for _, item := range value.Content {
		items = append(items, item.Value)
	}
	return strings.Join(items, ",")
}

func (f fields) inside(key string) fields {
	if value := f.get(key); value != nil && value.Kind == yaml.MappingNode {
		return value.Content
	}
	return nil
}

func (f fields) keys() []string {
	var keys []string
	for pair := range slices.Chunk(f, 2) {
		keys = append(keys, pair[0].Value)
	}
	return keys
}

func (f fields) without(keys ...string) fields {
	var rest fields
	for pair := range slices.Chunk(f, 2) {
		if !slices.Contains(keys, pair[0].Value) {
			rest = append(rest, pair...)
		}
	}
	return rest
}

func (f fields) with(key string, value *yaml.Node) fields {
	return append(slices.Clone(f), word(key), value)
}

// withText leaves an empty text out.
func (f fields) withText(key, text string) fields {
	if text == "" {
		return f
	}
	return f.with(key, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text})
}

func (f fields) node() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Content: f} }

func word(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

// parse reads a Markdown file, or a role in TOML whose text stands at textKey.
func parse(file, text, textKey string) (document, error) {
	if path.Ext(file) == ".toml" {
		members, err := mcp.Members(file, text)
		if err != nil {
			return document{}, err
		}
		return fromMembers(members, textKey)
	}
	parts := frontmatter.Split(text)
	if parts.Unclosed {
		return document{}, msg.Usage(msg.ConfigOpenHeader(file))
	}
	lines := strings.Split(strings.TrimSuffix(parts.Header, "\n"), "\n")
	if len(lines) >= maxHeader {
		return document{}, msg.Usage(msg.ImportLongHeader(file, maxHeader))
	}
	return document{parseHeader(lines), strings.TrimSpace(parts.Body)}, nil
}

// parseHeader reads key by key, and takes a value that is not valid YAML as plain text, as the tools do.
// Cursor's "globs: *.ts" is such a value.
func parseHeader(lines []string) fields {
	var header fields
	for len(lines) > 0 {
		end := 1
		for end < len(lines) && (lines[end] == "" || strings.ContainsAny(lines[end][:1], " \t-]}#")) {
			end++
		}
		entry := strings.Join(lines[:end], "\n")
		lines = lines[end:]
		key, value, isEntry := strings.Cut(entry, ":")
		parsed, ok := parseFields(entry)
		switch {
		case ok:
			header = append(header.without(parsed.keys()...), parsed...)
		case isEntry && !strings.HasPrefix(key, "#"):
			header = header.without(key).withText(key, strings.TrimSpace(value))
		}
	}
	return header
}

func parseFields(text string) (fields, bool) {
	var doc yaml.Node
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, false
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, false
	}
	return doc.Content[0].Content, true
}

// fromMembers reads a document that is an object of JSON, which is YAML too.
func fromMembers(members map[string]json.RawMessage, textKey string) (document, error) {
	var header fields
	for _, key := range slices.Sorted(maps.Keys(members)) {
		var value yaml.Node
		var compact bytes.Buffer
		if err := json.Compact(&compact, members[key]); err != nil {
			return document{}, err
		}
		if err := yaml.Unmarshal(compact.Bytes(), &value); err != nil {
			return document{}, err
		}
		header = header.with(key, value.Content[0])
	}
	return document{header.without(textKey), header.text(textKey)}, nil
}

// description falls back on the first line of the text, as the tools do when they list a command or a skill.
func (d document) description() string {
	firstLine, _, _ := strings.Cut(d.body, "\n")
	return cmp.Or(d.header.text("description"), strings.TrimLeft(firstLine, "# "))
}

func (d document) bytes() ([]byte, error) {
	if len(d.header) == 0 {
		return []byte(d.body + "\n"), nil
	}
	var b bytes.Buffer
	b.WriteString("---\n")
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(d.header.node()), encoder.Close())
	b.WriteString("---\n\n" + d.body + "\n")
	return b.Bytes(), err
}

// readDocument reads one of the user's files, or one of .agents/.
func (s *search) readDocument(file, textKey string) (document, error) {
	text, err := s.readText(file)
	if err != nil {
		return document{}, err
	}
	return parse(file, text, textKey)
}

// plainName makes a name that every shell can hold. Subfolders become part of it.
func plainName(text string) string {
	isBreak := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_' }
	name := cmp.Or(strings.Join(strings.FieldsFunc(text, isBreak), "-"), "imported")
	if strings.EqualFold(name, "readme") {
		return name + "-1" // sync would pass over a README
	}
	return name
}

func inSource(file string) bool { return strings.HasPrefix(file, agents.Dir+"/") }
