package config

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// Over gives b's settings, with under's where b leaves one out.
func (b Backend) Over(under Backend) Backend {
	// A back end has a command or an address, never both, so the two keys are taken from the same table.
	if b.Command == nil && b.BaseURL == "" {
		b.Command, b.BaseURL = under.Command, under.BaseURL
	}
	b.Model = cmp.Or(b.Model, under.Model)
	b.KeyEnv = cmp.Or(b.KeyEnv, under.KeyEnv)
	b.Family = cmp.Or(b.Family, under.Family)
	b.MaxInput = cmp.Or(b.MaxInput, under.MaxInput)
	b.RequestsPerMinute = cmp.Or(b.RequestsPerMinute, under.RequestsPerMinute)
	b.TokensPerMinute = cmp.Or(b.TokensPerMinute, under.TokensPerMinute)
	b.Parallel = cmp.Or(b.Parallel, under.Parallel)
	b.MaxOutput = cmp.Or(b.MaxOutput, under.MaxOutput)
	b.Lookups = cmp.Or(b.Lookups, under.Lookups)
	return b
}

// BackendNames lists every back end that may be sent code: review.backends, then those pinned to a reviewer.
func (c Config) BackendNames() []string {
	var pinned []string
	for _, reviewer := range c.Reviewers {
		pinned = append(pinned, reviewer.Backends...)
	}
	slices.Sort(pinned)
	var names []string
	for _, name := range slices.Concat(c.Review.Backends, pinned) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// BackendFile is a settings file whose back ends are read or edited. Edits keep its layout and comments.
type BackendFile struct {
	Path string // for messages
	Text string
}

// Backends is what one file says about back ends.
type Backends struct {
	Order  []string // review.backends
	Orders bool     // whether the file sets that key
	Tables map[string]Backend
}

// Read gives the back ends that this file itself sets.
func (f BackendFile) Read() (Backends, error) {
	text, err := disk.UserText(f.Path, []byte(f.Text))
	if err != nil {
		return Backends{}, err
	}
	file, err := parse(f.Path, text)
	if err != nil {
		return Backends{}, err
	}
	var cfg Config
	if err := decode(file, &cfg); err != nil {
		return Backends{}, err
	}
	return Backends{cfg.Review.Backends, cfg.Review.Backends != nil, cfg.Backends}, cfg.checkBackends(file)
}

// SetOrder sets review.backends.
func (f *BackendFile) SetOrder(names []string) error {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return f.set("review.backends", "["+strings.Join(quoted, ", ")+"]")
}

// SetTable writes the address, model, key_env and parallel of a back end, where they are given. Its other keys stay.
func (f *BackendFile) SetTable(name string, b Backend) error {
	had, err := f.Read()
	if err != nil {
		return err
	}
	// Set ignores letter case, so it would change the table of another back end whose name differs only in that.
	for other := range had.Tables {
		if other != name && strings.EqualFold(other, name) {
			return msg.Usage(msg.BackendsCannotEdit(f.Path))
		}
	}
	for _, key := range []struct {
		name, value string
		given       bool
	}{
		{"base_url", strconv.Quote(b.BaseURL), b.BaseURL != ""},
		{"model", strconv.Quote(b.Model), b.Model != ""},
		{"key_env", strconv.Quote(b.KeyEnv), b.KeyEnv != ""},
		{"parallel", strconv.Itoa(b.Parallel), b.Parallel != 0},
	} {
		if !key.given {
			continue
		}
		if err := f.set("backends."+name+"."+key.name, key.value); err != nil {
			return err
		}
	}
	return nil
}

func (f *BackendFile) set(key, value string) error {
	edited, err := Set(f.Text, key, value)
	if err != nil {
		return msg.Usage(msg.BackendsCannotEdit(f.Path))
	}
	if f.Text == "" {
		edited = strings.TrimLeft(edited, "\n")
	}
	f.Text = edited
	return nil
}

// RemoveTable takes [backends.NAME] out. Comments after its last key stay, since they may be about the next table.
func (f *BackendFile) RemoveTable(name string) error {
	body := strings.TrimPrefix(f.Text, "\ufeff")
	start, end, _ := scan(body).span(bareKey("backends." + name))
	before, after := body[:start], strings.TrimLeft(body[end:], "\r\n")
	if start < end && after == "" {
		// The blank line that set the table apart goes with it.
		before = before[:lineEnd(before, len(strings.TrimRight(before, "\r\n")))]
	}
	edited := BackendFile{f.Path, f.Text[:len(f.Text)-len(body)] + before + after}
	// A back end that is written inline, or with dotted keys, has no such table and is still there.
	left, err := edited.Read()
	if _, stays := left.Tables[name]; stays || err != nil {
		return msg.Usage(msg.BackendsCannotEdit(f.Path))
	}
	if start < end {
		*f = edited
	}
	return nil
}
