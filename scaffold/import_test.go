package scaffold

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/aitool"
	"parecer/internal/sys/disk"
)

func runImport(root string, c ImportChoices) error {
	state, command := root+"-state", []string{"import"}
	if _, err := Resume(root, state, command); err != nil {
		return err
	}
	job, _, err := Import(root, c)
	if err != nil {
		return err
	}
	return job.ApplyResumably(state, command)
}

// ownFiles gives one thing of every kind that a tool has a place for. Each holds a word of its own, and every tool uses the same names.
func ownFiles(t testing.TB, described aitool.Tool) (all files, words []string) {
	own, err := described.Own()
	must(t, err)
	all = files{}
	word := func() string {
		words = append(words, fmt.Sprintf("word-%s-%d.", described.ID, len(words)))
		return words[len(words)-1]
	}
	for _, file := range own.Instructions {
		all[file] = "\ufeff" + word() + "\r\n"
	}
	for i, folder := range slices.Concat(own.Rules, own.Commands, own.Roles) {
		body := word()
		text := "---\r\ndescription: a: b\r\nodd: [1] 2\r\n---\r\n" + body
		if folder.Ending == ".toml" {
			text = fmt.Sprintf("%s = %q", described.Lock.TextKey, body)
		}
		all[fmt.Sprintf("%s/my ação %d%s", folder.Path, i, folder.Ending)] = text
	}
	for i, folder := range own.Skills {
		skill := fmt.Sprintf("%s/mine%d", folder, i)
		all[skill+"/SKILL.md"], all[skill+"/a/b.bin"] = word(), "\x00\xff"+word()
	}
	formats, err := described.ServerFiles()
	must(t, err)
	for i, format := range formats {
		all[format.Path] = fmt.Sprintf(`{"other": 1, /* mine */ %q: {"mine%d": {"command": [%q]}}}`, format.Key, i, word())
		if strings.HasSuffix(format.Path, ".toml") {
			all[format.Path] = fmt.Sprintf("[%s.mine]\ncommand = %q\n", format.Key, words[len(words)-1])
		}
	}
	return all, words
}

func lost(tree files, words []string) []string {
	text := strings.Join(slices.Collect(maps.Values(tree)), "\n")
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(text, word) })
}

// smallProject has settings and no texts, which keeps these tests quick.
func smallProject(t testing.TB, own files, tools ...string) string {
	root := own.writeTo(t, t.TempDir())
	files{".agents/config.toml": "tools = " + array(tools) + "\n"}.writeTo(t, root)
	must(t, runSync(root))
	return root
}

func TestEveryToolsThingsReachEveryOther(t *testing.T) {
	for i, from := range aitool.All() {
		own, words := ownFiles(t, from)
		for j, to := range aitool.All() {
			if j != i && j != (i+1)%len(aitool.All()) && os.Getenv("PARECER_THOROUGH") == "" {
				continue
			}
			t.Run(from.ID+"/"+to.ID, func(t *testing.T) {
				root := smallProject(t, own, from.ID)
				choices := ImportChoices{Change: SwitchTool(to.ID), ByPerson: true}
				must(t, runImport(root, choices))
				once := snapshot(t, root)
				source := maps.Clone(once)
				maps.DeleteFunc(source, func(name, _ string) bool { return !strings.HasPrefix(name, ".agents/") || aitool.IsCopy(name) })
				if missing := lost(source, words); len(missing) > 0 {
					t.Errorf("%q are not in .agents/", missing)
				}
				must(t, runImport(root, choices))
				must(t, runSync(root))
				if diff := cmp.Diff(once, snapshot(t, root)); diff != "" {
					t.Errorf("the second run changed:\n%s", diff)
				}
			})
		}
	}
}

func TestNoMixOfToolsLosesAWord(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	own, words := files{}, []string{}
	for _, described := range aitool.All() {
		its, itsWords := ownFiles(t, described)
		maps.Copy(own, its)
		words = append(words, itsWords...)
	}
	gone := lost(own, words) // several tools have AGENTS.md
	ids := rapid.SampledFrom(ToolIDs())
	mixes := rapid.Custom(func(t *rapid.T) []string { return rapid.SliceOfN(ids, 3, 5).Draw(t, "tools") })
	for seed := range 5 {
		mix := mixes.Example(seed)
		root := smallProject(t, own, slices.Compact(mix[:2])...)
		for _, id := range mix[2:] {
			must(t, runImport(root, ImportChoices{Change: SwitchTool(id), ByPerson: true}))
			if missing := lost(snapshot(t, root), words); !slices.Equal(missing, gone) {
				t.Fatalf("%v, at %s: lost %q", mix, id, missing)
			}
		}
	}
}

func TestAnImportThatStopsIsFinishedByTheNext(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some seconds")
	}
	claude, _ := aitool.Get("claude")
	own, words := ownFiles(t, claude)
	own[".claude/rules/linked.md"] = "See [the next](other.md) and @other.md."
	own[".claude/rules/other.md"] = "The next."
	for _, to := range []string{"claude", "codex"} {
		checkStoppedImports(t, own, words, ImportChoices{Change: SwitchTool(to), ByPerson: true})
	}
}

func checkStoppedImports(t *testing.T, own files, words []string, choices ImportChoices) {
	whole := smallProject(t, own, "claude")
	must(t, runImport(whole, choices))
	defer func(was func(string) error) { disk.Fault = was }(disk.Fault)
	for stop, stopped := 0, true; stopped; stop++ {
		root, steps := smallProject(t, own, "claude"), 0
		disk.Fault = func(string) error {
			steps++
			if steps > stop {
				return fmt.Errorf("stopped at %d", stop)
			}
			return nil
		}
		stopped = runImport(root, choices) != nil
		disk.Fault = func(string) error { return nil }
		if missing := lost(snapshot(t, root), words); len(missing) > 0 {
			t.Fatalf("stopped at step %d: lost %q", stop, missing)
		}
		must(t, runImport(root, choices))
		if diff := cmp.Diff(snapshot(t, whole), snapshot(t, root)); diff != "" {
			t.Fatalf("stopped at step %d:\n%s", stop, diff)
		}
	}
}

func TestAStoppedJobIsNotResumedOverAnEdit(t *testing.T) {
	const original = ".claude/rules/mine.md"
	root := smallProject(t, files{original: "First."}, "claude")
	stopAt(t, 5, func() error { return runImport(root, ImportChoices{}) })
	files{original: "Second."}.writeTo(t, root)
	must(t, runImport(root, ImportChoices{}))
	if missing := lost(snapshot(t, root), []string{"Second."}); len(missing) > 0 {
		t.Error("the edit is gone")
	}
}
