package hooks

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/msg"
)

// A hooks folder that other repositories share, or that is committed, is never
// written into. This repository's core.hooksPath names a folder of ours
// instead, whose files lead to the gate and to that folder's hooks.
const (
	redirectDir  = "parecer/hooks"
	hooksPathKey = "core.hookspath"
	formerKey    = "parecer.hookspath" // the repository's own core.hooksPath, while it names ours
)

func isRedirect(hooksPath string) bool { return strings.HasSuffix(hooksPath, "/"+redirectDir) }

// foreignHooks is the folder that git would take hooks from without parecer,
// as a hook would name it; "" when that is the repository's own or husky's.
func (p *plan) foreignHooks(ctx context.Context, local map[string]string) (string, error) {
	key := hooksPathKey
	if _, saved := local[formerKey]; saved && isRedirect(local[hooksPathKey]) {
		key = formerKey
	}
	values, err := p.repo.PathSettings(ctx, key)
	if err != nil {
		return "", err
	}
	values = slices.DeleteFunc(values, isRedirect)
	dir := p.defaultDir()
	if len(values) > 0 {
		dir = values[len(values)-1]
	}
	if _, husky := huskyLayout(p.repo, p.absolute(dir)); husky {
		return "", nil
	}
	if info, _ := os.Lstat(p.defaultDir()); p.absolute(dir) == p.defaultDir() && (info == nil || info.IsDir()) {
		return "", nil
	}
	return filepath.ToSlash(filepath.Clean(dir)), nil
}

func (p *plan) absolute(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(p.repo.Root, file)
}

func (p *plan) redirect(local map[string]string, foreign string) {
	dir := filepath.Join(p.repo.CommonDir, redirectDir)
	said := msg.HooksRedirected(foreign)
	entries, _ := os.ReadDir(p.absolute(foreign))
	for _, entry := range entries {
		name := entry.Name()
		if !slices.Contains(Names(), name) && !strings.Contains(name, ".") && readHook(p.absolute(path.Join(foreign, name))).runnable() {
			p.script(said, filepath.Join(dir, name), forwarder(foreign+"/"+name))
		}
	}
	for _, name := range Names() {
		file := filepath.Join(dir, name)
		if theirs := readHook(p.absolute(path.Join(foreign, name))); theirs.isLefthooks() || theirs.isOurs() {
			p.remove(said, file+earlierSuffix)
		} else {
			p.script(said, file+earlierSuffix, forwarder(foreign+"/"+name))
		}
		p.script(p.about(msg.HooksInstalled, file), file, shim(p.binary, name, false))
	}
	if own, isSet := local[hooksPathKey]; !isSet {
		p.unset(said, local, formerKey)
	} else if !isRedirect(own) {
		p.set(said, local, formerKey, own)
	}
	// Absolute, because a linked work tree has no .git folder.
	p.set(said, local, hooksPathKey, filepath.ToSlash(dir))
}

func (p *plan) endRedirect(local map[string]string) {
	if isRedirect(local[hooksPathKey]) {
		if former, saved := local[formerKey]; saved {
			p.set(msg.HooksUnredirected(), local, hooksPathKey, former)
		} else {
			p.unset(msg.HooksUnredirected(), local, hooksPathKey)
		}
	}
	p.unset(msg.Message{}, local, formerKey)
	p.remove(msg.Message{}, filepath.Join(p.repo.CommonDir, redirectDir))
}
