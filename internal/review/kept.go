package review

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"parecer/internal/branch"
	"parecer/internal/disk"
	"parecer/internal/finding"
	"parecer/internal/panel"
	"parecer/internal/record"
	"parecer/internal/store"
	"parecer/internal/verdict"
)

// shelfLife is how long replies wait for content that nobody came back to.
const shelfLife = 90 * 24 * time.Hour

// shelf is where the replies about some content wait until their round is stored,
// so that a failure, a killed run or a switch of branch makes nobody pay twice.
type shelf struct {
	dir  string // in the git directory; "" keeps them in memory alone
	spec string

	mu    sync.Mutex
	items map[string]keptReply // by the question's key
}

// keptReply is a reply as it waits. Its texts are bytes, which JSON carries unchanged.
type keptReply struct {
	Reply          record.Reply
	Text, Original []byte
	Objection      bool
}

func (k keptReply) reply() record.Reply {
	reply := k.Reply
	reply.Text = string(k.Text)
	if reply.Original != nil {
		reply.Original = &record.Original{RewrittenBy: reply.Original.RewrittenBy, Text: string(k.Original)}
	}
	return reply
}

// shelvesOf holds a shelf for each kind of round on the content. Linked work trees share it.
func shelvesOf(state *branch.State) string {
	return filepath.Join(state.Repo.CommonDir, "parecer", "replies", state.Content.Fingerprint[:16])
}

func shelfDir(b Brief) string {
	return filepath.Join(shelvesOf(b.state), string(b.kind().Series())+record.Short(b.Round.Inputs))
}

func memoryShelf() *shelf { return &shelf{items: map[string]keptReply{}} }

func openShelf(b Brief) *shelf {
	s := memoryShelf()
	s.dir, s.spec = shelfDir(b), b.Round.Spec
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		key, isReply := strings.CutSuffix(entry.Name(), ".json")
		if !isReply {
			continue
		}
		var kept keptReply
		data, err := os.ReadFile(filepath.Join(s.dir, entry.Name()))
		if err == nil && json.Unmarshal(data, &kept) == nil {
			s.items[key] = kept
		}
	}
	return s
}

// keyOf leaves the back end and the test output out: a reply to this question stands, whoever gave it.
func (s *shelf) keyOf(r panel.Reviewer, chunk string) string {
	return store.Digest([]byte(strings.Join([]string{s.spec, r.Name, r.Text, chunk}, "\x00")))[:16]
}

// reply gives the verdict on a question, if there is one.
func (s *shelf) reply(key string) (record.Reply, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	kept, found := s.items[key]
	return kept.reply(), found && !kept.Objection
}

func (s *shelf) keep(key string, reply record.Reply) error { return s.put(key, reply, false) }

// keepObjection also writes the reply as plain text, for a person to read.
func (s *shelf) keepObjection(o objection) error {
	return errors.Join(s.put(o.key, o.reply, true), s.write(filepath.Base(s.textFile(o)), []byte(o.reply.Text)))
}

func (s *shelf) textFile(o objection) string { return filepath.Join(s.dir, o.key+".md") }

func (s *shelf) put(key string, reply record.Reply, isObjection bool) error {
	kept := keptReply{Reply: reply, Text: []byte(reply.Text), Objection: isObjection}
	kept.Reply.Text = ""
	if reply.Original != nil {
		kept.Original, kept.Reply.Original = []byte(reply.Original.Text), &record.Original{RewrittenBy: reply.Original.RewrittenBy}
	}
	s.mu.Lock()
	s.items[key] = kept
	s.mu.Unlock()
	data, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return s.write(key+".json", data)
}

func (s *shelf) write(name string, data []byte) error {
	if s.dir == "" {
		return nil
	}
	return writeState(s.dir, name, data)
}

func writeState(dir, name string, data []byte) error {
	root, err := disk.Create(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Write(name, data, 0o666)
}

// objections lists those that still wait for the line format.
func (s *shelf) objections() []objection {
	s.mu.Lock()
	defer s.mu.Unlock()
	var waiting []objection
	for _, key := range slices.Sorted(maps.Keys(s.items)) {
		if s.items[key].Objection {
			waiting = append(waiting, objection{key, s.items[key].reply()})
		}
	}
	return waiting
}

func (s *shelf) objectionOf(role string) (objection, bool) {
	waiting := s.objections()
	i := slices.IndexFunc(waiting, func(o objection) bool { return o.reply.Role == role })
	if i < 0 {
		return objection{}, false
	}
	return waiting[i], true
}

// withLeftovers adds, as further parts, the kept replies that found something to fix
// and that the round would lose: those of a back end that was cut off, or that split the change otherwise and then failed.
func (s *shelf) withLeftovers(replies []record.Reply) []record.Reply {
	for _, key := range slices.Sorted(maps.Keys(s.items)) {
		left := s.items[key].reply()
		used := slices.ContainsFunc(replies, func(r record.Reply) bool { return r.Role == left.Role && r.Text == left.Text })
		if used || !findsFault(left) {
			continue
		}
		left.Part = 2
		for _, r := range replies {
			if r.Role == left.Role {
				left.Part = max(left.Part, r.Part+1)
			}
		}
		replies = append(replies, left)
	}
	return replies
}

// leftoverKey is the key of no question.
func leftoverKey(reply record.Reply) string {
	return "left-" + store.Digest([]byte(reply.Role + "\x00" + reply.Text))[:16]
}

func findsFault(reply record.Reply) bool {
	findings, _ := verdict.ReadReply(reply)
	return slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Bucket == finding.Fix })
}

// reopen lets other back ends be asked, after these replies made no round that counts.
// An approval is dropped, and a reply that found a fault stays as a leftover.
func (s *shelf) reopen() error {
	for key, kept := range maps.Clone(s.items) {
		if findsFault(kept.reply()) {
			if err := s.keep(leftoverKey(kept.reply()), kept.reply()); err != nil {
				return err
			}
		}
		if key != leftoverKey(kept.reply()) {
			disk.Discard(filepath.Join(s.dir, key+".json"))
		}
	}
	return nil
}

// clearShelves removes what a stored round has used up, and what has waited too long.
// A waiver is a person's word on everything that was said about the content.
func clearShelves(b Brief) {
	shelves := shelvesOf(b.state)
	if b.Round.Waiver != nil {
		disk.Discard(shelves)
	}
	disk.Discard(shelfDir(b))
	_ = os.Remove(shelves) // only if it is empty
	others, _ := os.ReadDir(filepath.Dir(shelves))
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > shelfLife {
			disk.Discard(filepath.Join(filepath.Dir(shelves), other.Name()))
		}
	}
}

// hasObjection reports whether any kind of round on the content waits behind an objection.
func hasObjection(state *branch.State) bool {
	shelves, _ := os.ReadDir(shelvesOf(state))
	return slices.ContainsFunc(shelves, func(shelf os.DirEntry) bool {
		files, _ := os.ReadDir(filepath.Join(shelvesOf(state), shelf.Name()))
		return slices.ContainsFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) == ".md" })
	})
}
