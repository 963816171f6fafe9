package agents

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
)

// ImportPlace says where a file of the project will be, and whether there is such a file.
type ImportPlace func(file string) (now string, exists bool)

// tokens matches code, in which nothing is imported, and then an @ that is not inside a word such as an e-mail address.
var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?ms)^[ \t]*```.*?(?:^[ \t]*```|\\z)|^[ \t]*~~~.*?(?:^[ \t]*~~~|\\z)|``[^\n]+?``|`[^`\n]+`" +
		`|(^|[\s(\[*_>"'])@((?:\\ |[^\s\\` + "`" + `])+)`)
})

// RebaseImports rewrites the @path imports of a text that moves from one folder of
// the project to another, since an import is relative to the file that holds it.
func RebaseImports(text, from, to string, place ImportPlace) string {
	if !strings.Contains(text, "@") {
		return text
	}
	var b strings.Builder
	done := 0
	for _, at := range tokens().FindAllStringSubmatchIndex(text, -1) {
		start, end := at[4], at[5]
		if start < 0 {
			continue
		}
		written, file := imported(text[start:end], from, place)
		if file != "" {
			b.WriteString(text[done:start] + strings.ReplaceAll(relative(to, file), " ", `\ `))
			done = start + len(written)
		}
	}
	return b.String() + text[done:]
}

// imported gives the part of an @word that is a path, and the file that it leads to. Both are "" for a word
// that names something else, such as a package or a person.
func imported(word, from string, place ImportPlace) (written, file string) {
	written, _, _ = strings.Cut(word, "#")
	written = strings.TrimRight(written, `.,;:!?)]*_"'`) // punctuation after the path
	if written == "" || written[0] == '/' || written[0] == '~' {
		return "", ""
	}
	file = path.Join(from, strings.ReplaceAll(written, `\ `, " "))
	surelyPath := strings.HasPrefix(written, "./") || strings.HasPrefix(written, "../")
	exists := false
	if fs.ValidPath(file) {
		file, exists = place(file)
	}
	if !exists && !surelyPath {
		return "", ""
	}
	return written, file
}

// relative rewrites a path from the project's root as a path from a folder.
func relative(folder, file string) string {
	up := ""
	for ; folder != "." && !strings.HasPrefix(file, folder+"/"); folder = path.Dir(folder) {
		up += "../"
	}
	if folder == "." {
		return up + file
	}
	return cmp.Or(up, "./") + file[len(folder)+1:]
}
