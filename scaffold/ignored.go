package scaffold

import (
	"context"
	"maps"
	"slices"

	"parecer/internal/config"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// ignored names each line of an ignore file that hides something that must be committed.
func (j *Job) ignored() []msg.Message {
	// The project's own file is read here, since a dry run may have no repository to ask.
	rules := j.tree.ignoreRules()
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
	for _, hidden := range j.askGit(rest) {
		if !named[hidden.Line] {
			named[hidden.Line] = true
			messages = append(messages, msg.SyncIgnoredElsewhere(hidden.File, hidden.Line, hidden.Path))
		}
	}
	return messages
}

// leaveOutPrivate gives no shell to a rule or workflow of the user's own that git ignores, since a shell would commit its text.
// Where the settings are ignored too, the ignore file is at fault, and the warning above names its line.
func (j *Job) leaveOutPrivate() {
	paths := []string{config.Path}
	for _, doc := range slices.Concat(j.source.Rules, j.source.Workflows) {
		_, handedOver := j.after.Templates[doc.Path]
		if p := j.tree.locate(doc.Path); !handedOver && p.err == nil {
			paths = append(paths, p.target)
		}
	}
	if len(paths) == 1 {
		return
	}
	ignored := map[string]bool{}
	for _, hidden := range j.askGit(paths) {
		ignored[hidden.Path] = true
	}
	isPrivate := func(doc document) bool {
		private := ignored[j.tree.locate(doc.Path).target] && !ignored[config.Path]
		if private {
			j.warnings = append(j.warnings, msg.SyncPrivate(doc.Path))
		}
		return private
	}
	j.source.Rules, j.source.Workflows = slices.DeleteFunc(j.source.Rules, isPrivate), slices.DeleteFunc(j.source.Workflows, isPrivate)
}

// ignoreQuery is a question to git that runs while the job is planned.
type ignoreQuery struct {
	asked  map[string]bool
	answer func() ([]git.Hidden, error)
}

// askGitEarly asks about the files that the last sync had, which are usually all that this one has.
func (j *Job) askGitEarly() {
	asked := map[string]bool{}
	for _, name := range slices.Concat(alwaysCommitted, j.tree.documents(), slices.Collect(maps.Keys(j.stored.Shells))) {
		if p := j.tree.locate(name); p.err == nil {
			asked[p.target] = true
		}
	}
	j.early = ignoreQuery{asked, proc.Ahead(func() ([]git.Hidden, error) {
		return git.Ignored(context.Background(), j.tree.root, slices.Sorted(maps.Keys(asked))), nil
	})}
}

// askGit gives those of the paths that git ignores.
func (j *Job) askGit(paths []string) []git.Hidden {
	if slices.ContainsFunc(paths, func(name string) bool { return !j.early.asked[name] }) || j.early.answer == nil {
		return git.Ignored(context.Background(), j.tree.root, paths)
	}
	hidden, _ := j.early.answer()
	return slices.DeleteFunc(slices.Clone(hidden), func(h git.Hidden) bool { return !slices.Contains(paths, h.Path) })
}

// alwaysCommitted are the settings, the manifest, and patterns that stand for a story's files.
var alwaysCommitted = []string{
	config.Path, reconcile.ManifestPath,
	"specs/*/spec.md", "specs/*/evidence/*.md", "specs/*/reviews/*/round.toml", "specs/*/reviews/*/verdict.md",
}

// toCommit lists the files without which a clone would not work as this one does.
func (j *Job) toCommit() []string {
	paths := slices.Clone(alwaysCommitted)
	for _, doc := range slices.Concat(j.source.Rules, j.source.Workflows, j.source.Roles) {
		paths = append(paths, doc.Path)
	}
	return append(paths, slices.Sorted(maps.Keys(j.shells.wanted))...)
}
