//go:build unix

package cmd

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	// helpers are sh functions. trunk runs a command on main and publishes the result, as a merged pull request would.
	helpers = `
edit() { sed "$2" "$1" >../edited; cat ../edited >"$1"; }
save() { git add -A; git commit -q --no-verify -m "${1:-Change}"; }
trunk() { git switch -q main; "$@"; save; git push -q --no-verify; git switch -q -; }
`
	reviewedBranch = helpers + `
seq -f 'line %g' 40 >app.py && seq -f 'old %g' 30 >old.py && echo other >other.py && echo run >run.sh && chmod +x run.sh
for i in 1 2; do printf 'a\nb\nc\nd\ne\nf\n'; done >twins.py
printf 'x\0one' >logo.bin && ln -s app.py link
` + published + `
git switch -qc fix/work
edit app.py 's/^line 20$/    call()/' && save One
git mv old.py new.py && printf 'a\nb\nc\nadded\nd\ne\nf\na\nb\nc\nd\ne\nf\n' >twins.py && printf 'x\0two' >logo.bin
mkdir sub && git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub && save Two
parecer review && save Record
`
	movedTrunk = `trunk edit app.py 's/^line 1$/first/' && `
)

type edit struct{ name, script string }

func TestAReviewFollowsContent(t *testing.T) {
	slow(t)
	t.Parallel()
	harmless := []edit{
		{"reword", `git commit -q --amend -m Reworded`},
		{"squash", `git reset -q --soft main && save Squashed`},
		{"amend an exempt file in", `echo note >docs/note.md && git add docs && git commit -q --amend --no-edit`},
		{"commit a decision and a plan", `parecer triage add --reason x --severity low && echo '- [x] Task' >specs/000-work/plan.md && save`},
		{"rebase over another file", `trunk edit other.py s/other/changed/ && git rebase -q main`},
		{"rebase over a far line", movedTrunk + `git rebase -q main`},
		{"rebase over a near line", `trunk edit app.py 's/^line 22$/near/' && git rebase -q main`},
		{"rebase over a rename", `trunk git mv app.py main.py && git rebase -q main`},
		{"rebase over a mode", `trunk chmod +x app.py && git rebase -q main`},
		{"rebase over an edit to what we renamed", `trunk edit old.py 's/^old 1$/first/' && git rebase -q main`},
		{"merge a far line", movedTrunk + `git merge -q main`},
		{"merge a near line", `trunk edit app.py 's/^line 22$/near/' && git merge -q main`},
		{"rebase, then clone", movedTrunk + `git rebase -q main && git push -q origin HEAD
			cd .. && mv repo before && git clone -q --no-local -b fix/work remote.git repo && cd repo
			git remote set-url origin ../remote.git && parecer init`},
	}
	real := []edit{
		{"content", `edit app.py s/call/stop/`},
		{"indentation", `edit app.py 's/^    call/call/'`},
		{"trailing space", `edit app.py 's/call()/call() /'`},
		{"carriage return", `edit app.py "s/call()/call()$(printf '\r')/"`},
		{"final newline", `printf %s "$(cat app.py)" >app.py`},
		{"mode of a changed file", `chmod +x app.py`},
		{"mode of another file", `chmod -x run.sh`},
		{"binary", `printf 'x\0three' >logo.bin`},
		{"rename", `git mv new.py newer.py`},
		{"link", `ln -sf other.py link`},
		{"submodule", `git update-index --cacheinfo 160000,$(git rev-parse main~0^{commit} | tr 0-9a-f 1-9a-f0),sub`},
		{"empty file", `touch empty.py`},
		{"moved line", `edit app.py '/call/d' && echo '    call()' >>app.py`},
		{"line moved between twins", `printf 'a\nb\nc\nd\ne\nf\na\nb\nc\nadded\nd\ne\nf\n' >twins.py`},
		{"code among the records", `echo 'run()' >specs/000-work/reviews/hidden.py`},
		{"merge -s ours", movedTrunk + `git merge -q -s ours main`},
		{"edit inside a merge", movedTrunk + `git merge -q --no-commit main && edit app.py 's/^line 30$/evil/'`},
		{"rebase and edit", movedTrunk + `git rebase -q main && edit app.py s/call/stop/`},
		{"rebase and move", movedTrunk + `git rebase -q main && edit app.py '/call/d' && echo '    call()' >>app.py`},
	}
	origin := newSite(t)
	origin.must("preparing", reviewedBranch)
	for i, e := range slices.Concat(harmless, real) {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			s := origin.copyTo(t, t.TempDir())
			s.must("editing", helpers+e.script+"\n"+`[ -z "$(git status --porcelain)" ] || save`)
			if got, want := s.passes("after the edit"), i < len(harmless); got != want {
				t.Errorf("still reviewed: %v, want %v", got, want)
			}
		})
	}
}

func TestNoDiffSettingMatters(t *testing.T) {
	slow(t)
	t.Parallel()
	origin := newSite(t)
	origin.must("preparing", reviewedBranch+movedTrunk+`git rebase -q main && printf 'twins.py\n*\n' >.git/order`)
	// The prompt shows what a reviewer would read, and the folder's name the fingerprint.
	const review = helpers + `edit app.py s/call/stop/ && git mv other.py ação.py && edit twins.py 's/^b$//' && save
		parecer review --prepare >/dev/null && sed -n '/(the diff)$/,$p' .git/parecer/prompts/code-reviewer.md
		grep -o '"Fingerprint":"[0-9a-f]*"' .git/parecer/prompts/round.json`
	want := origin.copyTo(t, t.TempDir()).must("reviewing", review)
	for _, setting := range []string{
		"diff.algorithm patience", "diff.noprefix true", "diff.mnemonicPrefix true", "diff.external false", "diff.context 9",
		"diff.interHunkContext 30", "diff.renames false", "diff.suppressBlankEmpty true", "diff.ignoreSubmodules all",
		"diff.submodule log", "diff.orderFile .git/order", "core.quotepath false", "core.abbrev 20", "color.ui always",
		"diff.upper.textconv rev; echo '*.py diff=upper' >.git/info/attributes", "x.y z; echo '*.py -diff' >.git/info/attributes",
	} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			s := origin.copyTo(t, t.TempDir())
			if s.must("setting", "git config "+setting); !s.passes("with the setting") {
				t.Error("the review was lost")
			}
			if got := s.must("reviewing", review); got != want || s.passes("after a change") {
				t.Errorf("the next review is of\n%s\nand without the setting of\n%s", got, want)
			}
		})
	}
}

// The oracle: the branch and the trunk own lines of one file that lie apart, so history
// never matters, and the branch is reviewed just when its lines are as some round saw them.
func TestRandomHistories(t *testing.T) {
	slow(t)
	t.Parallel()
	origin := newSite(t)
	origin.must("preparing", `for i in $(seq 0 5); do printf "slot$i=0\n%s\n" "$(seq -f "gap $i %g" 4)"; done >app.py`+published+`git switch -qc fix/work`)
	seeds := 4
	if thorough() {
		seeds = 12
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, random := origin.copyTo(t, t.TempDir()), rand.New(rand.NewPCG(uint64(seed), 0))
			var lines [3]int
			reviewed, history := map[[3]int]bool{lines: true}, []string{}
			for step := range 14 {
				var script string
				switch slot := random.IntN(3); random.IntN(8) {
				case 0, 1:
					lines[slot] = 1 - lines[slot]
					script = fmt.Sprintf(`edit app.py 's/^slot%d=.*/slot%[1]d=%d/' && save`, 2*slot, lines[slot])
				case 2, 3:
					reviewed[lines], script = true, `parecer review && [ -z "$(git status --porcelain)" ] || save`
				case 4:
					script = fmt.Sprintf(`trunk edit app.py 's/^slot%d=.*/slot%[1]d=%d/'`, 2*slot+1, step+1)
				case 5:
					script = fmt.Sprintf(`trunk edit app.py 's/^slot%d=.*/slot%[1]d=%d/' && git rebase -q main`, 2*slot+1, step+1)
				case 6:
					script = `git merge -q main`
				case 7:
					script = `git reset -q --soft $(git merge-base main HEAD) && git commit -q --allow-empty --no-verify -m Squashed`
				}
				history = append(history, script)
				s.must(script, helpers+script)
				if when := "after\n" + strings.Join(history, "\n"); s.passes(when) != reviewed[lines] {
					t.Fatalf("%s\nreviewed should be %v", when, reviewed[lines])
				}
			}
		})
	}
}
