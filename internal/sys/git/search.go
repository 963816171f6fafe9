package git

import (
	"context"
	"io"
	"slices"
	"strings"

	"parecer/internal/sys/proc"
)

// RemoteRefs asks a remote, by name or address, what its refs point to now.
func (r *Repo) RemoteRefs(ctx context.Context, remote string, names ...string) ([]Ref, error) {
	out, err := r.output(ctx, append([]string{"ls-remote", "--", remote}, names...)...)
	var refs []Ref
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		refs = append(refs, Ref{Name: name, ID: ID(id)})
	}
	return refs, err
}

// ReadMatches hands read the lines of a commit's files that hold one of some texts.
func (r *Repo) ReadMatches(ctx context.Context, commit ID, texts []string, read func(io.Reader) error) error {
	return r.readOutput(ctx, texts, read, "grep", "--no-color", "--no-recurse-submodules", "-h", "--text", "--fixed-strings", "-f", "-", string(commit), "--")
}

// ReadHistory hands read the messages and the changed lines of some commits and all their ancestors, newest first.
func (r *Repo) ReadHistory(ctx context.Context, tips []ID, read func(io.Reader) error) error {
	return r.readOutput(ctx, idTexts(tips), read, slices.Concat(logCommand,
		[]string{"--format=%B", "--patch", "-U0", "--no-renames", "--no-ext-diff", "--no-textconv", "--stdin", "--"})...)
}

// readOutput runs git for as long as read reads. Its callers look for something in the output, and
// a failure of git only means that they do not find it. So a partial clone fetches nothing for them.
func (r *Repo) readOutput(ctx context.Context, input []string, read func(io.Reader) error, args ...string) error {
	if len(input) == 0 {
		return nil
	}
	session, err := proc.Start(ctx, r.command(args, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none"))
	if err != nil {
		return err
	}
	defer session.Close()
	// Git reads all of its input before it writes anything.
	_, _ = io.WriteString(session.In, strings.Join(input, "\n")+"\n")
	_ = session.In.Close()
	return read(session.Out)
}

func idTexts(ids []ID) []string {
	var texts []string
	for _, id := range ids {
		if id != "" {
			texts = append(texts, string(id))
		}
	}
	return texts
}
