package ui

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/config"
	"parecer/internal/text/msg"
)

// texts reads a language's catalogue: each id with the placeholders of all its forms.
func texts(t *testing.T, language config.Language) map[string][]string {
	t.Helper()
	placeholder := regexp.MustCompile(`\{\{\.(\w+)\}\}`)
	all := map[string][]string{}
	files, _ := fs.Glob(messages, "messages/"+string(language)+"/*.toml")
	for _, file := range files {
		var entries map[string]toml.Primitive
		meta, err := toml.DecodeFS(messages, file, &entries)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for key, entry := range entries {
			var forms struct{ One, Other string }
			if meta.PrimitiveDecode(entry, &forms.Other) != nil && (meta.PrimitiveDecode(entry, &forms) != nil || forms.One == "" || forms.Other == "") {
				t.Errorf("%s: %s is neither a text nor one and other", file, key)
			}
			names := []string{"Count"}
			for _, match := range placeholder.FindAllStringSubmatch(forms.One+forms.Other, -1) {
				names = append(names, match[1])
			}
			all[strings.TrimSuffix(path.Base(file), ".toml")+"."+key] = slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	return all
}

func TestBothLanguagesAreComplete(t *testing.T) {
	english, portuguese := texts(t, config.English), texts(t, config.Portuguese)
	both := maps.Clone(english)
	maps.Copy(both, portuguese)
	for id := range both {
		if !slices.Equal(english[id], portuguese[id]) {
			t.Errorf("%s: English has %q, Portuguese %q", id, english[id], portuguese[id])
		}
	}
	for _, language := range []config.Language{config.English, config.Portuguese} {
		catalogue := NewCatalogue(language)
		for id, names := range both {
			m := msg.Message{ID: id}
			for _, name := range names {
				m.Args = append(m.Args, msg.Arg{Name: name, Value: "x"})
			}
			if text, ok := catalogue.Lookup(m); !ok || strings.Contains(text, "<no value>") {
				t.Errorf("%s in %s renders as %q", id, language, text)
			}
		}
	}
}

// The compiler finds a message that the catalogue lacks; this finds a text that nothing says.
func TestEveryTextIsUsed(t *testing.T) {
	repo, used := os.DirFS("../.."), map[string]bool{}
	declared, use := map[string]string{}, regexp.MustCompile(`\bmsg\.(\w+)`)
	declaration := regexp.MustCompile(`(?m)^const (\w+)ID ID = "(.+)"`)
	err := doublestar.GlobWalk(repo, "{cmd,hooks,internal,scaffold}/**/*.go", func(file string, _ fs.DirEntry) error {
		if strings.HasSuffix(file, "_test.go") {
			return nil
		}
		source, err := fs.ReadFile(repo, file)
		for _, match := range declaration.FindAllStringSubmatch(string(source), -1) {
			declared[match[1]] = match[2]
		}
		for _, match := range use.FindAllStringSubmatch(string(source), -1) {
			used[match[1]] = true
		}
		return err
	})
	if err != nil || len(declared) == 0 {
		t.Fatalf("found %d messages: %v", len(declared), err)
	}
	for name, id := range declared {
		if !used[name] {
			t.Errorf("nothing says %s", id)
		}
	}
}
