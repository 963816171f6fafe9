package story

import (
	"context"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/record/verdict"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/secret"
	"parecer/internal/ui/render"
)

// CodeOf gives the lines around a finding as its reviewer saw them, or as they are now where this clone lacks that version.
func CodeOf(ctx context.Context, state branch.State, f verdict.Open, around int) render.Excerpt {
	if f.Seen.Blob != "" {
		if data, err := state.Repo.Blob(ctx, git.ID(f.Seen.Blob), disk.MaxText); err == nil {
			return excerptOf(f.File, data, f.Line, around, around)
		}
	}
	return CodeAt(state.Tree, f.File, f.Line, around, around)
}

// CodeAt gives some lines before and after a line of a file. There are none where the tree has no such text.
func CodeAt(tree git.Tree, file string, line, before, after int) render.Excerpt {
	data, _ := disk.Read(tree, file)
	return excerptOf(file, data, line, before, after)
}

func excerptOf(file string, data []byte, line, before, after int) (excerpt render.Excerpt) {
	text := disk.Text(secret.MaskFile(file, data))
	if text == "" || strings.Contains(text, "\x00") {
		return nil
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for n := max(1, line-before); n <= min(len(lines), line+after); n++ {
		// A minified file is one line, which would fill the screen.
		const longest = 400
		shown := []rune(strings.TrimSuffix(lines[n-1], "\r"))
		excerpt = append(excerpt, render.CodeLine{Number: n, Text: string(shown[:min(len(shown), longest)]), Marked: n == line})
	}
	return excerpt
}
