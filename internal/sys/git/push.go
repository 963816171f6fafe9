package git

import (
	"context"
	"io"
	"slices"
	"strings"

	"parecer/internal/sys/proc"
)

// pushCommand gives a new branch its upstream, as a first "git push -u" would.
var pushCommand = []string{"-c", "push.autoSetupRemote=true", "push"}

// Update is one ref that a push names.
type Update struct {
	From, To string // From is empty for a deletion
	Forced   bool
	UpToDate bool
}

// PlanPush asks git which refs "git push args" would send, and sends none.
func (r *Repo) PlanPush(ctx context.Context, args []string) ([]Update, error) {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-q" || arg == "--quiet" })
	out, err := r.output(ctx, slices.Concat(pushCommand, []string{"--dry-run", "--porcelain", "--no-verify"}, args)...)
	var updates []Update
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, "\t"); len(f) == 3 {
			from, to, _ := strings.Cut(f[1], ":")
			updates = append(updates, Update{From: from, To: to, Forced: f[0] == "+", UpToDate: f[0] == "="})
		}
	}
	return updates, err
}

// Push runs "git push" on the user's terminal, with more variables for its hooks, and reports whether it succeeded.
func (r *Repo) Push(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer, env ...string) (bool, error) {
	cmd := r.command(slices.Concat(pushCommand, args), env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, errOut
	result, err := proc.Run(ctx, cmd)
	return err == nil && result.Code == 0, err
}
