package leak

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// Push is what one push sends.
type Push struct {
	Remote   string // a name or an address
	Refs     []Ref
	Tracked  map[string]git.ID // the remote's branches, as this clone last saw them
	Stale    bool              // one of them has turned out to be elsewhere, as after the remote got a new address
	Upstream []git.ID          // of the project that it is a fork of, whose history is published already
	Head     git.Position
	// Learned returns once the masker knows the project's .env values and keys. Git lists the commits meanwhile.
	Learned func()
}

// Ref is one thing that is pushed.
type Ref struct {
	Local  string // as git names it to the hook
	Object git.ID // a commit or a tag
}

// CheckPush refuses a push that would give the remote a secret: in a line that one of its new commits adds, or in a message.
func CheckPush(ctx context.Context, repo *git.Repo, p Push) error {
	if len(p.Tracked) > 0 && !p.Stale {
		if err := p.check(ctx, repo, slices.Collect(maps.Values(p.Tracked))); !msg.Is(err, msg.SecretsPushedID) {
			return err
		}
	}
	// Asking the remote costs a connection, so it is done only where this clone cannot tell, or would refuse.
	refs, _ := repo.RemoteRefs(ctx, p.Remote) // without an answer, more is scanned
	var has []git.ID
	for _, ref := range refs {
		commit, err := repo.Commit(ctx, string(ref.ID))
		if err != nil {
			return err
		}
		// A branch that has moved on since the last fetch still has what it had then.
		if commit = cmp.Or(commit, p.Tracked[ref.Name]); commit != "" {
			has = append(has, commit)
		}
	}
	return p.check(ctx, repo, has)
}

// check scans what a remote lacks that has some commits.
func (p Push) check(ctx context.Context, repo *git.Repo, has []git.ID) error {
	has = slices.Concat(has, p.Upstream)
	var tips []git.ID
	for _, ref := range p.Refs {
		tip, err := repo.Commit(ctx, string(ref.Object))
		if err != nil {
			return err
		}
		tips = append(tips, tip)
	}
	scan := cleanScan{Tips: tips, Has: slices.Sorted(slices.Values(has))}
	last := scan.last(ctx, repo)
	commits, err := repo.Changing(ctx, git.Range{Heads: tips, Bases: slices.Concat(has, last.Tips)})
	p.Learned()
	if scan.Known = secret.KnownDigest(); len(last.Tips) > 0 && last.Known != scan.Known {
		// The last scan did not look for today's values, so its commits are read again.
		commits, err = repo.Changing(ctx, git.Range{Heads: tips, Bases: has})
	}
	if err != nil {
		return err
	}
	s := newScanner(repo)
	for _, commit := range commits {
		if err := s.commit(ctx, commit); err != nil {
			return err
		}
	}
	if len(commits) > 0 && len(s.leaks)+len(s.marked) == 0 {
		repo.Remember(cleanScanNote, scan)
	}
	for i, ref := range p.Refs {
		if err := s.tags(ctx, ref, tips[i]); err != nil {
			return err
		}
	}
	e := excuses{contents: tips, allowedIn: append(slices.Clone(tips), p.Head.Head), published: has}
	if len(commits) > 0 && len(commits[0].Parents) > 0 {
		e.base = commits[0].Parents[0]
	}
	leaks, err := s.unexcused(ctx, e)
	if err != nil || len(leaks) == 0 {
		return err
	}
	if tag := leaks[0].tag; tag != "" {
		return listed(msg.SecretsInTag(allowCommand(leaks), proc.CommandLine([]string{"git", "tag", "-d", tag}), tag), leaks)
	}
	return listed(msg.SecretsPushed(allowCommand(leaks), leaks[0].commit.Short(), p.wayOut(commits, tips, leaks)), leaks)
}

// cleanScan is a scan that found nothing at all, not even a value with an excuse. A push that a review has
// blocked is made again with one more commit, and then only that one needs to be read.
type cleanScan struct {
	Tips  []git.ID
	Has   []git.ID // the remote's commits, where the scan stopped
	Known string   // the digest of the .env values and keys that it looked for
}

const cleanScanNote = "clean-scan"

// last gives the last clean scan, if it stopped where this one does. Otherwise the result has no tips.
func (scan cleanScan) last(ctx context.Context, repo *git.Repo) cleanScan {
	var last cleanScan
	if !repo.Recall(cleanScanNote, &last) || !slices.Equal(last.Has, scan.Has) {
		return cleanScan{}
	}
	last.Tips = slices.DeleteFunc(last.Tips, func(tip git.ID) bool {
		found, _ := repo.Commit(ctx, string(tip)) // Git may have removed it, and then more is scanned.
		return found == ""
	})
	return last
}

// commit reads a commit's message and its own changes. Those of a merge are what differs from every parent.
func (s *scanner) commit(ctx context.Context, commit git.Commit) error {
	own := slices.Clone(commit.Changes)
	for _, parent := range commit.Parents[min(1, len(commit.Parents)):] {
		for _, change := range commit.Changes {
			entry, err := s.repo.Tree(ctx, parent).Find(change.Path)
			if err == nil && !entry.IsDir() {
				// What the other parent has counts as an old side too.
				own = append(own, diff.Change{Path: change.Path, Old: diff.Version{Mode: entry.Mode, ID: string(entry.ID)}})
			}
		}
	}
	if err := s.changes(ctx, commit.ID, own); err != nil {
		return err
	}
	return s.message(ctx, leak{blob: commit.ID, commit: commit.ID})
}

// tags reads the message of an annotated tag, and of any tag that it points to.
func (s *scanner) tags(ctx context.Context, ref Ref, commit git.ID) error {
	object, err := s.repo.Object(ctx, string(ref.Object))
	for err == nil && commit != "" && object != commit {
		if err := s.message(ctx, leak{blob: object, tag: strings.TrimPrefix(ref.Local, "refs/tags/")}); err != nil {
			return err
		}
		var start []byte
		start, err = s.repo.Blob(ctx, object, int64(len("object ")+len(commit)))
		object = git.ID(strings.TrimPrefix(string(start), "object "))
	}
	return err
}

// wayOut is the commands that undo the commits from the first leak on, and keep their work staged.
func (p Push) wayOut(commits []git.Commit, tips []git.ID, leaks []leak) string {
	// Parents come first, so one pass finds every commit that has a leak in its history.
	leaking, parent := map[git.ID]bool{}, map[git.ID]git.ID{}
	for _, l := range leaks {
		leaking[l.commit] = l.commit != ""
	}
	for _, commit := range commits {
		if len(commit.Parents) > 0 {
			parent[commit.ID] = commit.Parents[0]
		}
		leaking[commit.ID] = leaking[commit.ID] || slices.ContainsFunc(commit.Parents, func(id git.ID) bool { return leaking[id] })
	}
	i := slices.IndexFunc(tips, func(tip git.ID) bool { return leaking[tip] })
	clean := tips[i]
	for leaking[clean] {
		clean = parent[clean]
	}
	reset := "git reset --soft " + clean.Short()
	if clean == "" {
		reset = "git update-ref -d HEAD" // there is no commit to go back to
	}
	if files := envFiles(leaks); len(files) > 0 {
		reset += "; " + unstageCommand(files, "--ignore-unmatch")
	}
	name := git.BranchOf(p.Refs[i].Local)
	isBranch := name != ""
	switch {
	case isBranch && name != p.Head.Branch:
		return proc.CommandLine([]string{"git", "switch", name}) + "; " + reset
	case !isBranch && !leaking[p.Head.Head]:
		return "git switch --detach " + tips[i].Short() + "; " + reset
	}
	return reset
}
