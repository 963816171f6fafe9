// Package leak keeps secrets from leaving the machine. It teaches the masker a project's
// .env values and keys, and refuses a commit, a review or a push that brings a new secret.
//
// Say that a token was committed, and removed again in the next commit. CheckPush reads both
// commits, since the remote lacks both, and finds the token in the first. It then looks for an
// excuse: the remote has that value already, the pushed tip marks it with parecer:allow, or a
// person has allowed it. With none, the refusal names the commit, and the "git reset" that drops it.
package leak

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"

	"parecer/internal/backend/keyring"
	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/secret"
)

// Learn teaches the masker the back ends' keys, and the values of the .env files on the disk.
func Learn(repo *git.Repo, cfg config.Config) {
	secret.LearnVariables(os.Environ())
	for _, backend := range cfg.Backends {
		secret.LearnKey(os.Getenv(backend.KeyEnv))
	}
	for _, key := range keyring.InFile() {
		secret.LearnKey(key)
	}
	if repo.Bare() {
		return
	}
	// A story's reviews folder is left out: parecer writes all that is there, and a project may have thousands of rounds.
	learnFiles(os.DirFS(repo.Root), repo.FilesOnDisk(git.Walk{
		Wanted: secret.IsEnvFile, IsSkipped: gate.InReviews,
		IsGenerated: func(dir string) bool { return slices.Contains(gate.DependencyFolders, path.Base(dir)) },
	}))
}

// LearnTracked teaches the masker the values of the .env files in some content, and of those that its changes replace.
func LearnTracked(ctx context.Context, repo *git.Repo, content git.Tree, changes []diff.Change) error {
	for _, change := range changes {
		if !change.Old.IsFile() || !secret.IsEnvFile(change.Path) {
			continue
		}
		data, err := repo.Blob(ctx, git.ID(change.Old.ID), disk.MaxText)
		if err != nil {
			return err
		}
		secret.LearnEnvFile(data)
	}
	files, err := content.Matching("env-files", secret.IsEnvFile)
	learnFiles(content, files)
	return err
}

func learnFiles(fsys fs.FS, files []string) {
	for _, file := range files {
		// A password manager may put a pipe here, and reading that would wait for a person.
		if info, err := fs.Stat(fsys, file); err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, _ := disk.Read(fsys, file) // what we cannot read, the tests that we start cannot print
		secret.LearnEnvFile(data)
	}
}
