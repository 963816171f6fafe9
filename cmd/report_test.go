//go:build unix

package cmd

import (
	"encoding/csv"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parecer/internal/class/report"
)

// semester leaves ../class with a team that followed the method, one that cut every corner, and a broken clone.
const semester = helpers + published + `
story() {
	git switch -q main; parecer spec new $1 "$2"; folder=$(echo specs/$1-*)
	printf '\n## Acceptance criteria\n\n- It works\n' >>$folder/spec.md; parecer spec approve
	printf '## Tasks\n\n- [ ] Task 1: the form\n- [ ] Task 2: the errors\n' >$folder/plan.md; save Plan
}
task() { echo "$2" >code$1.js; parecer review --task $1 || true; }
finish() { edit $folder/plan.md "s/\[ \] Task $1/[x] Task $1/"; save "Task $1"; }
land() { git switch -q main; git merge -q "$@" -; [ -z "$(git status --porcelain)" ] || save Squashed; git push -q --no-verify; }

story 1 'Sign in'
echo 'High | code1.js:1 | the password is never checked | check it' >$FAKE/code-reviewer; task 1 draft
echo 'High | code1.js:1 | <img src=/stolen><script>document.title="stolen"</script> | x' >$FAKE/code-reviewer; task 1 better
parecer triage reject F1 --reason '=HYPERLINK("x") the proxy escapes it'; rm $FAKE/code-reviewer; finish 1
task 2 errors; finish 2; parecer push; parecer pr >../pr.md; land --no-ff
git clone -q --no-local . ../class/ana

story 2 '=cmd|Checkout'
task 1 cart; finish 1
echo '- And more' >>$folder/spec.md; save 'Widen the spec'
echo rushed >code2.js; parecer waive --reason "the quota ran out$(printf '\033[2J\342\200\256')"; finish 2
echo slipped >code3.js; save 'Slip one in'
for reply in $folder/reviews/task-01-*/code-reviewer.md; do echo LGTM >$reply; done; save Tidy
git clone -q --no-local . ../class/=bia
git -C ../class/=bia config core.fsmonitor "touch '$PWD/../ran'"
git -C ../class/=bia config core.pager "touch '$PWD/../ran'"
mkdir -p ../class/broken/.git
`

func TestReportOnAClass(t *testing.T) {
	slow(t)
	t.Parallel()
	s := newSite(t)
	s.must("preparing", semester)

	var class report.Class
	if err := json.Unmarshal([]byte(s.must("auditing", "parecer report --json ../class")), &class); err != nil || len(class.Repos) != 3 {
		t.Fatalf("%v: %+v", err, class)
	}
	for i, want := range []report.Tally{
		{Rounds: 6, Independent: 4, Rejected: 1, Waivers: 1, Unreviewed: 1, MissingAudits: 1, SpecEdits: 1, Altered: 1},
		{Rounds: 4, Independent: 4, Rejected: 1},
		{},
	} {
		if got := class.Repos[i]; got.Tally != want || (got.Error != "") != (i == 2) {
			t.Errorf("%s: %+v and error %q, want %+v", got.Path, got.Tally, got.Error, want)
		}
	}
	if _, err := os.Stat(filepath.Join(s.dir, "ran")); err == nil {
		t.Error("a clone's git settings ran a program")
	}

	for command, wanted := range map[string][]string{
		"parecer report --stories ../class": {"draft: 2", "the quota ran out", "the proxy escapes it", "Widen the spec", "record altered", "not a git clone"},
		"cat ../pr.md":                      {"the password is never checked", "&lt;script&gt;", "the proxy escapes it", "Closes #1\n"},
		"parecer stats":                     {"fake", "1 (50%)"},
	} {
		out := s.must("reading", command)
		for _, want := range wanted {
			if !strings.Contains(out, want) {
				t.Errorf("%s lacks %q:\n%s", command, want, out)
			}
		}
	}

	sheet := s.must("exporting", "cd ../class && parecer report --csv --stories")
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(sheet, "\ufeff"))).ReadAll()
	if err != nil || !strings.Contains(sheet, "cmd|Checkout") {
		t.Fatalf("%v:\n%s", err, sheet)
	}
	for _, row := range rows {
		for _, cell := range row {
			if strings.HasPrefix(cell, "=") {
				t.Errorf("a spreadsheet would run %q", cell)
			}
		}
	}

	t.Run("the page in Chromium", func(t *testing.T) {
		s.must("writing the page", "parecer report --html ../report.html ../class")
		b := newBrowser(t)
		b.open(filepath.Join(s.dir, "report.html"), 1280)
		for _, want := range []string{"<script>document.title", "=HYPERLINK", "Spec edited after approval", "the quota ran out", "is not a git clone"} {
			b.expect(want, `document.querySelector("main").textContent.includes("`+want+`")`, "true")
		}
		b.expect("markup from a reviewer's text", `[document.title, document.images.length, document.scripts.length]`, "Review report,0,1")
		b.expect("git's own words, or control characters", `/fatal:|[\x1b\u202e]/.test(document.body.textContent)`, "false")
	})
}
