package branch

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/diff"
	"parecer/internal/disk"
	"parecer/internal/git"
	"parecer/internal/msg"
	"parecer/internal/secret"
)

const (
	// maxScanned is how much of each file is searched for secrets.
	maxScanned = 16 << 20
	// SniffSize is how much of a file's start tells text from binary, as in git.
	SniffSize = 8000
	// maxListed keeps a refusal to one screen.
	maxListed = 20
)

// IsBinary reports whether a file that starts like this is no text. UTF-16 is text, since PowerShell writes files so.
func IsBinary(start []byte) bool {
	return strings.Contains(disk.Decode(start[:min(len(start), SniffSize)]), "\x00")
}

// CheckSecrets refuses changes that add a line with a secret. It names the place, never the secret.
func (p *Project) CheckSecrets(ctx context.Context, changes []diff.Change) error {
	var places []msg.Message
	for _, change := range changes {
		text, err := p.text(ctx, change.New)
		if err != nil {
			return err
		}
		hits := secret.Find(change.Path, text)
		if len(hits) == 0 {
			continue
		}
		old, err := p.oldLines(ctx, change, changes)
		if err != nil {
			return err
		}
		lines := strings.Split(text, "\n")
		for _, hit := range hits {
			if !old[lines[hit.Line-1]] {
				places = append(places, SecretAt(change.Path, hit))
			}
		}
	}
	return SecretRefusal(places)
}

// SecretAt names a secret's place.
func SecretAt(file string, hit secret.Hit) msg.Message {
	return msg.GateSecretAt(file+":"+strconv.Itoa(hit.Line), hit.Rule)
}

// SecretRefusal is the error for secrets at these places; nil for none.
func SecretRefusal(places []msg.Message) error {
	if len(places) == 0 {
		return nil
	}
	return msg.Blocked(msg.GateSecret(len(places))).With(places[:min(len(places), maxListed)]...)
}

// oldLines are the lines that a file had before, there or under a name that the changes remove.
func (p *Project) oldLines(ctx context.Context, change diff.Change, all []diff.Change) (map[string]bool, error) {
	sources := []diff.Change{change}
	if !change.Old.Exists() {
		sources = slices.DeleteFunc(slices.Clone(all), func(c diff.Change) bool { return c.New.Exists() })
	}
	lines := map[string]bool{}
	for _, source := range sources {
		text, err := p.text(ctx, source.Old)
		if err != nil {
			return nil, err
		}
		for line := range strings.SplitSeq(text, "\n") {
			lines[line] = true
		}
	}
	return lines, nil
}

// text is empty for anything but a text file.
func (p *Project) text(ctx context.Context, version diff.Version) (string, error) {
	if !version.IsFile() {
		return "", nil
	}
	data, err := p.Repo.Blob(ctx, git.ID(version.ID), maxScanned)
	if IsBinary(data) {
		return "", err
	}
	return disk.Text(data), err
}
