package panel

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Marks tells which files are generated, so that their text is not sent.
type Marks struct {
	files fs.FS
	skip  config.Globs
	read  map[string][]mark // by folder
}

// mark is a line of .gitattributes that says whether its files are generated.
type mark struct {
	pattern   string
	generated bool
}

// MarksOf reads the marks of the base. A branch that could call its own files generated would pass them unread.
func MarksOf(base fs.FS) (*Marks, error) {
	ofBase, err := baseVersion(base)
	if err != nil {
		return nil, err
	}
	if ofBase == nil {
		return MarksIn(base, nil), nil
	}
	return MarksIn(base, ofBase.config.Review.Skip), nil
}

// MarksIn reads the .gitattributes of any files, and adds the patterns of review.skip.
func MarksIn(files fs.FS, skip config.Globs) *Marks {
	return &Marks{files: files, skip: skip, read: map[string][]mark{}}
}

// Generated reports whether review.skip or linguist-generated names the file.
func (m *Marks) Generated(file string) (bool, error) {
	if m.skip.Match(file) {
		return true, nil
	}
	// parecer's own marks are there to fold records in a pull request, and must hide no code put beside them.
	if doublestar.MatchUnvalidated("**/"+gate.Specs+"/*/"+gate.Reviews+"/**", file) {
		return false, nil
	}
	// As in git, an inner folder's line outranks an outer one's, and a later line an earlier one.
	generated := false
	for _, folder := range foldersAbove([]string{file}) {
		marks, err := m.in(folder)
		if err != nil {
			return false, err
		}
		for _, mark := range marks {
			if mark.matches(strings.TrimPrefix(file, folder+"/")) {
				generated = mark.generated
			}
		}
	}
	return generated, nil
}

func (m *Marks) in(folder string) ([]mark, error) {
	if marks, known := m.read[folder]; known {
		return marks, nil
	}
	data, err := disk.Read(m.files, path.Join(folder, ".gitattributes"))
	if err != nil && !isAbsent(err) && msg.ExitOf(err) != msg.ExitUsage {
		return nil, err
	}
	m.read[folder] = parseMarks(disk.Text(data))
	return m.read[folder], nil
}

// parseMarks reads attributes itself: git before 2.40 cannot read a commit's, and every git adds the user's own.
func parseMarks(text string) []mark {
	var marks []mark
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) < 2 || strings.HasPrefix(words[0], "#") {
			continue
		}
		for _, attribute := range words[1:] {
			name, value, _ := strings.Cut(attribute, "=")
			if strings.TrimLeft(name, "-!") == "linguist-generated" {
				marks = append(marks, mark{words[0], name == "linguist-generated" && value != "false"})
			}
		}
	}
	return marks
}

func (m mark) matches(file string) bool {
	// Braces mean nothing to git.
	pattern := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(m.pattern)
	if !strings.Contains(pattern, "/") {
		file = path.Base(file)
	}
	if strings.HasSuffix(pattern, "/**") {
		pattern += "/*" // what is inside the folder, and no file of its name
	}
	return doublestar.MatchUnvalidated(strings.TrimPrefix(pattern, "/"), file)
}
