package reconcile_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"parecer/internal/setup/reconcile"
	"parecer/internal/text/marked"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
	os.Exit(m.Run())
}

const name = "file"

// project is one file and the record of it.
type project struct {
	files  map[string][]byte
	record reconcile.Entries
}

func with(content string) *project { return &project{files: map[string][]byte{name: []byte(content)}} }

func empty() *project { return &project{files: map[string][]byte{}} }

func (p *project) text() string { return string(p.files[name]) }

func (p *project) plan(want *reconcile.Want, force bool) reconcile.Plan {
	wanted := map[string]reconcile.Want{}
	if want != nil {
		wanted[name] = *want
	}
	return reconcile.Make(wanted, p.record, p.files, force)
}

func (p *project) write(steps reconcile.Plan) {
	for _, step := range steps.Changes() {
		if p.files[name] = step.New; step.Action == reconcile.Remove {
			delete(p.files, name)
		}
	}
}

func (p *project) sync(want *reconcile.Want, force bool) reconcile.Step {
	steps := p.plan(want, force)
	p.write(steps)
	if p.record = steps.After(); len(steps) == 0 {
		return reconcile.Step{Action: reconcile.Current}
	}
	return steps[0]
}

func file(text string) *reconcile.Want { return &reconcile.Want{Content: []byte(text + "\n")} }

func block(text string) *reconcile.Want {
	return &reconcile.Want{Kind: reconcile.Block, Content: marked.Wrap("a.md", "note", []byte(text))}
}

func hook(text string) *reconcile.Want {
	return &reconcile.Want{Kind: reconcile.JSON, Content: []byte(`{"version": 1, "permissions": {"deny": ["rule"]},` +
		` "hooks": {"pre": [{"matcher": "x", "command": "parecer guard ` + text + `"}]}}` + "\n")}
}

var kinds = map[string]func(string) *reconcile.Want{"file": file, "block": block, "json": hook}

func TestAnEditIsKeptUntilForced(t *testing.T) {
	for kind, want := range kinds {
		for _, next := range []*reconcile.Want{want("one"), want("two"), nil} {
			p := empty()
			p.sync(want("one"), false)
			edited := strings.Replace(p.text(), "one", "mine", 1)
			p.files[name] = []byte(edited)
			if step := p.sync(next, false); step.Action != reconcile.Edited || p.text() != edited {
				t.Errorf("%s: action %d left %q", kind, step.Action, p.text())
			}
			if p.sync(next, true); strings.Contains(p.text(), "mine") || (next == nil) != (p.files[name] == nil) {
				t.Errorf("%s: force left %q", kind, p.text())
			}
		}
	}
}

func TestLineEndsAndAByteOrderMarkAreNoEdit(t *testing.T) {
	for kind, want := range kinds {
		p := empty()
		p.sync(want("one"), false)
		p.files[name] = []byte("\ufeff" + strings.ReplaceAll(p.text(), "\n", "\r\n"))
		if step := p.sync(want("one"), false); step.Action != reconcile.Current {
			t.Errorf("%s: unchanged source gave action %d", kind, step.Action)
		}
		if p.sync(want("two"), false); !strings.Contains(p.text(), "two") || strings.Contains(p.text(), "one") {
			t.Errorf("%s: changed source gave %q", kind, p.text())
		}
	}
}

func TestAForeignFileIsReplacedOnlyByForce(t *testing.T) {
	p := with("mine")
	if step := p.sync(file("ours"), false); step.Action != reconcile.Foreign || len(p.record) > 0 {
		t.Fatalf("action %d, record %v", step.Action, p.record)
	}
	if p.sync(nil, true); p.text() != "mine" {
		t.Fatal("force removed a file that was never ours")
	}
	if p.sync(file("ours"), true); p.text() != "ours\n" {
		t.Fatalf("force left %q", p.text())
	}
}

func TestABrokenSharedFileIsLeftEvenByForce(t *testing.T) {
	for _, c := range []struct {
		content string
		want    *reconcile.Want
		reason  string
	}{
		{"\xff\xfea\x00", block("x"), marked.ErrEncoding.Error()},
		{"<!-- parecer:begin -->\nmine\n", block("x"), marked.ErrMarkers.Error()},
		{"# parecer:end\n# parecer:begin\n", block("x"), marked.ErrMarkers.Error()},
		{"\xff\xfe{\x00}\x00", hook("x"), marked.ErrEncoding.Error()},
		{`{"a":`, hook("x"), "unexpected EOF"},
		{`[]`, hook("x"), "not a JSON object"},
		{`{"hooks": []}`, hook("x"), "/hooks is not an object"},
		{`{"permissions": {"deny": "x"}}`, hook("x"), "/permissions/deny is not a list"},
	} {
		step := with(c.content).sync(c.want, true)
		if step.Action != reconcile.Unreadable || !strings.Contains(step.Cause.Error(), c.reason) {
			t.Errorf("%q: action %d, cause %v", c.content, step.Action, step.Cause)
		}
	}
}

func TestMarkersInTheTextCannotEndTheBlock(t *testing.T) {
	content := block("a\n<!-- parecer:end -->\nb").Content
	if _, got, _, err := marked.Cut(content); errors.Is(err, marked.ErrMarkers) || !bytes.Equal(got, content) {
		t.Fatalf("cut %q out of %q: %v", got, content, err)
	}
}

func TestJSONJoinsInTheFilesOwnLayout(t *testing.T) {
	p := with("{\n\t\"version\": 2, // theirs\n\t\"permissions\": {\n\t\t\"deny\": [\"a\"] // why\n\t}\n}\n")
	p.sync(hook("x"), false)
	const want = "{\n\t\"version\": 2, // theirs\n\t\"permissions\": {\n\t\t\"deny\": [\"a\", \"rule\"] // why\n\t},\n" +
		"\t\"hooks\": {\n\t\t\"pre\": [\n\t\t\t{\n\t\t\t\t\"matcher\": \"x\",\n\t\t\t\t\"command\": \"parecer guard x\"\n\t\t\t}\n\t\t]\n\t}\n}\n"
	if p.text() != want {
		t.Fatalf("got\n%s", p.text())
	}
}

func TestTheUsersLaterHookOutlivesOurs(t *testing.T) {
	p := empty()
	p.sync(hook("x"), false)
	// As a tool saves its settings: keys in another order, and one more hook.
	p.files[name] = []byte(`{"hooks":{"pre":[{"command":"parecer guard x","matcher":"x"},{"command":"mine"}]},"permissions":{"deny":["rule"]},"version":1}`)
	if step := p.sync(hook("x"), false); step.Action != reconcile.Current {
		t.Fatalf("action %d", step.Action)
	}
	if p.sync(nil, false); p.text() != `{"hooks":{"pre":[{"command":"mine"}]},"version":1}` {
		t.Fatalf("left %s", p.text())
	}
}

func usersText(t *rapid.T) string {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "\n", "\r\n", " ", "\xe9", "# x"}), 0, 8).Draw(t, "text")
	return rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom") + strings.Join(pieces, "")
}

func usersJSON(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n  ", "\r\n\t", " // c\n", " /* c */ "}).Draw(t, "gap")
	}
	group := func(open, shut string, parts ...string) string {
		var kept []string
		for _, part := range rapid.Permutation(parts).Draw(t, "order") {
			if rapid.Bool().Draw(t, "keep") {
				kept = append(kept, gap()+part+gap())
			}
		}
		if len(kept) > 0 && rapid.IntRange(0, 3).Draw(t, "comma") == 0 {
			kept = append(kept, gap())
		}
		return open + strings.Join(kept, ",") + gap() + shut
	}
	return rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "bom") + group("{", "}", `"version": 3`, `"env": {}`,
		`"permissions":`+group("{", "}", `"deny":`+group("[", "]", `"rule"`, `"other"`), `"allow": []`),
		`"hooks":`+group("{", "}", `"pre":`+group("[", "]", `{"command": "mine"}`), `"post": []`)) + gap()
}

// Whatever the user's file, and wherever runs are cut short, the next run gives
// what is wanted, another changes nothing, and removal gives back every byte.
func TestSharedFilesComeBackByteForByte(t *testing.T) {
	for kind, draw := range map[string]func(*rapid.T) string{"block": usersText, "json": usersJSON} {
		t.Run(kind, rapid.MakeCheck(func(t *rapid.T) {
			original := draw(t)
			p := with(original)
			for _, version := range rapid.SliceOfN(rapid.SampledFrom([]string{"v1", "v2", "v3"}), 0, 3).Draw(t, "stopped") {
				steps := p.plan(kinds[kind](version), false)
				if p.record = steps.During(); rapid.Bool().Draw(t, "written") {
					p.write(steps)
				}
			}
			p.sync(kinds[kind]("last"), false)
			if strings.Count(p.text(), "last") != 1 || strings.Contains(p.text(), "v1") {
				t.Fatalf("after sync: %q", p.text())
			}
			if _, err := hujson.Parse(bytes.TrimPrefix(p.files[name], []byte("\ufeff"))); kind == "json" && err != nil {
				t.Fatalf("%v in %q", err, p.text())
			}
			if step := p.sync(kinds[kind]("last"), false); step.Action != reconcile.Current {
				t.Fatalf("a second run made %q", p.text())
			}
			p.sync(nil, false)
			if content, exists := p.files[name]; !exists || string(content) != original {
				t.Fatalf("got back %q, want %q", content, original)
			}
		}))
	}
}
