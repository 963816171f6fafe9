package review

import (
	"context"
	"io/fs"
	"slices"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/gate/lockfile"
	"parecer/internal/review/lookup"
	"parecer/internal/review/prompt"
	"parecer/internal/review/related"
	"parecer/internal/sys/proc"
)

// openContent gives the reviewers that cannot open files their two ways into the reviewed content: look-ups, and related code.
func (b *Brief) openContent(ctx context.Context, files fs.FS, unrelated func(file string) bool) {
	kind, change, changed := b.kind(), b.files, b.Round.Files
	b.readable = lookup.Open(files, func(file string) bool { return !mayRead(kind, file) })

	code := lookup.Open(files, unrelated)
	find := sync.OnceValues(func() (related.Code, []string) {
		listing := proc.Ahead(code.Paths)
		// A review can do without either, as it must in a partial clone that is offline.
		found, _ := related.Find(ctx, code, change)
		paths, _ := listing()
		return found, paths
	})
	b.related = func(room int) []prompt.Section {
		const codeName, listName = "related code, outside the diff", "the project's files"
		found, paths := find()
		room = min(room, found.Worth())
		list := related.FileList(paths, changed, room/10)
		if list != "" {
			room -= prompt.FenceSize(listName) + len(list)
		}
		sections := []prompt.Section{{Name: codeName, Text: found.Text(room - prompt.FenceSize(codeName))}, {Name: listName, Text: list}}
		return slices.DeleteFunc(sections, func(s prompt.Section) bool { return s.Text == "" })
	}
}

// unrelatedFiles picks the files that are never offered as related code. Among them is all that
// the branch changes and no reviewer reads, since such a text could otherwise brief its own reviewers.
func (b *Brief) unrelatedFiles() func(file string) bool {
	unread, paths, sent := map[string]bool{}, b.state.Paths, b.Round.Files
	for _, change := range b.state.Changes {
		unread[change.Path] = !paths.Covers(change)
	}
	for _, u := range b.Round.Unread {
		unread[u.File] = true
	}
	return func(file string) bool {
		return unread[file] || gate.InSpecFolder(file) || lockfile.Is(file) || paths.IsSetup(file) && !slices.Contains(sent, file)
	}
}
