package leak

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// maxListed keeps a refusal to one screen.
const maxListed = 20

// Work is some changes that are about to be committed or reviewed.
type Work struct {
	Changes    []diff.Change
	Content    git.ID // the tree that they lead to
	Head, Base git.ID
	Refs       []git.Ref
}

// CheckWork refuses changes that add a secret. It names the place, and never the secret.
func CheckWork(ctx context.Context, repo *git.Repo, w Work) error {
	s := newScanner(repo)
	if err := s.changes(ctx, "", w.Changes); err != nil {
		return err
	}
	leaks, err := s.unexcused(ctx, excuses{contents: []git.ID{w.Content}, allowedIn: []git.ID{w.Head}, base: w.Base, published: tipsUnder(w.Refs, "refs/remotes/")})
	if err != nil || len(leaks) == 0 {
		return err
	}
	if files := envFiles(leaks); len(files) > 0 {
		return listed(msg.SecretsEnvFile(files[0], unstageCommand(files)), leaks)
	}
	return listed(msg.SecretsAdded(allowCommand(leaks), len(leaks)), leaks)
}

func envFiles(leaks []leak) []string {
	var files []string
	for _, l := range leaks {
		if secret.IsEnvFile(l.path) && !slices.Contains(files, l.path) {
			files = append(files, l.path)
		}
	}
	return files
}

// unstageCommand takes files out of the next commit and leaves them on the disk. It works in the
// folder where the person ran git, which git tells a hook.
func unstageCommand(files []string, flags ...string) string {
	command := append([]string{"git", "rm", "--cached", "-f"}, flags...)
	for _, file := range files {
		if fromThere, err := filepath.Rel("./"+os.Getenv("GIT_PREFIX"), file); err == nil {
			file = filepath.ToSlash(fromThere)
		}
		command = append(command, file)
	}
	return proc.CommandLine(command)
}

func tipsUnder(refs []git.Ref, prefix string) []git.ID {
	var tips []git.ID
	for _, ref := range refs {
		if strings.HasPrefix(ref.Name, prefix) {
			tips = append(tips, ref.ID)
		}
	}
	return tips
}

// listed is a refusal with the place of each leak under it.
func listed(why msg.Message, leaks []leak) error {
	refusal := msg.Blocked(why)
	for _, l := range leaks[:min(len(leaks), maxListed)] {
		refusal = refusal.With(l.place())
	}
	return refusal
}

func (l leak) place() msg.Message {
	line := l.path + ":" + strconv.Itoa(l.Line)
	switch {
	case l.tag != "":
		return msg.SecretsAtTag(l.Rule, l.tag)
	case l.path == "":
		return msg.SecretsAtMessage(l.commit.Short(), l.Rule)
	case l.commit != "":
		return msg.SecretsAtCommit(l.commit.Short(), line, l.Rule)
	}
	return msg.SecretsAt(line, l.Rule)
}

// CheckText refuses a text that is about to be committed without the hooks, if it holds a secret.
func CheckText(path, text string) error {
	var leaks []leak
	for _, hit := range secret.Find(path, text) {
		leaks = append(leaks, leak{Found: secret.Found{Hit: hit}, path: path})
	}
	if len(leaks) == 0 {
		return nil
	}
	return listed(msg.SecretsInText(path), leaks)
}
