package template

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// A forge's "use this template" copies a template's files and none of its history. This
// file finds the way back: to the template's address, and to the version of each file.

// Followed is the template that the project at root follows: the recorded one, or else the one that its
// template.toml names, of which it is then a copy. repo is nil where there is no repository yet.
func Followed(ctx context.Context, repo *git.Repo, root string, recorded reconcile.Source) (address Address, follows bool, err error) {
	if recorded.URL != "" {
		return Recorded(recorded, root), true, nil
	}
	d, err := readDescription(os.DirFS(root))
	if err != nil {
		return Address{}, false, err
	}
	location, ref, _ := strings.Cut(d.Source, "#")
	address = Recorded(reconcile.Source{URL: location, Ref: ref}, root)
	if location == "" || !isURL(location) && realPath(address.Location) == realPath(root) {
		return Address{}, false, nil
	}
	if repo == nil {
		return address, true, nil
	}
	// A clone of the template itself is where its author works.
	origin, _ := repo.Setting(ctx, "remote.origin.url")
	return address, comparableAddress(origin) != comparableAddress(location), nil
}

// comparableAddress gives the same text for the https and ssh addresses of one repository.
func comparableAddress(location string) string {
	location = regexp.MustCompile(`^(\w+://)?([^/@]*@)?|(\.git)?/*$`).ReplaceAllString(strings.ToLower(location), "")
	return regexp.MustCompile(`:(\d+/)?`).ReplaceAllString(location, "/")
}

// Recognise finds, by content, the version of each of the template's files that a project started
// from. It gives the manifest's entries that the project would have if parecer had handed those files over.
func (t *Template) Recognise(ctx context.Context, project *git.Repo, root string, manifest reconcile.Manifest) (reconcile.Entries, error) {
	if t.Commit == "" {
		return nil, nil
	}
	commits, err := t.repo.Changing(ctx, git.Range{Heads: []git.ID{t.Commit}})
	if err != nil {
		return nil, err
	}
	versions := versionsIn(ctx, t.repo, commits, func(name string) bool { return t.provides(name) && !strings.HasSuffix(name, Suffix) })
	earlier, err := projectVersions(ctx, project, versions)
	if err != nil {
		return nil, err
	}
	found := reconcile.Entries{}
	for name, given := range versions {
		content, _ := disk.Read(os.DirFS(root), name) // one that is gone is still found in the project's history
		own, _ := handover.SplitBlock(content)
		start := newestAmong(given, [][]byte{own})
		if start == nil && !manifest.Templates[name].Has(own) {
			if start = newestAmong(given, earlier[name]); start == nil {
				start = closest(given, own)
			}
		}
		if start != nil {
			found[name] = reconcile.Entry{Sums: []string{reconcile.Sum(start)}}
		}
	}
	return found, nil
}

// versionsIn gives the texts that some commits wrote to each wanted path, oldest first.
func versionsIn(ctx context.Context, repo *git.Repo, commits []git.Commit, wanted func(path string) bool) map[string][][]byte {
	versions := map[string][][]byte{}
	for _, commit := range commits {
		for _, change := range commit.Changes {
			if !change.New.IsFile() || !wanted(change.Path) {
				continue
			}
			// A version that is too large was never handed over.
			if content, err := repo.Blob(ctx, git.ID(change.New.ID), disk.MaxText); err == nil {
				own, _ := handover.SplitBlock(content)
				versions[change.Path] = append(versions[change.Path], own)
			}
		}
	}
	return versions
}

// projectVersions gives what the project's history has at the paths of a template.
func projectVersions(ctx context.Context, project *git.Repo, paths map[string][][]byte) (map[string][][]byte, error) {
	if project == nil {
		return nil, nil
	}
	head, err := project.Commit(ctx, "HEAD")
	if err != nil {
		return nil, err
	}
	tops := map[string]bool{}
	for name := range paths {
		top, _, _ := strings.Cut(name, "/")
		tops[top] = true
	}
	var commits []git.Commit
	for _, top := range slices.Sorted(maps.Keys(tops)) {
		touching, err := project.Touching(ctx, git.Range{Heads: []git.ID{head}}, top)
		if err != nil {
			return nil, err
		}
		commits = append(commits, touching...)
	}
	return versionsIn(ctx, project, commits, func(name string) bool { return paths[name] != nil }), nil
}

// newestAmong is the last of a template's versions that is also one of the project's; nil where there is none.
func newestAmong(given, had [][]byte) []byte {
	sums := map[string]bool{}
	for _, text := range had {
		sums[reconcile.Sum(text)] = text != nil
	}
	for _, text := range slices.Backward(given) {
		if sums[reconcile.Sum(text)] {
			return text
		}
	}
	return nil
}

// closest is for a file that was edited before its first commit. It gives the version that shares the most lines with
// it, if the file has most of that version. On a tie the older one is taken, so that no correction is passed over.
func closest(given [][]byte, own []byte) (best []byte) {
	has := map[string]bool{}
	for line := range strings.Lines(disk.Text(own)) {
		has[strings.TrimSpace(line)] = true
	}
	most := 0
	for _, text := range given {
		shared, all := 0, 0
		for line := range strings.Lines(disk.Text(text)) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if all++; has[line] {
				shared++
			}
		}
		if shared > most && 2*shared > all {
			best, most = text, shared
		}
	}
	return best
}

// Versions are the commits of a template's main line that change what it hands out, newest first.
type Versions []version

type version struct {
	commit  git.ID
	written map[string][][]byte // the files that it adds or changes
	changed []string            // those, and the files that it removes
}

// VersionsOf reads the versions of the template in policy, up to tip. What is no template has none.
func VersionsOf(ctx context.Context, policy *git.Repo, tip git.ID) (all Versions, _ error) {
	template, err := read(policy.Tree(ctx, tip), "")
	if err != nil {
		return nil, nil //nolint:nilerr // it is no template
	}
	commits, err := policy.Changing(ctx, git.Range{Heads: []git.ID{tip}})
	next := tip
	for _, commit := range slices.Backward(commits) {
		if commit.ID != next {
			continue
		}
		if len(commit.Parents) > 0 {
			next = commit.Parents[0]
		}
		v := version{commit: commit.ID, written: versionsIn(ctx, policy, []git.Commit{commit}, template.provides)}
		for _, change := range commit.Changes {
			if template.provides(change.Path) {
				v.changed = append(v.changed, change.Path)
			}
		}
		all = append(all, v)
	}
	return all, err
}

// Behind counts the versions that come after the newest one that a project has. A project that has none of them gives 0.
func (all Versions) Behind(project fs.FS) int {
	// Without a manifest, only the files can show the version.
	manifest := sync.OnceValue(func() reconcile.Manifest {
		text, _ := disk.ReadText(project, reconcile.ManifestPath)
		parsed, _ := reconcile.ParseManifest([]byte(text))
		return parsed
	})
	lacked := 0
	for i, v := range all {
		for name, texts := range v.written {
			content, err := disk.Read(project, name)
			own, _ := handover.SplitBlock(content)
			if err == nil && reconcile.Sum(own) == reconcile.Sum(texts[0]) || manifest().Templates[name].Has(texts[0]) {
				return lacked
			}
			// A rendered or deleted file cannot show its version, so there the last upgrade is believed.
			upgraded := slices.ContainsFunc(all[:i+1], func(newer version) bool { return string(newer.commit) == manifest().Source.Commit })
			if upgraded && (err != nil || strings.HasSuffix(name, Suffix)) {
				return lacked
			}
		}
		isStillThere := func(name string) bool {
			_, err := fs.Stat(project, name)
			return err == nil
		}
		if len(v.written) > 0 || slices.ContainsFunc(v.changed, isStillThere) {
			lacked++
		}
	}
	return 0
}
