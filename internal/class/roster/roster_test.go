package roster

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"parecer/internal/text/msg"
)

func brief(teams []Team) string {
	var lines []string
	for _, team := range teams {
		lines = append(lines, fmt.Sprint(team.Name(), " ", Key(team.Address), " ", team.Students[0].Emails))
	}
	return strings.Join(lines, "\n")
}

func TestEveryWayToSaveARosterReadsAlike(t *testing.T) {
	const want = "Ana Lima & Bia github.com/a/app [ana@example.com]\nCaio  []"
	for name, text := range map[string]string{
		"plain":          "name,repo,email\nAna Lima,https://github.com/a/app,ana@example.com\nBia,https://github.com/a/app,\nCaio,,\n",
		"portuguese":     "E-mail;NOME;Repositório\nAna@Example.com;Ana Lima;https://github.com/a/app.git\n;Bia;git@github.com:A/app.git\n;Caio;-\n",
		"title and gaps": "sep=;\nTurma A, 2026;;\n;;\n\nAluno(a);RA;Link do repositório;Endereço de e-mail\n Ana\u00a0Lima ;1;github.com/a/app/;ana@example.com\n;;;\nBia;2;https://www.github.com/a/app/tree/main?tab=x;\nCaio;3",
		"tabs":           "name\trepo\temail\nAna Lima\thttps://token@github.com/a/app\tana@example.com\nBia\tssh://git@github.com/a/app\nCaio\t\t\n",
		"quotes":         "\"name\", \"repo\", \"email\"\n\"Ana\nLima\", \"https://github.com/a/app\", \"ana@example.com\"\nBia,https://github.com/a/app\n\"Caio\",\"\",\"\"\n",
		"sent twice":     "name,repo,email\nAna Lima,github.com/a/app,ana@example.com\nBia,github.com/a/app\nname,repo,email\nANA LIMA,github.com/a/app,\nCaio,N/A\n",
	} {
		teams, err := parse("r.csv", text, tidy)
		if got := brief(teams); err != nil || got != want {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestWhatIsAmbiguousNamesItsRow(t *testing.T) {
	for _, c := range []struct {
		text string
		id   msg.ID
		row  string
	}{
		{"Ana,x\n", msg.RosterNoHeaderID, ""},
		{"name,repo\n,\n", msg.RosterEmptyID, ""},
		{"Turma\nnome,link,url\nAna,x,y\n", msg.RosterTwoColumnsID, "2"},
		{"name,repo\n\nLima, Ana,x\n", msg.RosterExtraCellsID, "3"},
		{"name,repo\n\"Ana\nLima\",x\n,y\n", msg.RosterNoNameID, "3"},
		{"name,repo\nAna;https://example.com/x\n", msg.RosterOneCellID, "2"},
		{"name,repo\nAna,x\n\"Bia,y\nCaio,z\n", msg.RosterOpenQuoteID, "3"},
		{"name,repo\nAna,x\nána,y\n", msg.RosterTwoRepositoriesID, "3"},
		{"name,repo,email\nAna,x,a@example.com\nBia,y,A@example.com\n", msg.RosterSharedEmailID, "3"},
		{"name,repo\n" + strings.Repeat("a,b\n", maxRows), msg.RosterTooLongID, ""},
	} {
		_, err := parse("r.csv", c.text, tidy)
		refusal, _ := errors.AsType[*msg.Error](err)
		if !msg.Is(err, c.id) || refusal.Arg("RowN") != c.row {
			t.Errorf("%.60q: %v, want %s in row %q", c.text, err, c.id, c.row)
		}
	}
}

func TestNamesakesAndThoseWithNoRepositoryStayApart(t *testing.T) {
	teams, err := parse("r.csv", "name,repo,email\nAna,x,a@example.com\nAna,y,b@example.com\nBia,-\nCaio,-\n", tidy)
	if err != nil || len(teams) != 4 {
		t.Errorf("%v\n%s", err, brief(teams))
	}
}

func TestAnAddressIsShownWithoutItsToken(t *testing.T) {
	if got := Shown("https://ana:secret@example.com/a/app"); got != "https://example.com/a/app" {
		t.Error(got)
	}
}
