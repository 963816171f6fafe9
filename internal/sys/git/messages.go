package git

import (
	"bufio"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
)

// This file reads what commits say: their messages, their trailers and their authors.

// RecentMessages gives the messages of the newest commits after base up to head, oldest first.
// Merges are left out, and so are commits that change nothing outside the folder except.
func (r *Repo) RecentMessages(ctx context.Context, base, head ID, most int, except string) ([]string, error) {
	if head == "" || head == base {
		return nil, nil
	}
	flags := []string{"-z", "--format=%B", "--no-merges", "--full-history", "--reverse", "--max-count=" + strconv.Itoa(most)}
	out, err := r.output(ctx, slices.Concat(logCommand, flags, r.span(base, head), []string{"--", ":(top,exclude)" + except})...)
	return splitAtNUL(out), err
}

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

// CoAuthors lists the Co-Authored-By trailers after base up to head, newest first.
func (r *Repo) CoAuthors(ctx context.Context, base, head ID) ([]string, error) {
	if head == "" || head == base {
		return nil, nil
	}
	out, err := r.output(ctx, slices.Concat(logCommand, []string{"--format=%(trailers:key=Co-Authored-By,valueonly,unfold)"},
		r.span(base, head), []string{"--"})...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == '\n' }), err
}

// Trailers lists the values of one trailer in the messages of some commits and all their ancestors.
func (r *Repo) Trailers(ctx context.Context, key string, tips []ID) ([]string, error) {
	if len(idTexts(tips)) == 0 {
		return nil, nil // git would take HEAD, which has no commit yet
	}
	args := slices.Concat(logCommand, []string{"--fixed-strings", "--grep=" + key + ":", "--format=%(trailers:key=" + key + ",valueonly)", "--ignore-missing", "--stdin", "--"})
	out, err := r.feed(ctx, strings.Join(idTexts(tips), "\n")+"\n", args...)
	return strings.Fields(out), err
}

// maxCommit is how much of a commit is read for its message.
const maxCommit = 1 << 20

// Message reads a commit's parents and message.
func (r *Repo) Message(ctx context.Context, commit ID) (parents []ID, message string, err error) {
	data, err := r.Blob(ctx, commit, maxCommit)
	header, message, _ := strings.Cut(string(data), "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			parents = append(parents, ID(parent))
		}
	}
	return parents, message, err
}

// Proposed is the message that git has prepared for a revert that is not committed yet; "" when there is none.
func (r *Repo) Proposed() string {
	if r.state("REVERT_HEAD") == "" {
		return ""
	}
	return r.state("MERGE_MSG")
}

// IsSignedOff reports whether a commit has a Signed-off-by line. An unborn branch has none.
func (r *Repo) IsSignedOff(ctx context.Context, commit ID) bool {
	_, message, _ := r.Message(ctx, commit)
	return strings.Contains(message, "\nSigned-off-by: ")
}

// MessageLines gives the newest lines with a prefix from the messages of a commit's history. It reads no further than it has to.
func (r *Repo) MessageLines(ctx context.Context, tip ID, prefix string, most int) (string, error) {
	var found strings.Builder
	err := r.readOutput(ctx, []string{string(tip)}, func(out io.Reader) error {
		for lines := bufio.NewScanner(out); most > 0 && lines.Scan(); {
			if strings.HasPrefix(lines.Text(), prefix) {
				found.WriteString(lines.Text() + "\n")
				most--
			}
		}
		return nil
	}, slices.Concat(logCommand, []string{"--format=%B", "--max-count=" + strconv.Itoa(most), "--stdin", "--"})...)
	return found.String(), err
}
