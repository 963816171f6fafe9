package hooks

import (
	"context"
	"path/filepath"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/followup"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
)

// The merge driver that .gitattributes names for plans, so that partners can tick neighbouring tasks.
// Git's own merge has the last word, and runs even where parecer is missing.
const (
	planDriverKey = "merge.parecer-plan.driver"
	planDriver    = hookmanager.ViaLauncher + " align-ticks %O %A %B; git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
)

// Install puts the gate on every route that git may take in this repository,
// and says what it changed. With dryRun it only says so.
func Install(ctx context.Context, repo *git.Repo, dryRun bool) ([]msg.Message, error) {
	p, local, err := begin(ctx, repo)
	if err != nil {
		return nil, err
	}
	files, err := branch.Files(ctx, repo)
	if err != nil {
		return nil, err
	}
	// Missing or broken settings give the defaults, under which the committed lines block.
	p.settings, _ = config.Read(files)
	other, err := p.otherFolder(ctx, local)
	if err != nil {
		return nil, err
	}
	redirected, err := p.needsRedirect(ctx, other)
	if err != nil {
		return nil, err
	}
	p.script(msg.HooksBinary(p.binary), launcherPath(p.repo), launcher(p.binary))
	if redirected {
		p.redirect(local, other)
		for _, name := range Names() {
			p.removeHookScript(p.defaultDir(), name)
		}
	} else {
		for _, name := range Names() {
			p.placeHookScript(p.defaultDir(), name)
		}
		p.endRedirect(local)
	}
	for _, name := range Names() {
		// Git fails on a hook that has an event but no command, so the command is written first.
		p.set(msg.HooksConfigured(), local, hookmanager.ConfigKey(name, "command"), configCommand(name))
		p.set(msg.HooksConfigured(), local, hookmanager.ConfigKey(name, "event"), name)
		p.addHuskyLines(name)
	}
	p.addLefthookJobs()
	p.set(msg.Message{}, local, planDriverKey, planDriver)
	if dryRun {
		return messages(p.steps), nil
	}
	return p.apply(ctx)
}

// Uninstall takes the gate off every route, gives back what Install moved or edited, and says what it changed.
func Uninstall(ctx context.Context, repo *git.Repo) ([]msg.Message, error) {
	p, local, err := begin(ctx, repo)
	if err != nil {
		return nil, err
	}
	p.removeLefthookJobs()
	p.unset(msg.Message{}, local, planDriverKey)
	for _, name := range Names() {
		p.removeHuskyLines(name)
		p.unset(msg.HooksUnconfigured(), local, hookmanager.ConfigKey(name, "event"))
		p.unset(msg.HooksUnconfigured(), local, hookmanager.ConfigKey(name, "command"))
		p.removeHookScript(p.defaultDir(), name)
	}
	p.endRedirect(local)
	p.remove(msg.Message{}, filepath.Dir(launcherPath(p.repo)))
	p.steps = append(p.steps, step{do: func(context.Context) error { return hookmanager.Hold(repo, nil) }})
	p.steps = append(p.steps, step{do: func(context.Context) error { return followup.Clear(repo) }})
	return p.apply(ctx)
}

func begin(ctx context.Context, repo *git.Repo) (p *plan, local map[string]string, err error) {
	p, err = newPlan(repo)
	if err != nil {
		return nil, nil, err
	}
	local, err = repo.LocalSettings(ctx)
	return p, local, err
}

func (p *plan) defaultDir() string { return filepath.Join(p.repo.CommonDir, "hooks") }
func launcherPath(repo *git.Repo) string {
	return filepath.Join(repo.CommonDir, hookmanager.LaunchDir, "parecer")
}

// placeHookScript puts our hook file in dir, and keeps the one that was there.
func (p *plan) placeHookScript(dir, name string) {
	file := filepath.Join(dir, name)
	if h := readHook(file); h.exists() && !h.isOurs() {
		p.keepAs(h, name, len(earlierHooks(dir, name)))
	}
	old := readHook(file + ".old")
	p.script(p.about(msg.HooksInstalled, file), file, hookScript(p.binary, name, old.exists() && !old.isOurs()))
	p.removeRenamedCopies(file)
}

// keepAs saves a hook as the earlier hook with this index, unless it is saved already.
func (p *plan) keepAs(h hookFile, name string, index int) {
	dir := filepath.Dir(h.path)
	if slices.ContainsFunc(earlierHooks(dir, name), h.sameAs) {
		return
	}
	kept := earlierName(name, index)
	said := p.about(msg.HooksKept, filepath.Join(dir, kept))
	if h.isLefthooks() {
		said = msg.HooksKeptLefthook(name)
	}
	if h.link || h.text == "" {
		p.rename(said, h.path, kept)
	} else {
		// The earlier hook is copied, not moved, so that there is no moment with no hook in place.
		p.write(said, filepath.Join(dir, kept), h.text, h.mode)
	}
}

func (h hookFile) sameAs(other hookFile) bool {
	return h.text != "" && h.text == other.text && h.runnable() == other.runnable() || h.isLefthooks() && other.isLefthooks()
}

// removeRenamedCopies deletes our hook file from where lefthook and pre-commit move a hook that they replace.
func (p *plan) removeRenamedCopies(file string) {
	for _, suffix := range []string{".old", ".legacy"} {
		if readHook(file + suffix).isOurs() {
			p.remove(p.about(msg.HooksRemoved, file+suffix), file+suffix)
		}
	}
}

// removeHookScript deletes our hook file, and puts back the last hook that it replaced.
func (p *plan) removeHookScript(dir, name string) {
	if !isFolder(dir) {
		return
	}
	file := filepath.Join(dir, name)
	p.removeRenamedCopies(file)
	h, earlier := readHook(file), earlierHooks(dir, name)
	if last := len(earlier) - 1; last >= 0 && (h.isOurs() || !h.exists() || h.sameAs(earlier[last])) {
		p.rename(p.about(msg.HooksRestored, file), earlier[last].path, name)
		earlier = earlier[:last]
	} else if h.isOurs() {
		p.remove(p.about(msg.HooksRemoved, file), file)
	}
	for _, left := range earlier {
		p.steps = append(p.steps, step{p.about(msg.HooksLeft, left.path), func(context.Context) error { return nil }})
	}
}
