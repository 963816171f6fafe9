package git

import (
	"context"
	"slices"
	"strings"
)

// TrackingRef names the ref that git moves, with an entry in its reflog, after it has pushed
// a remote's ref to one address. It is "" where there is none, as in a push by URL.
func (r *Repo) TrackingRef(ctx context.Context, remote, ref string) (string, error) {
	out, _, err := r.ask(ctx, "config", "-z", "--get-regexp", `^(remote\.|core\.logallrefupdates$)`)
	if err != nil {
		return "", err
	}
	settings := map[string][]string{}
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		settings[key] = append(settings[key], value)
	}
	own := func(variable string) []string { return settings["remote."+remote+"."+variable] }
	addresses := own("pushurl")
	if len(addresses) == 0 {
		addresses = own("url")
	}
	// A mirror takes no push of a single ref.
	if len(addresses) != 1 || isOn(own("mirror"), false) || !isOn(settings["core.logallrefupdates"], true) {
		return "", nil
	}
	return mapped(own("fetch"), ref), nil
}

// isOn reads the last value of a setting as git reads a boolean.
func isOn(values []string, unset bool) bool {
	if len(values) == 0 {
		return unset
	}
	return !slices.Contains([]string{"false", "no", "off", "0", ""}, strings.ToLower(values[len(values)-1]))
}

// mapped is where fetch refspecs put a remote's ref. Outside refs/remotes git keeps no reflog, and the answer is "".
func mapped(refspecs []string, ref string) string {
	for _, refspec := range refspecs {
		if excluded, negative := strings.CutPrefix(refspec, "^"); negative {
			if _, matches := starOf(excluded, ref); matches {
				return ""
			}
		}
	}
	for _, refspec := range refspecs {
		source, destination, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		star, matches := starOf(source, ref)
		if !matches || destination == "" {
			continue
		}
		if !strings.HasPrefix(destination, "refs/remotes/") {
			return ""
		}
		return strings.Replace(destination, "*", star, 1)
	}
	return ""
}

// starOf matches one side of a refspec, and gives what its "*" stands for.
func starOf(pattern, ref string) (star string, matches bool) {
	prefix, suffix, isPattern := strings.Cut(pattern, "*")
	if !isPattern {
		return "", pattern == ref
	}
	rest, hasPrefix := strings.CutPrefix(ref, prefix)
	star, hasSuffix := strings.CutSuffix(rest, suffix)
	return star, hasPrefix && hasSuffix
}

// Mover is the git command that last moved a ref, as its reflog tells.
type Mover int

// The commands that matter to a hook.
const (
	MovedOtherwise Mover = iota
	MovedByPush
	MovedByCommit // a new commit, and not an amendment
)

// LastMover reads a ref's reflog. Git never translates these entries.
func (r *Repo) LastMover(ctx context.Context, ref string) (Mover, error) {
	entry, err := r.output(ctx, slices.Concat(logCommand, []string{"--walk-reflogs", "--max-count=1", "--format=%gs", ref, "--"})...)
	switch {
	case err != nil:
		return MovedOtherwise, err
	case entry == "update by push":
		return MovedByPush, nil
	case strings.HasPrefix(entry, "commit") && !strings.HasPrefix(entry, "commit (amend)"):
		return MovedByCommit, nil
	}
	return MovedOtherwise, nil
}

// PushOnto moves a remote's ref to a commit, only from where it was. No hook runs and nothing else is sent.
func (r *Repo) PushOnto(ctx context.Context, remote, ref string, was, commit ID) error {
	// --no-verify alone would still run the reference-transaction hook.
	_, err := r.output(ctx, "-c", "core.hooksPath="+noFile, "push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease="+ref+":"+string(was), "--", remote, string(commit)+":"+ref)
	return err
}

// Position is where a work tree stands.
type Position struct {
	Branch string // "" on a detached HEAD
	Head   ID     // "" on an unborn branch
}

// Position reads the checked-out branch and commit afresh, since a person may have moved them.
func (r *Repo) Position(ctx context.Context) (Position, error) {
	branchName, err := r.Branch(ctx)
	if err != nil {
		return Position{}, err
	}
	head, _, err := r.ask(ctx, "rev-parse", "-q", "--verify", "HEAD")
	return Position{branchName, ID(head)}, err
}
