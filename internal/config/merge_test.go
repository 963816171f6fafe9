package config

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMergeGoesByKey(t *testing.T) {
	const api, web = "[[paths]]\nmatch = \"api/**\"\ntest = \"a\"\n", "[[paths]]\nmatch = \"web/**\"\ntest = \"w\"\n"
	for name, c := range map[string]struct{ base, ours, theirs, want string }{
		"neighbouring lines": {
			"[gate]\nwaivers = true\ntrunk = \"main\"\n", "[gate]\nwaivers = true # why\ntrunk = \"dev\"\n", "[gate]\nwaivers = false\ntrunk = 'main'\n",
			"[gate]\nwaivers = false # why\ntrunk = \"dev\"\n"},
		"a new key, with its comment, and a new table": {
			"", "[gate]\n[ci]\nsource = \"s\"", "author = \"x\"\n[gate]\n# No way round.\nwaivers = false\n[backends.Mine]\nmodel = \"m\"\n",
			"author = \"x\"\n[gate]\n# No way round.\nwaivers = false\n[ci]\nsource = \"s\"\n\n[backends.Mine]\nmodel = \"m\"\n"},
		"a dropped key goes only if unedited": {
			"[gate]\nwaivers = true\ntrunk = \"main\"\n", "[gate]\nwaivers = true\ntrunk = \"dev\"\n", "", "[gate]\ntrunk = \"dev\"\n"},
		"a deleted key stays deleted": {"author = \"x\"\n", "", "author = \"x\"\n", ""},
		"comments inside a value": {
			"tools = [\"a\"]\n", "tools = [\n  \"a\", # ours\n]\n", "tools = [\"b\"]\n", "# ours\ntools = [\"b\"]\n"},
		"lists of tables": {api, api + web, strings.Replace(api, `"a"`, `"b"`, 1), web + "\n" + strings.Replace(api, `"a"`, `"b"`, 1)},
		"a conflict": {
			"author = \"x\"\nformat = 1\n", "author = \"y\"\nformat = 1\n", "author = \"z\"\n",
			"<<<<<<< project\nauthor = \"y\"\n=======\nauthor = \"z\"\n>>>>>>> template\n"},
	} {
		got, clean := Merge(c.base, c.ours, c.theirs)
		if diff := cmp.Diff(c.want, got); diff != "" || clean == strings.Contains(c.want, "<<<") {
			t.Errorf("%s: clean is %v\n%s", name, clean, diff)
		}
	}
}

func TestMergeKeepsEachSidesSettings(t *testing.T) {
	keys := []string{"author", "project.test", "gate.trunk", "gate.remote", "ci.source", "backends.a.model", "backends.a.family"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		change := func(text, value string) (string, map[string]string) {
			changed := map[string]string{}
			for range 2 {
				key := keys[random.IntN(len(keys))]
				changed[key] = fmt.Sprintf("%q", value+key)
				text = set(text, key, changed[key])
			}
			return text, changed
		}
		base, _ := change("", "base")
		ours, mine := change(base+"# mine\n", "ours")
		theirs, wanted := change(base, "theirs")
		merged, clean := Merge(base, ours, theirs)
		clash := false
		for key, value := range mine {
			clash = clash || wanted[key] != ""
			wanted[key+" kept"] = value
		}
		wanted["comment"] = "# mine"
		for key, value := range wanted {
			if !strings.Contains(merged, value) {
				t.Fatalf("seed %d: %s is lost in\n%s", seed, key, merged)
			}
		}
		if _, err := Parse(merged); clean == clash || clean && err != nil {
			t.Fatalf("seed %d: clean is %v, %v\n%s", seed, clean, err, merged)
		}
	}
}
