package leak

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"parecer/internal/sys/git"
	"parecer/internal/text/msg"
	"parecer/internal/text/secret"
)

// An allowance is a commit with no change, whose message has the reason and this trailer for each
// value. So it has an author and a date, travels with the work, and needs no review of its own.
const allowanceTrailer = "Allowed-Secret"

const idBytes = 6

// id names a value without showing it.
func (l leak) id() string {
	sum := sha256.Sum256([]byte(strings.Join(secret.Pieces(l.Value), "\n")))
	return hex.EncodeToString(sum[:idBytes])
}

func allowCommand(leaks []leak) string {
	command := "parecer allow"
	for _, l := range leaks[:min(len(leaks), maxListed)] {
		command += " " + l.id()
	}
	return command
}

// Allow records that the values with these ids are no secrets, under a commit's subject.
func Allow(ctx context.Context, repo *git.Repo, ids []string, subject, reason string) error {
	reason, _ = secret.Mask(strings.TrimSpace(reason))
	if reason == "" || len(ids) == 0 {
		return msg.Usage(msg.AllowIncomplete())
	}
	message := subject + "\n\n" + reason + "\n"
	for _, id := range ids {
		if raw, err := hex.DecodeString(id); err != nil || len(raw) != idBytes {
			return msg.Usage(msg.AllowBadId())
		}
		message += "\n" + allowanceTrailer + ": " + strings.ToLower(id)
	}
	return repo.CommitNothing(ctx, message)
}
