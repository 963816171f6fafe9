package git

import (
	"context"
	"io"
	"slices"
	"strings"

	"parecer/internal/sys/proc"
)

// maxAhead is the size of the largest object that ReadAhead keeps.
const maxAhead = 64 << 10

// ReadAhead asks at once for the wanted files of some folders, so that reading them does not wait for git on each.
// It only saves time: whatever goes wrong here, the reading meets again and reports.
func (t Tree) ReadAhead(dirs []string, wanted func(name string) bool) {
	var folders, blobs []ID
	for _, dir := range dirs {
		// The top of a Tree may be a commit, whose bytes are no listing.
		if folder, _ := t.Find(dir); folder.IsDir() && dir != "." {
			folders = append(folders, folder.ID)
		}
	}
	t.repo.keepObjects(t.ctx, folders)
	for _, folder := range folders {
		entries, _ := t.repo.entries(t.ctx, folder)
		for _, entry := range entries {
			if entry.hasBlob() && wanted(entry.Name) {
				blobs = append(blobs, entry.ID)
			}
		}
	}
	t.repo.keepObjects(t.ctx, blobs)
}

func (r *Repo) keepObjects(ctx context.Context, objects []ID) {
	var requests strings.Builder
	asked := map[ID]bool{}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range objects {
		if _, known := r.ahead[id]; !known && !asked[id] && r.trees[id] == nil {
			asked[id] = true
			requests.WriteString("contents " + string(id) + "\n")
		}
	}
	if len(asked) < 2 || r.startReader(ctx) != nil {
		return
	}
	if r.ahead == nil {
		r.ahead = map[ID][]byte{}
	}
	// git answers while it is still being asked, so the two must not wait for each other.
	reader := r.reader
	sent := proc.Ahead(func() (int, error) { return io.WriteString(reader.In, requests.String()) })
	for range asked {
		var data []byte
		id, err := receive(reader, func(body io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(body, maxAhead))
			return err
		})
		if err != nil {
			reader.Close()
			r.reader = nil
			break
		}
		if id != "" && len(data) < maxAhead {
			r.ahead[id] = data
		}
	}
	_, _ = sent()
}

func (r *Repo) readAhead(id ID, limit int64) (data []byte, known bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	data, known = r.ahead[id]
	return slices.Clone(data[:min(int64(len(data)), limit)]), known
}
