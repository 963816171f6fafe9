package meaning

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/html"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	markdown "github.com/yuin/goldmark/v2/renderer/html"
)

// frontMatter is the YAML header of a Markdown file.
var frontMatter = lazily(`(?s)\A---[ \t]*\n(.*?\n)---[ \t]*\n`)

// readMarkdown reads the page that the text becomes.
func readMarkdown(text string) (string, bool) {
	var header string
	if match := frontMatter().FindStringSubmatch(text); match != nil {
		header, text = embedded(readYAML, match[1]), text[len(match[0]):]
	}
	source := []byte(text)
	document := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
	var page strings.Builder
	if err := markdown.New(markdown.WithUnsafe(), markdown.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&page, source, document); err != nil {
		return "", false
	}
	form, ok := readHTML(page.String())
	return header + form, ok
}

// keepsSpaces lists the elements in which every space counts.
var keepsSpaces = []string{"pre", "code", "textarea"}

// readHTML lists a page's tags and texts. Spaces around a tag do not count, as they can only move things on the screen.
func readHTML(text string) (string, bool) {
	var form strings.Builder
	var opened string // the element that the latest tag opened, with "-ts" added for a script in TypeScript
	exact := 0        // how many of the open elements keep their spaces
	// The lexer takes an <svg> as one piece of text. Under another name, it reads the tags inside too.
	tokens := html.NewLexer(parse.NewInputString(strings.NewReplacer("<svg", "<inline-svg", "</svg", "</inline-svg").Replace(text)))
	for {
		kind, data := tokens.Next()
		switch name := strings.ToLower(string(tokens.Text())); kind {
		case html.ErrorToken:
			return form.String(), errors.Is(tokens.Err(), io.EOF)
		case html.StartTagToken:
			form.WriteString("<" + name)
			if opened = name; slices.Contains(keepsSpaces, name) {
				exact++
			}
		case html.AttributeToken:
			value := attributeOf(name, string(tokens.AttrVal()))
			fmt.Fprintf(&form, " %s=%q", name, value)
			if name == "lang" && value == "ts" {
				opened += "-ts"
			}
		case html.StartTagCloseToken, html.StartTagVoidToken: // A formatter writes <br> as <br />.
		case html.EndTagToken:
			form.WriteString("</" + name)
			if opened = ""; slices.Contains(keepsSpaces, name) {
				exact = max(0, exact-1)
			}
		case html.TextToken:
			if content := textOf(string(data), opened, exact > 0); content != "" {
				fmt.Fprintf(&form, "%q", content)
			}
		case html.DoctypeToken, html.CommentToken:
			fmt.Fprintf(&form, "<!%q", oneSpace(name))
		default:
			fmt.Fprintf(&form, "%q", data)
		}
	}
}

func attributeOf(name, value string) string {
	if len(value) > 1 && (value[0] == '"' || value[0] == '\'') {
		value = value[1 : len(value)-1]
	}
	switch name {
	case "class":
		return oneSpace(value)
	case "style":
		return embedded(readCSS, "a{"+value+"}")
	}
	return value
}

// textOf is the canonical form of a text, given the element that it starts, if any.
func textOf(text, opened string, keepSpaces bool) string {
	switch {
	case opened == "script-ts":
		return embedded(readTypeScript, text)
	case opened == "script":
		return embedded(readJavaScript, text)
	case opened == "style":
		return embedded(readCSS, text)
	case opened == "pre":
		return strings.TrimPrefix(text, "\n") // Browsers drop this one.
	case keepSpaces:
		return text
	case strings.Contains(text, "{") && strings.ContainsAny(text, "\"'`"):
		return strings.TrimSpace(text) // This may be a template's expression, with a string in it.
	}
	return oneSpace(text)
}

// oneSpace joins a text's words with one space each. A no-break space is part of a word.
func oneSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), " ")
}
