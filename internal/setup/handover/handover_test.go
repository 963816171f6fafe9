package handover_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"parecer/internal/config"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/git"
)

// term is a template and one project that follows it, through random edits of both.
type term struct {
	t        *testing.T
	random   *rand.Rand
	template map[string]string
	history  [][]byte
	project  map[string][]byte
	record   reconcile.Entries
	serial   int
}

func (w *term) line(author string) string {
	w.serial++
	return fmt.Sprintf("%s %d", author, w.serial)
}

// edit inserts, replaces or deletes one line.
func (w *term) edit(text, author string) string {
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
	at := w.random.IntN(len(lines))
	switch w.random.IntN(3) {
	case 0:
		lines = slices.Insert(lines, at, w.line(author))
	case 1:
		lines[at] = w.line(author)
	default:
		lines = append(slices.Delete(lines, at, at+1), w.line(author))
	}
	eol := "\n"
	if author == "student" && w.random.IntN(3) == 0 {
		eol = "\r\n"
	}
	return strings.Join(lines, eol) + eol
}

func (w *term) instructor(name string) {
	text, has := w.template[name]
	switch {
	case !has:
		for range 12 {
			text += w.line("instructor") + "\n"
		}
		w.template[name] = text
	case w.random.IntN(8) == 0:
		delete(w.template, name)
	default:
		w.template[name] = w.edit(text, "instructor")
	}
}

func (w *term) student(name string) {
	delete(w.project, name+handover.ConflictSuffix) // keeping their own version
	if w.random.IntN(8) == 0 {
		delete(w.project, name)
		return
	}
	w.project[name] = []byte(w.edit(string(w.project[name]), "student"))
}

func (w *term) upgrade(mode handover.Mode) []handover.Step {
	r := handover.Request{Mode: mode, Last: w.record, Present: maps.Clone(w.project), Drop: true}
	for _, name := range slices.Sorted(maps.Keys(w.template)) {
		r.Wanted = append(r.Wanted, handover.File{Path: name, Content: []byte(w.template[name])})
		w.history = append(w.history, []byte(w.template[name]))
	}
	r.Versions = append(r.Versions, func(string) ([][]byte, error) { return w.history, nil })
	r.Lines = func(base, ours, theirs string) (string, bool, error) {
		return git.MergeText(w.t.Context(), base, ours, theirs)
	}
	steps, record, err := handover.Plan(r)
	if err != nil {
		w.t.Fatal(err)
	}
	w.record = record
	for _, step := range steps {
		switch step.Outcome {
		case handover.Written, handover.Merged:
			w.project[step.Path] = step.Content
		case handover.Removed:
			delete(w.project, step.Path)
		case handover.Conflict:
			w.project[step.Path+handover.ConflictSuffix] = step.Marked
		}
	}
	return steps
}

func linesOf(content []byte) []string {
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == '\r' || r == '\n' })
}

func TestNoLineOfTheUsersIsEverLost(t *testing.T) {
	seeds := 12
	if os.Getenv("PARECER_THOROUGH") != "" {
		seeds = 500
	}
	seen := map[handover.Outcome]bool{}
	for seed := range seeds {
		w := &term{t: t, random: rand.New(rand.NewPCG(uint64(seed), 1)), template: map[string]string{}, project: map[string][]byte{}}
		names := []string{"a.md", "b.md", "c.md"}
		for _, name := range names {
			w.instructor(name)
		}
		w.upgrade(handover.Add)
		for range 10 {
			w.student(names[w.random.IntN(3)])
			w.instructor(names[w.random.IntN(3)])
			for _, step := range w.checkUpgrade(seed, []handover.Mode{handover.Renew, handover.Merge, handover.Merge}[w.random.IntN(3)]) {
				seen[step.Outcome] = true
			}
		}
	}
	for outcome := handover.Current; outcome <= handover.Unresolved; outcome++ {
		if !seen[outcome] {
			t.Errorf("no history reached fate %d", outcome)
		}
	}
}

func (w *term) checkUpgrade(seed int, mode handover.Mode) []handover.Step {
	before, known := maps.Clone(w.project), maps.Clone(w.record)
	steps := w.upgrade(mode)
	for name, content := range before {
		for _, line := range linesOf(content) {
			if strings.HasPrefix(line, "student") && !slices.Contains(linesOf(w.project[name]), line) {
				w.t.Fatalf("seed %d: %s lost %q", seed, name, line)
			}
		}
	}
	for _, step := range steps {
		_, had := before[step.Path]
		_, has := w.project[step.Path]
		entry, wasHanded := known[step.Path]
		if wasHanded && !had && has {
			w.t.Fatalf("seed %d: the deleted %s came back", seed, step.Path)
		}
		if step.Outcome == handover.Conflict && string(before[step.Path]) != string(w.project[step.Path]) {
			w.t.Fatalf("seed %d: a conflict changed %s", seed, step.Path)
		}
		if step.Outcome != handover.Merged {
			continue
		}
		base := linesOf(w.history[slices.IndexFunc(w.history, entry.Has)])
		for _, line := range linesOf([]byte(w.template[step.Path])) {
			if !slices.Contains(base, line) && !slices.Contains(linesOf(w.project[step.Path]), line) {
				w.t.Fatalf("seed %d: the merge of %s lacks the new %q", seed, step.Path, line)
			}
		}
	}
	after, record := fmt.Sprint(w.project), fmt.Sprint(w.record)
	w.upgrade(mode)
	if fmt.Sprint(w.project) != after || fmt.Sprint(w.record) != record {
		w.t.Fatalf("seed %d: a second upgrade changed something", seed)
	}
	return steps
}

func TestWhatCannotBeMergedIsLeftWhole(t *testing.T) {
	const endpoint, command = "[backends.x]\nbase_url = \"https://x.example\"\n", "[backends.x]\ncommand = [\"x\"]\n"
	for name, c := range map[string]struct{ path, base, ours, theirs string }{
		"binary":           {"logo.png", "\x00a", "\x00b", "\x00c"},
		"Windows-1252":     {"a.md", "a\n\n\nb\n", "caf\xe9\n\n\nb\n", "a\n\n\nc\n"},
		"invalid together": {config.Path, "[backends.x]\n", endpoint, command},
	} {
		r := handover.Request{
			Mode: handover.Merge, Wanted: []handover.File{{Path: c.path, Content: []byte(c.theirs)}},
			Last:    reconcile.Entries{c.path: {Sums: []string{reconcile.Sum([]byte(c.base))}}},
			Present: map[string][]byte{c.path: []byte(c.ours)},
		}
		r.Versions = append(r.Versions, func(string) ([][]byte, error) { return [][]byte{[]byte(c.base)}, nil })
		r.Lines = func(base, ours, theirs string) (string, bool, error) {
			return git.MergeText(t.Context(), base, ours, theirs)
		}
		steps, _, err := handover.Plan(r)
		if err != nil || steps[0].Outcome != handover.Conflict || !strings.Contains(string(steps[0].Marked), strings.TrimPrefix(c.theirs, "[backends.x]\n")) {
			t.Errorf("%s: %+v, %v", name, steps, err)
		}
	}
}
