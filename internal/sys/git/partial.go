package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A partial clone lacks some trees or files, and git fetches them when they are first needed. Our temporary
// repositories have none of the clone's settings, so they are told just enough to do the same.

// fetchEnv is the environment in which a temporary repository can fetch what this clone lacks; nil for a full clone.
//
// Of the clone's own settings it takes only the address and the headers, in which a CI job keeps its token.
// Whatever names a program, such as a credential helper, comes from the person's own settings alone.
func (r *Repo) fetchEnv(ctx context.Context) ([]string, error) {
	if r.fetching != nil {
		return r.fetching, nil
	}
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack")) // A new repository has none.
	if !slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" }) {
		return nil, nil
	}
	out, err := r.output(ctx, "config", "--list", "--show-scope", "-z")
	if err != nil {
		return nil, err
	}
	settings := [][2]string{{"remote.promisor.promisor", "true"}, {"maintenance.auto", "false"}, {"gc.auto", "0"}}
	values, remote := map[string]string{}, "origin"
	for fields := strings.Split(out, "\x00"); len(fields) >= 2; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		section, name, _ := strings.Cut(key, ".")
		values[key] = value
		if named, ok := strings.CutSuffix(name, ".promisor"); ok && section == "remote" {
			remote = named
		}
		isPersons := fields[0] != "local" && fields[0] != "worktree"
		connects := slices.Contains([]string{"credential", "http", "url", "safe"}, section) || key == "core.sshcommand" || key == "core.askpass"
		if isPersons && connects || section == "http" && strings.HasSuffix(key, ".extraheader") {
			settings = append(settings, [2]string{key, value})
		}
	}
	settings = append(settings, [2]string{"remote.promisor.url", values["remote."+remote+".url"]})
	env := []string{"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh", fmt.Sprint("GIT_CONFIG_COUNT=", len(settings))}
	for i, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
	for _, entry := range os.Environ() {
		if slices.ContainsFunc([]string{"GIT_SSH", "GIT_SSL", "GIT_ASKPASS=", "GIT_TERMINAL_PROMPT="}, func(start string) bool { return strings.HasPrefix(entry, start) }) {
			env = append(env, entry)
		}
	}
	return env, nil
}

// FetchMissing gets all that an isolated view of a partial clone lacks, for a caller that is going to read the whole
// history. Git would otherwise connect once for each commit. The objects go to the view's temporary folder.
func (r *Repo) FetchMissing(ctx context.Context) error {
	if r.fetching == nil {
		return nil
	}
	out, err := r.output(ctx, "rev-list", "--all", "--objects", "--quiet", "--missing=print")
	if err != nil || out == "" {
		return err
	}
	_, err = r.feed(ctx, strings.ReplaceAll(out, "?", "")+"\n",
		"-c", "fetch.negotiationAlgorithm=noop", "fetch", "promisor", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-filter", "--stdin")
	return err
}
