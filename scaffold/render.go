package scaffold

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"go.yaml.in/yaml/v3"

	"parecer/internal/config"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/marked"
	"parecer/templates"
)

// shellTemplate is one template of a tool's folder, or of the files that init adds.
type shellTemplate struct {
	path string // may hold {role}, {workflow} or {rule}
	kind reconcile.Kind
	fsys fs.FS
	file string // of fsys, which holds the template
}

func loadShells(fsys fs.FS, folder string) ([]shellTemplate, error) {
	kinds := map[string]reconcile.Kind{".tmpl": reconcile.File, ".block": reconcile.Block, ".merge": reconcile.JSON}
	var shells []shellTemplate
	err := fs.WalkDir(fsys, folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		ext := path.Ext(file)
		shells = append(shells, shellTemplate{file[len(folder)+1 : len(file)-len(ext)], kinds[ext], fsys, file})
		return nil
	})
	return shells, err
}

// shellsOf loads the shells of some tools. One that they share is listed once.
func shellsOf(ids []string) ([]shellTemplate, error) {
	var all []shellTemplate
	for _, id := range ids {
		t, err := FindTool(id)
		if err != nil {
			return nil, err
		}
		shells, err := loadShells(t.ShellTemplates())
		if err != nil {
			return nil, err
		}
		all = append(all, shells...)
	}
	slices.SortStableFunc(all, func(a, b shellTemplate) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(all, func(a, b shellTemplate) bool { return a.path == b.path }), nil
}

// renderer runs templates with one language's phrases.
type renderer struct{ phrases *template.Template }

func newRenderer(language config.Language) (renderer, error) {
	phrases, err := template.New("").Funcs(functions()).ParseFS(templates.Project,
		"project/shared.tmpl", "project/guard.tmpl", "project/"+string(language)+"/phrases.tmpl")
	return renderer{phrases}, err
}

// functions are what the shells' templates may call. In a pipeline the piped value comes last.
func functions() template.FuncMap {
	return template.FuncMap{
		"quoted": quoted, "scalar": scalar, "array": array,
		"contains": func(part, text string) bool { return strings.Contains(text, part) },
		"join":     func(separator string, items []string) string { return strings.Join(items, separator) },
		"replace":  func(from, to, text string) string { return strings.ReplaceAll(text, from, to) },
		"toJson": func(items []string) (string, error) {
			text, err := json.Marshal(items)
			return string(text), err
		},
	}
}

// quoted writes text as a one-line string that YAML and TOML both read back.
// Three dashes are escaped, because some tools end a header wherever they see them.
func quoted(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return -1
	}, text)
	return strings.ReplaceAll(strconv.QuoteToGraphic(text), "---", `--\u002d`)
}

// scalar writes a name bare, unless YAML would read it as something else.
func scalar(name string) (string, error) {
	text, err := yaml.Marshal(name)
	return string(bytes.TrimSpace(text)), err
}

func array(items []string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = quoted(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func run[T any](t *template.Template, data T) ([]byte, error) {
	var b bytes.Buffer
	err := t.Execute(&b, data)
	return b.Bytes(), err
}

// want renders one shell. A block's first line says who wrote it, in the phrase named by note.
func want[T any](r renderer, s shellTemplate, note string, data T) (reconcile.Want, error) {
	t := r.phrases.Lookup(s.path)
	if t == nil {
		text, err := fs.ReadFile(s.fsys, s.file)
		if err != nil {
			return reconcile.Want{}, err
		}
		t, err = r.phrases.New(s.path).Parse(string(text))
		if err != nil {
			return reconcile.Want{}, err
		}
	}
	content, err := run(t, data)
	if err != nil {
		return reconcile.Want{}, err
	}
	if s.kind != reconcile.Block {
		return reconcile.Want{Kind: s.kind, Content: content}, nil
	}
	words, err := run(r.phrases.Lookup(note), data)
	return reconcile.Want{Kind: s.kind, Content: marked.Wrap(s.path, string(words), content)}, err
}

// renderedShells is every shell of a project.
type renderedShells struct {
	wanted map[string]reconcile.Want
	from   map[string]document // for the shells that stand for one document
}

func (r renderer) shells(src *source) (renderedShells, error) {
	out := renderedShells{wanted: map[string]reconcile.Want{}, from: map[string]document{}}
	for _, s := range src.shells {
		placeholder, docs := src.each(s.path)
		if placeholder == "" {
			w, err := want(r, s, "generated", src)
			if err != nil {
				return out, err
			}
			out.wanted[s.path] = w
		}
		for _, doc := range docs {
			w, err := want(r, s, "generated", doc)
			if err != nil {
				return out, err
			}
			// A template that gives nothing for a document wants no file for it.
			if len(w.Content) > 0 {
				name := strings.ReplaceAll(s.path, placeholder, doc.Name)
				out.from[name], out.wanted[name] = doc, w
			}
		}
	}
	return out, nil
}

// each gives the placeholder in a shell's path and the documents that it stands for.
func (s *source) each(pattern string) (placeholder string, docs []document) {
	for placeholder, docs := range map[string][]document{"{role}": s.Roles, "{workflow}": s.Workflows, "{rule}": s.Rules} {
		if strings.Contains(pattern, placeholder) {
			return placeholder, docs
		}
	}
	return "", nil
}
