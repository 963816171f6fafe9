package scaffold

import (
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/setup/ci"
	"parecer/internal/setup/reconcile"
	"parecer/internal/text/msg"
)

// Sync plans the shells of the project at root, and renews the ignore blocks and
// the CI workflow that it has. With force it gives up edits to shells, replaces
// files that stand where a shell belongs, and takes the terminal out of the
// headers of read-only roles.
func Sync(root string, cfg config.Config, force bool) (*Job, error) {
	j, err := newJob(root, force)
	if err != nil {
		return nil, err
	}
	j.askGitEarly()
	if err := j.configure(cfg); err != nil {
		return nil, err
	}
	if err := j.planSetup(ci.None, false); err != nil {
		return nil, err
	}
	// A team may edit the set-up files. Init and upgrade warn of such an edit, so sync warns only when it changes one.
	j.owned = j.owned.Changes()
	if len(j.owned) == 0 {
		j.warnings = nil
	}
	return j, j.planShells(force)
}

// Stale lists the paths that lag behind .agents/. It names none where another release
// wrote the shells, so that installing a binary never gets a commit refused.
// isOld then says whether that release is an older one, whose shells sync would renew.
func Stale(root string, cfg config.Config) (paths []string, isOld bool, err error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, false, err
	}
	if j.IsAnotherReleases() {
		return nil, j.stored.Edition < builtin.Current, nil
	}
	if err := j.configure(cfg); err != nil {
		return nil, false, err
	}
	if err := j.planShells(false); err != nil {
		return nil, false, err
	}
	j.after.Edition = j.stored.Edition
	for _, step := range j.Changes() {
		paths = append(paths, step.Path)
	}
	return paths, false, nil
}

// IsAnotherReleases reports whether an older or a newer release last wrote the project's shells and set-up files.
func (j *Job) IsAnotherReleases() bool {
	return j.stored.Edition != builtin.Current && len(j.stored.Shells)+len(j.stored.Setup) > 0
}

// planShells plans all that the project's tools get from .agents/: shells, skills and MCP servers.
func (j *Job) planShells(force bool) (err error) {
	j.source, err = readSource(j.tree, j.Config.Writers)
	if err != nil {
		return err
	}
	j.source.shells, err = shellsOf(j.Config.Tools)
	if err != nil {
		return err
	}
	if force {
		if err := j.lockHeaders(); err != nil {
			return err
		}
	}
	j.leaveOutPrivate()
	j.orderRules()
	for _, t := range j.tools() {
		if t.Rules.File != "" {
			j.fitRules(t)
		}
	}
	j.shells, err = j.renderer.shells(j.source)
	if err != nil {
		return err
	}
	if len(j.source.Rules) == 0 {
		// The blocks of AGENTS.md and CLAUDE.md carry the rules, and would be empty.
		maps.DeleteFunc(j.shells.wanted, func(name string, w reconcile.Want) bool { return w.Kind == reconcile.Block && path.Ext(name) == ".md" })
	}
	if err := j.planSkills(); err != nil {
		return err
	}
	withSecrets, err := j.planServers(force)
	if err != nil {
		return err
	}
	j.ownShells(withSecrets, force)
	j.during.Edition, j.after.Edition = builtin.Current, builtin.Current
	return nil
}

// removable drops the entries for files that we would never write, so that a forged manifest cannot make
// us remove one. A block is safe in any file, since only what lies between our markers is removed.
func removable(entries reconcile.Entries, ours func(string) bool) reconcile.Entries {
	entries = maps.Clone(entries)
	maps.DeleteFunc(entries, func(name string, e reconcile.Entry) bool { return e.Kind != reconcile.Block && !ours(name) })
	return entries
}

// ownShells plans the shells. A file that holds a secret is left as it is, with a warning if it would have changed.
func (j *Job) ownShells(withSecrets []string, force bool) {
	last := j.storedShells()
	for _, name := range withSecrets {
		content, _, _ := j.tree.read(name)
		changes := reconcile.Make(j.shells.wanted, last, map[string][]byte{name: content}, false).Changes()
		if slices.ContainsFunc(changes, func(step reconcile.Step) bool { return step.Path == name }) {
			j.warnings = append(j.warnings, msg.ServersFrozen(name))
		}
		delete(j.shells.wanted, name)
	}
	j.during.Shells, j.after.Shells = j.own(j.shells.wanted, last, force, withSecrets...)
}

// storedShells gives the manifest's entries that may be acted on.
func (j *Job) storedShells() reconcile.Entries {
	entries := removable(j.stored.Shells, aitool.IsSynced)
	// Once a link joins a copy to its source, removing the copy would remove the source.
	tools := aitool.All()
	maps.DeleteFunc(entries, func(name string, _ reconcile.Entry) bool {
		return slices.ContainsFunc(tools, func(t aitool.Tool) bool {
			rest, isCopy := strings.CutPrefix(name, t.Skills+"/")
			return isCopy && j.tree.locate(name).target == j.tree.locate(agents.SkillsDir+"/"+rest).target
		})
	})
	return entries
}
