package findings

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"parecer/internal/record"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// maxListing, in bytes, is the limit of a review's diff.
const maxListing = 32 << 20

// Listing is the lines of one version of a file. The zero Listing is an absent file.
type Listing struct {
	blob  string
	lines []string
}

// ListingOf reads a file of a commit or a tree.
func ListingOf(ctx context.Context, repo *git.Repo, tree git.ID, file string) (Listing, error) {
	version, err := repo.Tree(ctx, tree).Version(file)
	switch {
	case err != nil:
		return Listing{}, err
	case !version.Exists():
		return Listing{}, nil
	case !version.IsFile():
		return Listing{version.ID, []string{version.ID}}, nil // the diff shows a link or a submodule as one line
	}
	data, err := repo.Blob(ctx, git.ID(version.ID), maxListing)
	return Listing{version.ID, strings.Split(strings.TrimSuffix(disk.Text(data), "\n"), "\n")}, err
}

// At describes a line, or the whole file for 0, and reports whether there is such a place.
func (l Listing) At(line int) (seen record.Seen, exists bool) {
	seen.Blob = l.blob
	if line > 0 && line <= len(l.lines) {
		seen.Line = lineDigest(l.lines[line-1])
	}
	return seen, l.blob != "" && line <= len(l.lines)
}

// byDigest gives the numbers of the lines that have each digest.
func (l Listing) byDigest() map[string][]int {
	numbers := map[string][]int{}
	for i, line := range l.lines {
		digest := lineDigest(line)
		numbers[digest] = append(numbers[digest], i+1)
	}
	return numbers
}

// lineDigest is short, since it only tells lines of one file apart.
func lineDigest(line string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(line)))
	return hex.EncodeToString(sum[:4])
}

// Has reports whether the code that a finding was about is still there: its line, or with no line the same file.
func (l Listing) Has(seen record.Seen) bool {
	return l.blob == seen.Blob || seen.Line != "" && len(l.byDigest()[seen.Line]) > 0
}
