package review

import (
	"encoding/json"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/record/store"
	"parecer/internal/record/verdict"
	"parecer/internal/review/panel"
	"parecer/internal/review/prompt"
	"parecer/internal/sys/disk"
)

// keptFor is how long replies wait for content that nobody came back to.
const keptFor = 90 * 24 * time.Hour

// keptReplies is where the replies about some content wait until their round is stored,
// so that a failure, a killed run or a switch of branch makes nobody pay twice.
type keptReplies struct {
	dir   string // in the git directory; "" keeps them in memory alone
	about string // what the questions depend on besides the reviewer and the diff
	// noteFindings is called before a reply with findings is written, so that they outlast a change of the content.
	noteFindings func() error

	mu    sync.Mutex
	byKey map[string]keptReply
}

// keptReply is a reply as it waits. Its texts are bytes, which JSON carries unchanged.
type keptReply struct {
	Reply          record.Reply
	Text, Original []byte
	Answers        []record.Answer `json:",omitempty"` // of the challenger
}

func (k keptReply) reply() record.Reply {
	reply := k.Reply
	reply.Text = string(k.Text)
	if reply.Original != nil {
		reply.Original = &record.Original{RewrittenBy: reply.Original.RewrittenBy, Text: string(k.Original)}
	}
	return reply
}

// repliesRoot holds a folder for each content, with a folder in it for each kind of round. Linked work trees share it.
func repliesRoot(state branch.State) string {
	return filepath.Join(state.Repo.CommonDir, "parecer", "replies")
}

func contentName(fingerprint string) string { return fingerprint[:16] }

func repliesOfContent(state branch.State) string {
	return filepath.Join(repliesRoot(state), contentName(state.Content.Fingerprint))
}

func (b Brief) repliesName() string {
	// A passing audit covers the content too, so it must see what was said in a round on the change.
	if b.kind() == record.Final {
		return string(record.Change)
	}
	return string(b.kind().Series())
}

func (b Brief) repliesDir() string {
	return filepath.Join(repliesOfContent(b.state), b.repliesName()+record.Short(b.Round.Inputs))
}

// keptReplies reads what earlier runs were told about this content. A review that leaves no trace keeps its replies in memory.
func (b Brief) keptReplies() *keptReplies {
	if !b.stores() {
		return readKept("")
	}
	k := readKept(b.repliesDir())
	k.about = b.Round.Spec
	if b.kind() == record.Final {
		k.about += string(record.Final)
	}
	// Reviewers answer side by side, and two of them must not write this one file at the same time.
	k.noteFindings = sync.OnceValue(func() error { return writeState(b.unrecordedDir(), contentName(b.state.Content.Fingerprint), nil) })
	return k
}

func readKept(dir string) *keptReplies {
	k := &keptReplies{dir: dir, byKey: map[string]keptReply{}}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		key, isReply := strings.CutSuffix(entry.Name(), ".json")
		if !isReply {
			continue
		}
		var kept keptReply
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err == nil && json.Unmarshal(data, &kept) == nil {
			k.byKey[key] = kept
		}
	}
	return k
}

func (k *keptReplies) isEmpty() bool { return len(k.byKey) == 0 }

// asRound gives all that is kept as one round, with its findings read.
func (k *keptReplies) asRound() record.Round {
	var round record.Round
	for _, reply := range k.all() {
		round.Replies = append(round.Replies, reply)
	}
	for key, kept := range k.byKey {
		if isChallenge(key) {
			round.Challenges = append(round.Challenges, record.Challenge{Reply: kept.reply(), Answers: kept.Answers})
		}
	}
	verdict.Read(&round)
	return round
}

const challengePrefix = "challenge-"

func isChallenge(key string) bool { return strings.HasPrefix(key, challengePrefix) }

func (k *keptReplies) challengeKey(backend string) string {
	return challengePrefix + store.Digest([]byte(k.about + "\x00" + backend))[:16]
}

// challengeBy gives a back end's one challenge of the findings on this content.
func (k *keptReplies) challengeBy(backend string) (record.Challenge, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	kept, found := k.byKey[k.challengeKey(backend)]
	return record.Challenge{Reply: kept.reply(), Answers: kept.Answers}, found
}

func (k *keptReplies) keepChallenge(c record.Challenge) error {
	return k.put(k.challengeKey(c.Backend), c.Reply, c.Answers)
}

// question is what a reviewer is asked about one part. Its key leaves the back
// end and the test output out: a reply to this question stands, whoever gave it.
func (k *keptReplies) question(r panel.Reviewer, l *prompt.Layout, part int) question {
	key := store.Digest([]byte(strings.Join([]string{k.about, r.Name, r.Text, l.Parts[part].Text}, "\x00")))[:16]
	text := l.Prompt(r, part)
	return question{Role: r.Name, TextDigest: panel.Digest(r.Text), Key: key, Prompt: text, shorter: l.WithoutRelated(text, part)}
}

func (k *keptReplies) get(key string) (record.Reply, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	kept, found := k.byKey[key]
	return kept.reply(), found
}

// all lists the reviewers' replies that are kept now, in the order of their keys.
func (k *keptReplies) all() iter.Seq2[string, record.Reply] {
	k.mu.Lock()
	now := maps.Clone(k.byKey)
	k.mu.Unlock()
	return func(yield func(string, record.Reply) bool) {
		for _, key := range slices.Sorted(maps.Keys(now)) {
			if !isChallenge(key) && !yield(key, now[key].reply()) {
				return
			}
		}
	}
}

func (k *keptReplies) keep(key string, reply record.Reply) error {
	if k.noteFindings != nil && len(verdict.ReadReply(reply).Findings) > 0 {
		if err := k.noteFindings(); err != nil {
			return err
		}
	}
	return k.put(key, reply, nil)
}

func (k *keptReplies) put(key string, reply record.Reply, answers []record.Answer) error {
	kept := keptReply{Reply: reply, Text: []byte(reply.Text), Answers: answers}
	kept.Reply.Text = ""
	if reply.Original != nil {
		kept.Original, kept.Reply.Original = []byte(reply.Original.Text), &record.Original{RewrittenBy: reply.Original.RewrittenBy}
	}
	k.mu.Lock()
	k.byKey[key] = kept
	k.mu.Unlock()
	if k.dir == "" {
		return nil
	}
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	disk.Discard(k.textFile(key))
	return writeState(k.dir, key+".json", data)
}

// keepUnread keeps a reply that waits to be restated, and also writes it as plain text for a person to read.
func (k *keptReplies) keepUnread(key string, reply record.Reply) error {
	if err := k.keep(key, reply); err != nil || k.dir == "" {
		return err
	}
	return writeState(k.dir, filepath.Base(k.textFile(key)), []byte(reply.Text))
}

func (k *keptReplies) textFile(key string) string { return filepath.Join(k.dir, key+".md") }

// A leftover is a reply that answers no question but has findings: it was cut off, say, or could not review the rest.
const leftoverPrefix = "left-"

func isLeftover(key string) bool { return strings.HasPrefix(key, leftoverPrefix) }

// keepLeftover keeps a reply that is no verdict, if it has a finding.
func (k *keptReplies) keepLeftover(reply record.Reply) error {
	if len(verdict.ReadReply(reply).Findings) == 0 {
		return nil
	}
	reply.Leftover = true
	return k.keep(leftoverPrefix+store.Digest([]byte(reply.Role + "\x00" + reply.Text))[:16], reply)
}

func (k *keptReplies) forget(key string) {
	k.mu.Lock()
	delete(k.byKey, key)
	k.mu.Unlock()
	if k.dir != "" {
		disk.Discard(filepath.Join(k.dir, key+".json"))
		disk.Discard(k.textFile(key))
	}
}

func writeState(dir, name string, data []byte) error { return disk.WriteIn(dir, name, data, 0o666) }

// withLeftovers adds, as further parts, the kept replies with a finding that the round would otherwise lose.
// Besides the leftovers, those are the replies of a back end that split the change in another way and then failed.
func (k *keptReplies) withLeftovers(replies []record.Reply) []record.Reply {
	for _, left := range k.all() {
		var known []record.Row
		left.Part = 2
		for _, r := range replies {
			if r.Role == left.Role {
				known, left.Part = append(known, verdict.ReadReply(r).Findings...), max(left.Part, r.Part+1)
			}
		}
		if len(verdict.NotAmong(known, verdict.ReadReply(left).Findings)) > 0 {
			replies = append(replies, left)
		}
	}
	return replies
}

// reopen forgets which questions are answered, after the replies made a round that the settings do not admit. Other back
// ends can then be asked, and the findings so far stay as leftovers.
func (k *keptReplies) reopen() error {
	for key, reply := range k.all() {
		if isLeftover(key) {
			continue
		}
		if err := k.keepLeftover(reply); err != nil {
			return err
		}
		k.forget(key)
	}
	return nil
}

// clearReplies removes what a stored round has used up, and what has waited too long.
// A waiver removes the replies of every kind of round, since a person has decided on this content.
func (b Brief) clearReplies() {
	ofContent := repliesOfContent(b.state)
	if b.Round.Waiver != nil {
		disk.Discard(ofContent)
	}
	disk.Discard(b.repliesDir())
	_ = os.Remove(ofContent) // only if it is empty
	others, _ := os.ReadDir(repliesRoot(b.state))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			disk.Discard(filepath.Join(repliesRoot(b.state), other.Name()))
		}
	}
}

// hasUnreadReply reports whether any kind of round on the content waits for a reply to be restated.
func hasUnreadReply(state branch.State) bool {
	texts, _ := fs.Glob(os.DirFS(repliesOfContent(state)), "*/*.md")
	return len(texts) > 0
}
