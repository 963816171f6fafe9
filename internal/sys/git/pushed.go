package git

import "context"

// WasPushed reports whether the checked-out branch has a remote-tracking branch where it pushes to.
func (r *Repo) WasPushed(ctx context.Context) bool {
	// Git has no quiet way to say that there is none: each reason is a fatal error.
	_, err := r.output(ctx, "rev-parse", "--verify", "--quiet", "@{push}")
	return err == nil
}
