package guard

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
)

// arguments holds a tool's arguments, under each name that some tool gives them.
type arguments struct {
	Command, CommandLine string
	Cwd, Workdir         string
	Input, PatchText     string

	Path, FilePath, TargetFile, DirPath string
	SnakeFilePath                       string `json:"file_path"`
	NotebookPath                        string `json:"notebook_path"`

	Content, Contents, CodeContent string
	FileText                       string `json:"file_text"`
	Code                           string // new lines, which another model merges into the file

	change
	Edits, ReplacementChunks []change
	Replacements             []struct {
		FilePath string
		change
	}
}

type change struct {
	OldString, TargetContent      string
	NewString, ReplacementContent string
	SnakeOld                      string `json:"old_string"`
	SnakeNew                      string `json:"new_string"`
	OldStr                        string `json:"old_str"`
	NewStr                        string `json:"new_str"`
	ReplaceAll, AllowMultiple     bool
	SnakeAll                      bool `json:"replace_all"`
}

func (c change) replacement() Replacement {
	return Replacement{
		Old: cmp.Or(c.SnakeOld, c.OldString, c.OldStr, c.TargetContent),
		New: cmp.Or(c.SnakeNew, c.NewString, c.NewStr, c.ReplacementContent),
		All: c.SnakeAll || c.ReplaceAll || c.AllowMultiple,
	}
}

// parseArguments reads an object, an object inside a string, or a bare patch.
func parseArguments(raw string) arguments {
	_ = json.Unmarshal([]byte(raw), &raw)
	var args arguments
	// An unknown tool may use one of our names for another type; the other fields are still read.
	err := json.Unmarshal([]byte(raw), &args)
	if _, bare := errors.AsType[*json.SyntaxError](err); bare {
		args.Input = raw
	}
	return args
}

func (a arguments) edits() []Edit {
	path := cmp.Or(a.SnakeFilePath, a.FilePath, a.Path, a.TargetFile, a.NotebookPath, a.DirPath)
	switch {
	case len(a.Replacements) > 0:
		return a.editsByFile(path)
	case path == "":
		return parsePatch(cmp.Or(a.Command, a.PatchText, a.Input))
	case a.Code != "":
		return []Edit{{Path: path, From: path, Unplaced: a.Code}}
	}
	edit := Edit{Path: path, From: path}
	for _, c := range slices.Concat(a.Edits, a.ReplacementChunks, []change{a.change}) {
		if r := c.replacement(); r.Old+r.New != "" {
			edit.Replacements = append(edit.Replacements, r)
		}
	}
	if len(edit.Replacements) == 0 {
		return []Edit{{Path: path, Replacements: []Replacement{{New: cmp.Or(a.Content, a.Contents, a.FileText, a.CodeContent)}}}}
	}
	return []Edit{edit}
}

// editsByFile keeps one file's replacements together, since each may build on the one before.
func (a arguments) editsByFile(usual string) []Edit {
	var edits []Edit
	places := map[string]int{}
	for _, r := range a.Replacements {
		path := cmp.Or(r.FilePath, usual)
		if _, seen := places[path]; !seen {
			places[path] = len(edits)
			edits = append(edits, Edit{Path: path, From: path})
		}
		edit := &edits[places[path]]
		edit.Replacements = append(edit.Replacements, r.replacement())
	}
	return edits
}
