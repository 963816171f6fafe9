package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// RecentMessages gives the messages of the newest commits after base up to head, oldest first.
// Merges are left out, and so are commits that change nothing outside the folder except.
func (r *Repo) RecentMessages(ctx context.Context, base, head ID, most int, except string) ([]string, error) {
	if head == "" || head == base {
		return nil, nil
	}
	flags := []string{"-z", "--format=%B", "--no-merges", "--full-history", "--reverse", "--max-count=" + strconv.Itoa(most)}
	out, err := r.output(ctx, slices.Concat(logCommand, flags, r.span(base, head), []string{"--", ":(top,exclude)" + except})...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}
