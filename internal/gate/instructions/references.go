package instructions

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
)

// reference is a path that an instruction file mentions in a way that some tool acts on.
type reference struct {
	kind referenceKind
	path string
}

type referenceKind int

const (
	imported   referenceKind = iota // @docs/style.md: its text is put in, and its own imports are followed
	linked                          // [style](docs/style.md): Copilot and Cursor attach it, and go no further
	configured                      // "docs/*.md" in a tool's settings: a path, a glob or a file name
)

// referencesIn errs towards finding too many: one that leads nowhere costs nothing.
func referencesIn(file, text string) []reference {
	if isToolSettings(file) {
		return settingsIn(text)
	}
	if IsNamed(file) {
		return append(importsIn(text), linksIn(text)...)
	}
	return importsIn(text)
}

// isToolSettings leaves out parecer's own TOML files, whose globs say what is exempt and not what is loaded.
func isToolSettings(file string) bool {
	ext := path.Ext(file)
	return IsNamed(file) && (ext == ".json" || ext == ".jsonc" || ext == ".toml" && path.Base(path.Dir(file)) != ".agents")
}

// importsIn finds "@path", "@[label](path)" and "#file:path".
func importsIn(text string) []reference {
	var refs []reference
	text = strings.ReplaceAll(text, "#file:", "@")
	for {
		before, after, found := strings.Cut(text, "@")
		if !found {
			return refs
		}
		text = after
		if strings.HasSuffix(before, "`") {
			continue // no tool loads what stands in a code span
		}
		line := upTo(after, "\n")
		if _, target, labelled := strings.Cut(line, "]("); labelled && strings.HasPrefix(line, "[") {
			refs = append(refs, reference{imported, linkTarget(target)})
			continue
		}
		word := upTo(strings.ReplaceAll(line, `\ `, "\x00"), " \t#")
		word = strings.TrimFunc(strings.ReplaceAll(word, "\x00", " "), func(c rune) bool { return c == '"' || c == '{' })
		// A sentence's full stop, or the end of an emphasis, may follow the path.
		refs = append(refs, reference{imported, strings.TrimRightFunc(word, unicode.IsPunct)})
	}
}

// linksIn finds the targets of Markdown's "[label](path)" and "[label]: path".
func linksIn(text string) []reference {
	var refs []reference
	for _, opening := range []string{"](", "]: "} {
		for _, after := range strings.Split(text, opening)[1:] {
			refs = append(refs, reference{linked, linkTarget(after)})
		}
	}
	return refs
}

func linkTarget(text string) string {
	target := upTo(text, " )#\n")
	if bracketed, ok := strings.CutPrefix(text, "<"); ok {
		target = upTo(bracketed, ">#\n")
	}
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	return strings.TrimPrefix(target, "mdc:") // Cursor's form
}

// settingsIn finds the quoted values that look like a path to text, under any key, since the tools keep adding keys for them.
func settingsIn(text string) []reference {
	var refs []reference
	for _, quote := range []string{`"`, `'`} {
		parts := strings.Split(strings.ReplaceAll(text, `\/`, "/"), quote)
		for i := 1; i+1 < len(parts); i++ {
			value := parts[i]
			if _, file, isOpenCodes := strings.Cut(value, "{file:"); isOpenCodes {
				refs = append(refs, reference{imported, upTo(file, "}")})
			}
			isKey := strings.HasPrefix(strings.TrimSpace(parts[i+1]), ":")
			isPath := strings.Contains(value, "/") || slices.Contains([]string{".md", ".mdc", ".mdx", ".txt", ".rst"}, path.Ext(value))
			if isPath && !isKey && !strings.ContainsAny(value, "\n:(") {
				refs = append(refs, reference{configured, value})
			}
		}
	}
	return refs
}

// upTo is the text before the first of some characters.
func upTo(text, chars string) string {
	if end := strings.IndexAny(text, chars); end >= 0 {
		return text[:end]
	}
	return text
}
