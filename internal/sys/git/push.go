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

// PushArgs is what the arguments of "git push" say, as far as parecer has to know.
type PushArgs struct {
	Remote string // a name or an address; "" for the branch's own
	DryRun bool
}

// ParsePush reads arguments as git does: short options may be joined, long ones shortened, and the last one wins.
func ParsePush(args []string) PushArgs {
	var parsed PushArgs
	var operands []string
	for i := 0; i < len(args); i++ {
		name, value, hasValue := strings.Cut(args[i], "=")
		is := func(option string) bool { return len(name) > len("--x") && strings.HasPrefix(option, name) }
		switch {
		case args[i] == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case !strings.HasPrefix(name, "-"):
			operands = append(operands, args[i])
		case !strings.HasPrefix(name, "--"):
			// What follows an "o" is its value, and with nothing after it, the next argument is.
			letters, option, hasOption := strings.Cut(args[i], "o")
			parsed.DryRun = parsed.DryRun || strings.Contains(letters, "n")
			if hasOption && option == "" {
				i++
			}
		case is("--dry-run"), is("--no-dry-run"):
			parsed.DryRun = is("--dry-run")
		case slices.ContainsFunc([]string{"--repo", "--push-option", "--receive-pack", "--exec", "--recurse-submodules"}, is):
			if !hasValue && i+1 < len(args) {
				i, value = i+1, args[i+1]
			}
			if is("--repo") {
				parsed.Remote = value
			}
		}
	}
	if len(operands) > 0 {
		parsed.Remote = operands[0]
	}
	return parsed
}

// PlanPush asks git which refs "git push args" would send, and sends none.
func (r *Repo) PlanPush(ctx context.Context, args []string) ([]Update, error) {
	// Our options stand on both sides of the user's: the last one wins, and one that lacks its value takes the next.
	end := slices.Index(append(slices.Clone(args), "--"), "--")
	ours := []string{"--no-quiet", "--dry-run", "--porcelain", "--no-verify"}
	out, err := r.output(ctx, slices.Concat(pushCommand, ours, args[:end], ours, args[end:])...)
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

// WasPushed reports whether the checked-out branch has a remote-tracking branch where it pushes to.
func (r *Repo) WasPushed(ctx context.Context) bool {
	// Git has no quiet way to say that there is none: each reason is a fatal error.
	_, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "@{push}")
	return err == nil
}
