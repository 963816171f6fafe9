package diff

import "testing"

func TestSameWords(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		same                bool
	}{
		{"a.js", "f( a=>a+1,'x' )", "f(\n  (a) => a + 1,\n  \"x\",\n);\n", true},
		{"a.js", "import b from 'b'\nimport {d,c} from 'a'\nrun()", "import {\n  c,\n  d,\n} from \"a\";\nimport b from \"b\";\nrun();", true},
		{"a.go", "import (\n\"os\"\n\"fmt\"\n)\nvar a=1", "import (\n\t\"fmt\"\n\t\"os\"\n)\n\nvar a = 1\n", true},
		{"a.py", "import sys\nfrom os import sep, name\nx=(a\n-b)", "from os import name, sep\nimport sys\n\nx = a - b\n", true},
		{"a.ts", "type A = 'a'|'b'", "type A =\n  | \"a\"\n  | \"b\";", true},
		{"a.html", "<!DOCTYPE html><br class='p-1 flex'>", "<!doctype html>\n<br class=\"flex p-1\" />", true},
		{"a.css", "a{margin:.5em 1.50px 2.0px;color:#FFF}", "a {\n  margin: 0.5em 1.5px 2px;\n  color: #fff;\n}", true},
		{"a.md", "Title\n---\n* __one__\n\na|b\n-|-", "## Title\n\n- **one**\n\n| a | b |\n| --- | --- |", true},

		{"a.js", "pay(from, to)", "pay(to, from)", false},
		{"a.js", "check()\nsave()", "save()\ncheck()", false},
		{"a.js", "check()", "// check()", false},
		{"a.py", "check()", "# check()", false},
		{"a.js", "a * b", "a / b", false},
		{"a.js", "return 1", "return -1", false},
		{"a.js", "rate = .5", "rate = 5", false},
		{"a.js", "rate = 1.5", "rate = 5.1", false},
		{"a.js", "a || b", "a, b", false},
		{"a.js", "!a && b", "a && !b", false},
		{"a.js", "import a from 'a'", "import a from 'b'", false},
		{"a.md", "Ana pays Eve", "Eve pays Ana", false},
	} {
		if SameWords(c.file, c.before, c.after) != c.same {
			t.Errorf("%s: %q and %q: want %v", c.file, c.before, c.after, c.same)
		}
	}
}
