package scaffold

import (
	"context"
	"maps"
	"slices"

	"parecer/internal/config"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// ignored names each line of an ignore file that hides something that must be committed.
func (j *Job) ignored() []msg.Message {
	// The project's own file is read here, since a dry run may have no repository to ask.
	content, _, _ := j.tree.read(".gitignore")
	rules := git.ParseIgnore(disk.Text(content))
	var messages []msg.Message
	var rest []string
	named := map[string]bool{}
	for _, name := range j.toCommit() {
		line, hidden := rules.Hides(name)
		if hidden && !named[line] {
			named[line] = true
			messages = append(messages, msg.SyncIgnored(line, name))
		}
		// git answers for no path that passes through a link.
		if p := j.tree.locate(name); !hidden && p.err == nil {
			rest = append(rest, p.target)
		}
	}
	for _, hidden := range git.Ignored(context.Background(), j.tree.root, rest) {
		if !named[hidden.Line] {
			named[hidden.Line] = true
			messages = append(messages, msg.SyncIgnoredElsewhere(hidden.File, hidden.Line, hidden.Path))
		}
	}
	return messages
}

// toCommit lists the files without which a clone would not work as this one does.
func (j *Job) toCommit() []string {
	paths := []string{config.Path, reconcile.ManifestPath}
	for _, doc := range slices.Concat(j.source.Rules, j.source.Workflows, j.source.Roles) {
		paths = append(paths, doc.Path)
	}
	paths = append(paths, slices.Sorted(maps.Keys(j.shells.wanted))...)
	return append(paths, "specs/*/spec.md", "specs/*/evidence/*.md", "specs/*/reviews/*/round.toml", "specs/*/reviews/*/verdict.md")
}
