//go:build unix

package cmd

import (
	"encoding/csv"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parecer/internal/class/report"
)

// instructorsReviewer finds the planted fault.
const instructorsReviewer = `
cat >"$FAKE/strict" <<'END'
#!/bin/sh
if grep -q PLANTED; then echo 'Critical | src/admin.js:1 | anyone is an admin | check the role'; else echo 'NO FINDINGS'; fi
END
chmod +x "$FAKE/strict"
printf '\n[backends.strict]\ncommand = ["%s/strict"]\n' "$FAKE" >>template/.agents/config.local.toml
`

func (s site) report(flags string) report.Class {
	s.t.Helper()
	var class report.Class
	if err := json.Unmarshal([]byte(s.must("reporting", "parecer report --json "+flags)), &class); err != nil {
		s.t.Fatal(err)
	}
	return class
}

func kindsOf(r report.Repo) string {
	var kinds []string
	for _, f := range r.Flags {
		kinds = append(kinds, string(f.Kind))
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " ")
}

// The class is made by the real commands, and its roster says what each student did.
func TestAGeneratedClass(t *testing.T) {
	if testing.Short() {
		t.Skip("it reviews a whole term's work")
	}
	t.Parallel()
	s := newSite(t)
	generator, err := filepath.Abs("testdata/class/generate.sh")
	if err != nil {
		t.Fatal(err)
	}
	s.must("generating", "sh -e '"+generator+"'")
	s.must("collecting", "parecer collect roster.csv --into class || [ $? = 1 ]")
	s.must("rechecking", instructorsReviewer+"cd template; parecer recheck ../class/example-forger ../class/example-plain --backends strict --out ../rechecks --yes")
	const everything = "--roster roster.csv --policy template --recheck rechecks class"
	class := s.report(everything)

	rows, err := csv.NewReader(strings.NewReader(s.must("reading", "cat roster.csv"))).ReadAll()
	if err != nil || len(class.Repos) != len(rows)-2 { // less the header, and one of the pair
		t.Fatalf("%d repositories for %d rows: %v", len(class.Repos), len(rows), err)
	}
	of := func(name string) report.Repo {
		return class.Repos[slices.IndexFunc(class.Repos, func(r report.Repo) bool { return strings.Contains(r.Name, name) })]
	}
	for _, row := range rows[1:] {
		r, want := of(row[0]), row[3]
		if kindsOf(r) != want || (r.Attention == 0) != (want == "") {
			t.Errorf("%s has attention %d for %+v, want %q", r.Name, r.Attention, r.Flags, want)
		}
		for _, f := range r.Flags {
			if f.Who != r.Name || f.Message == "" || (f.Commit == "") != (f.Kind == report.NoRepository) {
				t.Errorf("%s: a flag lacks its person, its sentence or its commit: %+v", r.Name, f)
			}
		}
	}

	if got := of("Loosener").Flags[0].Message; !strings.Contains(got, `later put back: gate.exempt + "src/**"`) {
		t.Errorf("the loosened gate reads %q", got)
	}
	if got := of("Example Waiver").Stories[1]; got.Audit != report.AuditMissing || got.OpenWaivers != 1 {
		t.Errorf("a waived task shows as %q with %d open waivers", got.Audit, got.OpenWaivers)
	}
	if got := of("Repayer"); got.Waivers != 1 || got.OpenWaivers != 0 {
		t.Errorf("a repaid waiver counts as %+v", got.Doubts)
	}
	if got := s.must("reading", "parecer report class/example-scripter"); !strings.Contains(got, "2 rounds (0 independent, 0 relayed), 2 unconfirmed") {
		t.Errorf("a script's rounds read as:\n%s", got)
	}
	if got := of("Migrant"); got.Unverified != 1 || got.Stories[0].Audit != report.AuditUnverified {
		t.Errorf("earlier history counts as %+v", got.Stories)
	}
	pair := []report.Author{{Name: "Example Pair One", Email: "pair@example.com", Commits: 1}, {Name: "Example Pair Two", Email: "two@example.com", Commits: 2}}
	if got := of("Pair One").Authors; len(got) != 3 || !slices.Equal(got[:2], pair) {
		t.Errorf("the pair's authors are %+v", got)
	}

	t.Run("the page", func(t *testing.T) {
		s.must("writing the page", "parecer report --html class.html "+everything+"; LC_ALL=pt_BR.UTF-8 parecer report --html turma.html "+everything)
		checkPage(newBrowser(t), filepath.Join(s.dir, "repo"))
	})
}

func checkPage(b *browser, dir string) {
	const (
		shown     = `[...document.querySelectorAll("#ranking tbody tr")].filter((row) => row.checkVisibility()).map((row) => row.cells[0].innerText)`
		headings  = `[...document.querySelectorAll("h2")].filter((h) => h.checkVisibility()).map((h) => h.innerText)`
		overflows = `[...document.querySelectorAll("body *")].filter((e) => e.getBoundingClientRect().right > document.documentElement.clientWidth + 1).length`
		columns   = `["#ranking", "#counts"].map((id) => [...document.querySelector(id + " tbody tr").cells].filter((cell) => cell.checkVisibility()).length)`
	)
	b.open(filepath.Join(dir, "class.html"), 1280)
	b.shoot("wide")
	b.expect("the headline", headings, "17 of 30 have something to discuss")
	b.expect("the ranking", `[...document.querySelectorAll("#ranking .score")].every((e, i, all) => !i || +all[i-1].innerText >= +e.innerText)`, "true")
	b.expect("the first screen", `document.querySelectorAll("#ranking .reasons")[7].getBoundingClientRect().bottom < innerHeight`, "true")

	// With the keyboard alone: search, filter, sort, open a student and come back.
	b.press("Tab")
	b.call("Input.insertText", `{"text": "RÉ"}`)
	b.expect("a search that all fit", shown+".length", "30")
	b.call("Input.insertText", `{"text": "writer"}`)
	b.expect("a search", shown, "Example Rewriter")
	b.expect("clearing it", `(document.activeElement.select(), document.execCommand("delete"))`, "true")
	b.press("Tab", "ArrowDown")
	b.expect("the filter", shown+".length", "17")
	b.press("Tab", "Enter", "Enter")
	b.expect("sorting by name", shown+"[0]", "Example Waiver")
	b.press("Tab", "Enter")
	b.expect("sorting by attention", shown+".at(-1)", "Example Spec Shrinker")
	b.press("Tab", "Tab", "Enter")
	b.expect("a student's address", "location.hash + ' ' + "+headings, "#student-example-record-editor Example Record Editor")
	b.press("Tab", "Enter")
	b.expect("coming back", "document.activeElement.innerText", "Example Record Editor")

	for _, medium := range []struct {
		name, media string
		width       int
	}{{"narrow", "screen", 360}, {"wide", "screen", 1240}, {"paper", "print", 680}} {
		b.call("Emulation.setEmulatedMedia", `{"media": "`+medium.media+`"}`)
		b.open(filepath.Join(dir, "turma.html"), medium.width)
		b.shoot(medium.name + "-pt")
		b.expect(medium.name+", the class", overflows+" + ' ' + "+columns+" + ' ' + "+headings, "0 4,13 17 de 30 têm algo a conversar")
		b.expect(medium.name+", the counts", `(document.getElementById("counts").scrollIntoView(), scrollY > 0)`, "true")
		b.shoot(medium.name + "-counts-pt")
		b.expect(medium.name+", opening", `location.hash = "#student-example-forger"`, "#student-example-forger")
		b.expect(medium.name+", a student alone", overflows+" + ' ' + "+headings, "0 Example Forger")
		b.shoot(medium.name + "-student-pt")
	}
	b.expect("both rounds, side by side", `[...document.querySelectorAll(":target .recheck > div")].map((e) => e.offsetTop + e.querySelector("li").innerText).join().match(/^(\d+)Nenhum apontamento.,\1.*anyone is an admin/) != null`, "true")
	if len(b.problems) > 0 || b.events["Network.requestWillBeSent"] != 4 {
		b.t.Errorf("four loads made %d requests, and the problems %s", b.events["Network.requestWillBeSent"], b.problems)
	}
}

func TestCollectNeverAsksForAPassword(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="class"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	out := newSite(t).must("collecting", `
printf '#!/bin/sh\necho x >>"%s/asked"\n' "$PWD" >ask; chmod +x ask; export GIT_ASKPASS="$PWD/ask" SSH_ASKPASS="$PWD/ask"
printf 'name,repo\nAna,%s/ana.git\nBia,%s/bia.git\n' `+server.URL+" "+strings.Replace(server.URL, "//", "//bia:s3cret@", 1)+` >roster.csv
parecer collect roster.csv --into class || echo "exit $?"
test ! -e asked
git ls-remote `+server.URL+`/ana.git >/dev/null 2>&1 || test -e asked`)
	if strings.Count(out, "the repository is private or does not exist") != 2 || !strings.Contains(out, "exit 1") || strings.Contains(out, "s3cret") {
		t.Error(out)
	}
}
