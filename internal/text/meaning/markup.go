package meaning

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	markdown "github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html"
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
	var previous html.Token
	exact := 0 // how many of the open elements keep their spaces
	tokens := html.NewTokenizer(strings.NewReader(text))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		switch token.Type {
		case html.StartTagToken, html.SelfClosingTagToken:
			fmt.Fprintf(&form, "<%s %q>", token.Data, attributesOf(token))
			if slices.Contains(keepsSpaces, token.Data) {
				exact++
			}
		case html.EndTagToken:
			fmt.Fprintf(&form, "</%s>", token.Data)
			if slices.Contains(keepsSpaces, token.Data) {
				exact = max(0, exact-1)
			}
		default:
			if content := textOf(token, previous, exact > 0); content != "" {
				fmt.Fprintf(&form, "%d%q", token.Type, content)
			}
		}
		previous = token
	}
	return form.String(), errors.Is(tokens.Err(), io.EOF)
}

func attributesOf(tag html.Token) []string {
	var attributes []string
	for _, attribute := range tag.Attr {
		value := attribute.Val
		switch attribute.Key {
		case "class":
			value = oneSpace(value)
		case "style":
			value = embedded(readCSS, "a{"+value+"}")
		}
		attributes = append(attributes, attribute.Key, value)
	}
	return attributes
}

// textOf is the canonical form of a text, a comment or a doctype that follows another token.
func textOf(token, previous html.Token, keepSpaces bool) string {
	opened := ""
	if previous.Type == html.StartTagToken {
		opened = previous.Data
	}
	switch {
	case opened == "script" && slices.Contains(previous.Attr, html.Attribute{Key: "lang", Val: "ts"}):
		return embedded(readTypeScript, token.Data)
	case opened == "script":
		return embedded(readJavaScript, token.Data)
	case opened == "style":
		return embedded(readCSS, token.Data)
	case opened == "pre":
		return strings.TrimPrefix(token.Data, "\n") // Browsers drop this one.
	case keepSpaces:
		return token.Data
	case strings.Contains(token.Data, "{") && strings.ContainsAny(token.Data, "\"'`"):
		return strings.TrimSpace(token.Data) // This may be a template's expression, with a string in it.
	}
	return oneSpace(token.Data)
}

// oneSpace joins a text's words with one space each. A no-break space is part of a word.
func oneSpace(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' || r == '\t' }), " ")
}
