package story

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/story/spec"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
	"parecer/internal/ui/render"
)

// maxEvidence is how much of a command's output is kept, in bytes: its start and its end.
const maxEvidence = 256 << 10

// SavedRun is a command's output, and the file that holds it.
type SavedRun struct {
	render.Run
	Path string
}

// Evidence runs a command in the working directory, and saves its output in the story's folder. A single argument with
// spaces in it is run by the shell. The output of a command that fails is saved too.
func Evidence(ctx context.Context, p *branch.Project, argv []string, ob Observer) (SavedRun, error) {
	branchName, _, err := p.Head(ctx)
	if err != nil {
		return SavedRun{}, err
	}
	if p.IsProtected(branchName) {
		return SavedRun{}, msg.Usage(msg.EvidenceProtected(branchName))
	}
	work := os.DirFS(p.Repo.Root)
	story, err := p.StoryOf(work, branchName)
	if err != nil {
		return SavedRun{}, err
	}
	run, err := execute(ctx, p, argv)
	if err != nil {
		return SavedRun{}, err
	}
	dir := path.Join(story.Folder, gate.Evidence)
	number, err := nextNumber(work, dir)
	if err != nil {
		return SavedRun{}, err
	}
	kept := SavedRun{run, path.Join(dir, fmt.Sprintf("%02d-%s.md", number, spec.Slug(run.Command)))}
	return kept, writeFile(ctx, p, kept.Path, render.Evidence(run, ob.Text), ob)
}

func execute(ctx context.Context, p *branch.Project, argv []string) (render.Run, error) {
	limit := p.Config.Review.Timeout
	cmd, line := proc.Cmd{Path: argv[0], Args: argv[1:]}, proc.CommandLine(argv)
	if _, err := proc.LookPath(argv[0]); err != nil && len(argv) == 1 && strings.Contains(argv[0], " ") {
		cmd, line = proc.Shell(argv[0]), argv[0]
	}
	output := proc.NewEnds(maxEvidence)
	cmd.Stdout, cmd.Stderr, cmd.Env = output, output, append(os.Environ(), "NO_COLOR=1")
	run := render.Run{When: time.Now()}
	timed, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	result, err := proc.Run(timed, cmd)
	switch {
	case ctx.Err() != nil:
		return run, ctx.Err()
	case timed.Err() != nil:
		return run, msg.Fail(msg.ExitTimeout, msg.EvidenceTimeout(limit.String()))
	case err != nil:
		return run, msg.Usage(msg.EvidenceNotRun(argv[0])).Because(err)
	}
	// The command may have written a .env file, so the secrets to mask are read after it has run.
	p.LearnOnDisk()
	command, inCommand := secret.Mask(line)
	printed, inOutput := output.Masked()
	run.Command, run.Output = withoutFolders(command, p.Repo.Root), withoutFolders(printed, p.Repo.Root)
	run.Code, run.Masked = result.Code, inCommand || inOutput
	return run, nil
}

// withoutFolders shortens the project's path and the home folder's, which name the person and their machine.
func withoutFolders(text, root string) string {
	text = secret.HideFolder(text, root, ".")
	home, _ := os.UserHomeDir() // If there is none, there is none to hide.
	text = secret.HideFolder(text, home, "~")
	realHome, _ := filepath.EvalSymlinks(home) // This gives "." for no home.
	return secret.HideFolder(text, strings.TrimPrefix(realHome, "."), "~")
}

// nextNumber follows the highest number in use, so that no file is ever replaced.
func nextNumber(work fs.FS, dir string) (int, error) {
	entries, err := fs.ReadDir(work, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	highest := 0
	for _, entry := range entries {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		n, _ := strconv.Atoi(digits)
		highest = max(highest, n)
	}
	return highest + 1, nil
}
