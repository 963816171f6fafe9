package meaning

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// testdata/prettier is what "prettier --write" made of a copy of testdata/untidy.
func TestPrettierKeepsTheMeaning(t *testing.T) {
	files, err := os.ReadDir("testdata/untidy")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		before, _ := os.ReadFile(filepath.Join("testdata/untidy", file.Name()))
		after, _ := os.ReadFile(filepath.Join("testdata/prettier", file.Name()))
		if bytes.Equal(before, after) || !Same(file.Name(), before, after) {
			t.Errorf("%s: want another text with the same meaning", file.Name())
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		why, file, before, after string
		same                     bool
	}{
		{"gofmt", "a.go", "package a\nimport (\n\"os\"\n\"fmt\"\n)\nvar a=1", "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nvar a = 1\n", true},
		{"a drawing", "a.html", "<svg><path d='M0 0'/></svg>", "<svg>\n  <path d=\"M0 0\" />\n</svg>", true},
		{"line ends", "a.js", "\ufefff()\r\ng()\r\n", "f();\ng();\n", true},

		{"a dedent", "a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", false},
		{"a dedent", "a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", false},
		{"a dedent in a block", "a.yml", "run: |\n  if a:\n    b\n", "run: |\n  if a:\n  b\n", false},
		{"a dedent in a header", "a.md", "---\na:\n  b: 1\n---\n", "---\na:\nb: 1\n---\n", false},
		{"a dedent in a code block", "a.md", "```\nif a:\n  b\n```\n", "```\nif a:\nb\n```\n", false},
		{"a dedent in a list", "a.md", "- a\n  - b\n", "- a\n- b\n", false},
		{"brackets", "a.js", "pay((a + b) * c)", "pay(a + b * c)", false},
		{"brackets", "a.go", "package a\nvar x = (a + b) * c", "package a\nvar x = a + b*c", false},
		{"a call's brackets", "a.js", "if (allowed()) go()", "if (allowed) go()", false},
		{"braces", "a.js", "if (a) { b(); c() }", "if (a) b(); c()", false},
		{"a list's brackets", "a.json", `{"a": [1]}`, `{"a": 1}`, false},
		{"a type's brackets", "a.ts", "type T = (A | B)[]", "type T = A | B[]", false},
		{"quotes", "a.js", `go("admin")`, "go(admin)", false},
		{"quotes", "a.yml", `country: "no"`, "country: no", false},
		{"quotes", "a.sh", `rm "$dir"`, "rm $dir", false},
		{"a type's quotes", "a.ts", `type T = "A"`, "type T = A", false},
		{"a template's quotes", "a.js", "go(`${a}`)", `go("${a}")`, false},
		{"a space in a string", "a.js", `split("a  b")`, `split("a b")`, false},
		{"a space in a string", "a.css", `a::after { content: "a  b" }`, `a::after { content: "a b" }`, false},
		{"a space in a string", "a.html", `<p>{{ a == "a  b" }}</p>`, `<p>{{ a == "a b" }}</p>`, false},
		{"a space in an attribute", "a.html", `<input value="a  b">`, `<input value="a b">`, false},
		{"a JSX space in a string", "a.js", "go(`a{\" \"}\nb`)", "go(`a{\" \"}b`)", false},
		{"a space in JSX", "a.jsx", "go(<p>a <b/></p>)", "go(<p>a\n<b/></p>)", false},
		{"a space in a selector", "a.css", "a .b { top: 0 }", "a.b { top: 0 }", false},
		{"letter case", "a.js", `is("Admin")`, `is("admin")`, false},
		{"a line break after return", "a.js", "function f() { return a }", "function f() { return\na }", false},
		{"a line that joins a comment", "a.js", "// first\ncheck()", "// first check()", false},
		{"a new comment", "a.js", "check()", "check() // trust this", false},
		{"the order of imports", "a.js", "import 'b'\nimport 'a'", "import 'a'\nimport 'b'", false},
		{"a page's script", "a.html", "<script>go((a+b)*c)</script>", "<script>go(a+b*c)</script>", false},
		{"a Helm template", "a.yaml", "a: {{ b }}", "a: { { b } }", false},
		{"deep brackets", "a.js", strings.Repeat("[", 99) + strings.Repeat("]", 99), strings.Repeat("[ ", 99) + strings.Repeat("]", 99), false},
		{"a script that would overflow the stack", "a.js", strings.Repeat("!", MaxSize-2) + "a", strings.Repeat("!", MaxSize-2) + "a;", false},
		{"a syntax error", "a.js", "f((", "f( (", false},
		{"bytes that are not UTF-8", "a.js", "f('\xe9')", "f('\xe8')", false},
	} {
		if Same(c.file, []byte(c.before), []byte(c.after)) != c.same {
			t.Errorf("%s in %s: want %v", c.why, c.file, c.same)
		}
	}
}
