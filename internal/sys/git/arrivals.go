package git

import (
	"context"
	"strings"
)

// Arrivals lists the commits on tip's own line that change a path, newest first. Work that was merged in shows as its merge.
func (r *Repo) Arrivals(ctx context.Context, tip ID, path string) ([]ID, error) {
	out, err := r.output(ctx, "rev-list", "--first-parent", string(tip), "--", path)
	var commits []ID
	for id := range strings.FieldsSeq(out) {
		commits = append(commits, ID(id))
	}
	return commits, err
}
