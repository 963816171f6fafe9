package review

import (
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"parecer/internal/gate"
	"parecer/internal/gate/lockfile"
	"parecer/internal/review/lookup"
	"parecer/internal/review/prompt"
	"parecer/internal/review/related"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
)

// openContent gives the reviewers that cannot open files their two ways into the reviewed content: look-ups, and related code.
func (b *Brief) openContent(ctx context.Context, files fs.FS, unrelated func(file string) bool) {
	kind := b.kind()
	b.readable = lookup.Open(files, func(file string) bool { return !mayRead(kind, file) })

	code := lookup.Open(files, unrelated)
	// Back ends with different budgets ask about the same files, which are searched for once.
	var searching sync.Mutex
	searched := map[string]related.Code{}
	b.related = func(change []diff.File, room int) []prompt.Section {
		const codeName, listName = "related code, outside the diff", "the project's files"
		var changed []string
		for _, file := range change {
			changed = append(changed, file.Path)
		}
		searching.Lock()
		defer searching.Unlock()
		// A review can do without the search or the list, as it must in a partial clone that is offline.
		listing := proc.Ahead(code.Paths)
		key := strings.Join(changed, "\x00")
		found, known := searched[key]
		if !known {
			found, _ = related.Find(ctx, code, change)
			searched[key] = found
		}
		paths, _ := listing()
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
