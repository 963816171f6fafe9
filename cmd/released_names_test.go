package cmd

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/config"
)

// TestReleasedNamesRemain fails when a command, flag, config key or exported Go name of the
// first release is gone, or has another type. The scripts in testdata/script/released hold
// the JSON fields and CSV columns, but for those that only real AI tools fill.
func TestReleasedNamesRemain(t *testing.T) {
	now := slices.Concat(
		commandNames(wholeRoot()),
		taggedNames("config ", "toml", reflect.TypeFor[config.Config]()),
		taggedNames("doctor --json ", "json", reflect.TypeFor[checkJSON]()),
		taggedNames("doctor --prove --json ", "json", reflect.TypeFor[proveJSON]()),
	)
	for _, pkg := range []string{"cmd", "hooks", "scaffold", "templates"} {
		now = append(now, exportedNames(t, pkg)...)
	}
	released := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(releasedDir, "names.txt"))), "\n")
	for _, loss := range missingFrom(released, now) {
		t.Error(loss)
	}
}

func commandNames(c *cobra.Command) []string {
	names := []string{c.CommandPath()}
	c.LocalFlags().VisitAll(func(f *pflag.Flag) {
		names = append(names, c.CommandPath()+" --"+f.Name+" "+f.Value.Type())
	})
	for _, sub := range c.Commands() {
		names = append(names, commandNames(sub)...)
	}
	return names
}

// taggedNames lists the keys that a type has in a file format.
func taggedNames(prefix, format string, t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return taggedNames(prefix, format, t.Elem())
	case reflect.Map:
		return taggedNames(prefix+"NAME.", format, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get(format), ",")
			names = append(append(names, prefix+key), taggedNames(prefix+key+".", format, field.Type)...)
		}
	}
	return names
}

// exportedNames lists a package's exported names, fields and methods, each with its type.
func exportedNames(t *testing.T, pkg string) (names []string) {
	files, err := filepath.Glob(filepath.Join("..", pkg, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.DeleteFunc(files, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, declaration := range file.Decls {
			for _, line := range declared(declaration) {
				names = append(names, "go "+pkg+"."+hideInternal(file, line))
			}
		}
	}
	return names
}

func declared(declaration ast.Decl) (lines []string) {
	if f, ok := declaration.(*ast.FuncDecl); ok {
		owner := ""
		if f.Recv != nil {
			owner = strings.TrimPrefix(types.ExprString(f.Recv.List[0].Type), "*") + "."
		}
		if !f.Name.IsExported() || !ast.IsExported(owner+f.Name.Name) {
			return nil
		}
		return []string{owner + f.Name.Name + " func(" + typeList(f.Type.Params) + ") (" + typeList(f.Type.Results) + ")"}
	}
	for _, spec := range declaration.(*ast.GenDecl).Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			lines = append(lines, typedNames("", spec.Names, spec.Type)...)
		case *ast.TypeSpec:
			lines = append(lines, declaredType(spec)...)
		}
	}
	return lines
}

func declaredType(spec *ast.TypeSpec) []string {
	if !spec.Name.IsExported() {
		return nil
	}
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		return []string{spec.Name.Name + " " + types.ExprString(spec.Type)}
	}
	lines := []string{spec.Name.Name + " struct"}
	for _, field := range structure.Fields.List {
		lines = append(lines, typedNames(spec.Name.Name+".", field.Names, field.Type)...)
	}
	return lines
}

func typedNames(prefix string, names []*ast.Ident, kind ast.Expr) (lines []string) {
	suffix := ""
	if kind != nil {
		suffix = " " + types.ExprString(kind)
	}
	for _, name := range names {
		if name.IsExported() {
			lines = append(lines, prefix+name.Name+suffix)
		}
	}
	return lines
}

// typeList leaves out the parameters' names, which are no part of a signature.
func typeList(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var list []string
	for _, field := range fields.List {
		list = append(list, slices.Repeat([]string{types.ExprString(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(list, ", ")
}

// hideInternal writes "internal" for each internal package: no caller can name one, so a type may move between them.
func hideInternal(file *ast.File, line string) string {
	for _, imported := range file.Imports {
		if name, ok := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), "parecer/internal/"); ok {
			line = regexp.MustCompile(`\b`+name+`\.`).ReplaceAllString(line, "internal.")
		}
	}
	return line
}
