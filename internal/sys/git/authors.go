package git

import (
	"context"
	"slices"
	"strings"
)

// OtherAuthors names the people besides this clone's user who wrote its recent commits. Bots are left out.
func (r *Repo) OtherAuthors(ctx context.Context) ([]string, error) {
	me, _ := r.output(ctx, "var", "GIT_AUTHOR_IDENT") // a user with no name is nobody's author
	out, err := r.output(ctx, append(slices.Clone(logCommand), "--branches", "--remotes", "--max-count=200", "--format=%aN <%aE>")...)
	var others []string
	for author := range strings.Lines(out) {
		name, email, _ := strings.Cut(strings.TrimSpace(author), " <")
		isMe := strings.HasPrefix(me, name+" <") || strings.Contains(strings.ToLower(me), " <"+strings.ToLower(email))
		if !isMe && !strings.HasSuffix(name, "[bot]") && !slices.Contains(others, name) {
			others = append(others, name)
		}
	}
	return others, err
}
