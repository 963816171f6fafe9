package story

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/gate/branch"
	"parecer/internal/gate/leak"
	"parecer/internal/gate/lockfile"
	"parecer/internal/record/verdict"
	"parecer/internal/story/trace"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/sys/proc"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
	"parecer/internal/ui/render"
)

// maxDefencePatch is the size limit of the diff, in MiB. It is the same as for a review.
const maxDefencePatch = 32

// Defence gathers a story's criteria, diff, findings and decisions. name is as for trace.WorkOf.
func Defence(ctx context.Context, state branch.State, name string) (render.Defence, error) {
	work, err := trace.WorkOf(ctx, state, name)
	if err != nil {
		return render.Defence{}, err
	}
	return defenceOf(ctx, state, work)
}

// DefenceAt is Defence for a story that has been found in the history, with its files and the commits around its work.
func DefenceAt(ctx context.Context, p *branch.Project, folder string, span git.Pair, files []string) (render.Defence, error) {
	state, err := p.At(ctx, "", span.To)
	if err != nil {
		return render.Defence{}, err
	}
	work, err := trace.WorkOf(ctx, state.WithLocalRecords(ctx), folder)
	if err != nil {
		return render.Defence{}, err
	}
	content, err := state.Between(ctx, span.From, span.To)
	if err != nil {
		return render.Defence{}, err
	}
	work.From, work.To = span.From, span.To
	work.Changes = slices.DeleteFunc(content.Changes, func(c diff.Change) bool { return !slices.Contains(files, c.Path) })
	return defenceOf(ctx, state, work)
}

func defenceOf(ctx context.Context, state branch.State, work trace.Work) (_ render.Defence, err error) {
	if err := state.LearnSecrets(ctx); err != nil {
		return render.Defence{}, err
	}
	blockOn := state.Config.Gate.BlockOn
	d := render.Defence{
		Pull:   render.Pull{Rounds: work.Rounds, BlockOn: blockOn, Findings: verdict.Raised(work.Rounds, blockOn)},
		Folder: work.Folder, Title: path.Base(work.Folder), Criteria: trace.LinksOf(ctx, state, work),
	}
	if work.Spec != nil {
		d.Title = cmp.Or(work.Spec.Title, d.Title)
	}
	if err := state.Follow(ctx, d.Findings); err != nil {
		return d, err
	}
	d.Patch, err = patchOf(ctx, state, work)
	return d, err
}

// patchOf is the diff of some work. It leaves out what the student did not write: lock files, binaries, and the set-up files
// that an upgrade brings.
func patchOf(ctx context.Context, state branch.State, work trace.Work) (string, error) {
	changes := slices.DeleteFunc(slices.Clone(work.Changes), func(c diff.Change) bool {
		return lockfile.Is(c.Path) || state.Paths.IsSetup(c.Path)
	})
	if len(changes) == 0 {
		return "", nil
	}
	own, err := state.Repo.Overlay(ctx, work.From, changes)
	if err != nil {
		return "", err
	}
	files, err := leak.Patch(ctx, state.Repo, work.From, own, maxDefencePatch<<20)
	if errors.Is(err, proc.ErrOutputLimit) {
		return "", msg.Fail(msg.ExitTooLarge, msg.DefenceTooLarge(maxDefencePatch))
	}
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, file := range files {
		if part := file.String(); !strings.Contains(part, leak.ZeroByte) {
			text.WriteString(part)
		}
	}
	return text.String(), nil
}

// KeepDefence saves the material outside the work tree, for a tutor to read, and says where.
func KeepDefence(repo *git.Repo, text []byte) (string, error) {
	const name = "defence.md"
	return filepath.Join(repo.StateDir(), name), disk.WriteIn(repo.StateDir(), name, text, 0o666)
}
