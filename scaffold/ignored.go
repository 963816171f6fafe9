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
		if !hidden {
			rest = append(rest, name)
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
// If git ignores the settings too, the ignore file is wrong rather than the rule private, and [Job.ignored] names its line.
func (j *Job) leaveOutPrivate() {
	var own []string
	for _, doc := range slices.Concat(j.source.Rules, j.source.Workflows) {
		if _, handedOver := j.after.Templates[doc.Path]; !handedOver {
			own = append(own, doc.Path)
		}
	}
	if len(own) == 0 {
		return
	}
	isIgnored := j.ignoredAmong(append(own, config.Path))
	isPrivate := func(doc document) bool {
		private := isIgnored(doc.Path) && !isIgnored(config.Path)
		if private {
			j.warnings = append(j.warnings, msg.SyncPrivate(doc.Path))
		}
		return private
	}
	j.source.Rules = slices.DeleteFunc(j.source.Rules, isPrivate)
	j.source.Workflows = slices.DeleteFunc(j.source.Workflows, isPrivate)
}

// ignoredAmong asks git about some files, and gives a test for those that it ignores.
func (j *Job) ignoredAmong(names []string) func(name string) bool {
	ignored := map[string]bool{}
	for _, hidden := range j.askGit(names) {
		ignored[hidden.Path] = true
	}
	return func(name string) bool { return ignored[j.tree.locate(name).target] }
}

// ignoreQuery is a question to git that runs while the job is planned.
type ignoreQuery struct {
	asked  []string // in order
	answer func() ([]git.Hidden, error)
}

// askGitEarly asks about the files that the last sync had, which are usually all that this one has.
func (j *Job) askGitEarly() {
	asked := j.tree.targets(slices.Concat(alwaysCommitted, j.tree.documents(), slices.Collect(maps.Keys(j.stored.Shells))))
	slices.Sort(asked)
	j.early = ignoreQuery{asked, proc.Ahead(func() ([]git.Hidden, error) {
		return git.Ignored(context.Background(), j.tree.root, asked), nil
	})}
}

// askGit gives those of the files that git ignores, by the paths that their links lead to.
func (j *Job) askGit(names []string) []git.Hidden {
	paths := j.tree.targets(names)
	isNew := func(name string) bool {
		_, asked := slices.BinarySearch(j.early.asked, name)
		return !asked
	}
	switch {
	case len(paths) == 0:
		return nil
	case slices.ContainsFunc(paths, isNew):
		return git.Ignored(context.Background(), j.tree.root, paths)
	}
	hidden, _ := j.early.answer()
	return slices.DeleteFunc(slices.Clone(hidden), func(h git.Hidden) bool { return !slices.Contains(paths, h.Path) })
}

// targets follows the links in some paths, because git answers for no path that passes through one.
func (t *tree) targets(names []string) []string {
	var targets []string
	for _, name := range names {
		if p := t.locate(name); p.err == nil {
			targets = append(targets, p.target)
		}
	}
	return targets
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
