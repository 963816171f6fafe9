package diff

import (
	"path"
	"slices"
	"strings"
)

// IsTest reports whether the file's name or folder marks it as a test.
func IsTest(file string) bool {
	if slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isTestFolder) {
		return true
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	lower := strings.ToLower(stem)
	return lower == "test" || lower == "tests" || lower == "conftest" || path.Ext(file) == ".feature" ||
		strings.HasPrefix(lower, "test_") || strings.HasPrefix(lower, "teste_") ||
		endsIn(lower, "_test", ".test", "-test", "_spec", ".spec", "-spec", ".cy", ".e2e") ||
		endsIn(stem, "Test", "Tests", "Teste", "Spec")
}

func isTestFolder(name string) bool {
	name = strings.ToLower(name)
	switch name {
	case "test", "tests", "testes", "__tests__", "spec", "e2e", "cypress", "testdata", "androidtest", "integration_test":
		return true
	}
	return endsIn(name, ".tests", ".test", ".unittests")
}

// IsUI reports whether the file is markup, a style sheet or a component.
func IsUI(file string) bool {
	file = strings.ToLower(file)
	switch path.Ext(file) {
	case ".html", ".htm", ".xhtml", ".css", ".scss", ".sass", ".less", ".jsx", ".tsx", ".vue", ".svelte", ".astro",
		".erb", ".ejs", ".hbs", ".pug", ".twig", ".jsp", ".cshtml", ".razor", ".xaml", ".fxml", ".storyboard", ".xib":
		return true
	}
	return endsIn(file, ".component.ts", ".blade.php", "_screen.dart", "_page.dart", "_widget.dart") ||
		strings.Contains("/"+file, "/res/layout/")
}

func endsIn(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
