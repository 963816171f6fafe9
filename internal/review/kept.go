package review

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/disk"
	"parecer/internal/record"
	"parecer/internal/store"
)

// Replies wait in the git directory until their round is stored, so that a
// failure or a killed run does not make anyone pay for them twice.

func (j *job) keptDir() string {
	return filepath.Join(j.State.Repo.StateDir(), "replies", string(j.Kind.Series()))
}

// replyKey leaves the back end and the test output out: a reply to this question stands, whoever gave it.
func (j *job) replyKey(r role, chunk string) string {
	question := []string{j.round.Fingerprint, j.round.Spec, j.round.Inputs, r.name, r.text, chunk}
	return store.Digest([]byte(strings.Join(question, "\x00")))
}

// keptReply is a reply as it waits. Its text is bytes, which JSON carries unchanged.
type keptReply struct {
	Reply record.Reply
	Text  []byte
}

func (j *job) keptReply(key string) (record.Reply, bool) {
	var kept keptReply
	data, err := os.ReadFile(filepath.Join(j.keptDir(), key))
	if err != nil || json.Unmarshal(data, &kept) != nil {
		return record.Reply{}, false
	}
	kept.Reply.Text = string(kept.Text)
	return kept.Reply, true
}

// keepReply only saves a later call, so the round goes on if it fails.
func (j *job) keepReply(key string, reply record.Reply) { _ = j.saveReply(key, reply) }

func (j *job) saveReply(key string, reply record.Reply) error {
	kept := keptReply{reply, []byte(reply.Text)}
	kept.Reply.Text = ""
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return writeState(j.keptDir(), key, data)
}

func writeState(dir, name string, data []byte) error {
	root, err := disk.Create(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Write(name, data, 0o666)
}
