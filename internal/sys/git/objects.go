package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode string
	ID   ID
}

// IsDir reports whether the entry is a tree.
func (e Entry) IsDir() bool { return e.Mode == "40000" }

// EmptyTree is the tree with no files, which every repository knows.
func (r *Repo) EmptyTree() ID {
	if r.sha256 {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}

// request asks the one running cat-file about a name, and hands the object's
// bytes to read unless that is nil. The ID is empty when there is no such object.
func (r *Repo) request(ctx context.Context, name string, read func(io.Reader) error) (id ID, err error) {
	err = r.reader.ask(ctx, r.readerCommand(), func(git *proc.Session) (err error) {
		id, err = exchange(git, name, read)
		return err
	})
	return id, err
}

func (r *Repo) readerCommand() proc.Cmd { return r.command([]string{"cat-file", "--batch-command"}) }

func exchange(s *proc.Session, name string, read func(io.Reader) error) (ID, error) {
	verb := "contents "
	if read == nil {
		verb = "info "
	}
	if _, err := io.WriteString(s.In, verb+strings.ReplaceAll(name, "\n", " ")+"\n"); err != nil {
		return "", err
	}
	return receive(s, read)
}

// receive reads cat-file's answer to one request.
func receive(s *proc.Session, read func(io.Reader) error) (ID, error) {
	header, err := s.Out.ReadString('\n')
	if err != nil {
		return "", err
	}
	fields := strings.Fields(header)
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if found := err == nil; !found { // "missing" or "ambiguous"
		return "", nil
	}
	if read == nil {
		return ID(fields[0]), nil
	}
	body := io.LimitReader(s.Out, size)
	readErr := read(body)
	_, restErr := io.Copy(io.Discard, body)
	_, endErr := s.Out.Discard(1)
	return ID(fields[0]), errors.Join(readErr, restErr, endErr)
}

// Commit resolves a revision to a commit, through any tag; "" when there is none.
func (r *Repo) Commit(ctx context.Context, revision string) (ID, error) {
	return r.request(ctx, revision+"^{commit}", nil)
}

// TreeOf resolves a commit, or a tree, to its tree.
func (r *Repo) TreeOf(ctx context.Context, id ID) (ID, error) {
	return r.request(ctx, string(id)+"^{tree}", nil)
}

// readNamed is request for an object that has to exist.
func (r *Repo) readNamed(ctx context.Context, name string, read func(io.Reader) error) error {
	found, err := r.request(ctx, name, read)
	if err == nil && found == "" {
		return msg.Other(msg.GitNoObject(name))
	}
	return err
}

// Blob reads at most limit bytes of an object.
func (r *Repo) Blob(ctx context.Context, id ID, limit int64) (data []byte, err error) {
	err = r.readNamed(ctx, string(id), func(body io.Reader) (err error) {
		data, err = io.ReadAll(io.LimitReader(body, limit))
		return err
	})
	return data, err
}

// Size is an object's length in bytes.
func (r *Repo) Size(ctx context.Context, id ID) (size int64, err error) {
	err = r.readNamed(ctx, string(id), func(body io.Reader) (err error) {
		size, err = io.Copy(io.Discard, body)
		return err
	})
	return size, err
}

// entries lists the top level of a tree or a commit.
func (r *Repo) entries(ctx context.Context, id ID) ([]Entry, error) {
	r.mu.Lock()
	list, known := r.trees[id]
	r.mu.Unlock()
	if known {
		return list, nil
	}
	data, err := r.Blob(ctx, id+"^{tree}", math.MaxInt64)
	if err != nil {
		return nil, err
	}
	list, err = parseTree(string(data), len(r.EmptyTree())/2)
	if err != nil {
		return nil, msg.Other(msg.GitFailed("cat-file")).Because(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.trees == nil {
		r.trees = map[ID][]Entry{}
	}
	r.trees[id] = list
	return list, nil
}

// parseTree reads a tree object. Each entry is a mode, a space, a name, a zero byte and the bytes of an ID.
func parseTree(data string, idSize int) ([]Entry, error) {
	// specs/ can hold thousands of stories, so the list is sized at once, for names of a usual length.
	list := make([]Entry, 0, len(data)/(idSize+len("40000 123-name")))
	for len(data) > 0 {
		head, rest, _ := strings.Cut(data, "\x00")
		if len(rest) < idSize {
			return nil, io.ErrUnexpectedEOF
		}
		mode, name, _ := strings.Cut(head, " ")
		list = append(list, Entry{Name: name, Mode: mode, ID: ID(hex.EncodeToString([]byte(rest[:idSize])))})
		data = rest[idSize:]
	}
	return list, nil
}

// looseObject is an object as git hashes and stores it.
func looseObject(kind string, body []byte) []byte {
	return append(fmt.Appendf(nil, "%s %d\x00", kind, len(body)), body...)
}

func (r *Repo) idOf(kind string, body []byte) ID {
	hash := sha1.New()
	if r.sha256 {
		hash = sha256.New()
	}
	hash.Write(looseObject(kind, body))
	return ID(hex.EncodeToString(hash.Sum(nil)))
}

// ReadObject hands all the bytes of an object to read, however many. read must not ask the repository for anything.
func (r *Repo) ReadObject(ctx context.Context, id ID, read func(io.Reader) error) error {
	return r.readNamed(ctx, string(id), read)
}

// Object resolves a name to the object that it stands for, which may be a tag; "" when there is none.
func (r *Repo) Object(ctx context.Context, name string) (ID, error) { return r.request(ctx, name, nil) }
