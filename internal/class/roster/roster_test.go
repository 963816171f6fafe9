package roster

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parecer/internal/text/msg"
)

func load(t *testing.T, name, content, columns string) (Roster, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(file, columns)
}

func brief(r Roster) string {
	var lines []string
	for _, team := range r.Teams {
		lines = append(lines, fmt.Sprint(team.Name(), " ", Key(team.Address), " ", team.Students[0].Emails))
	}
	return strings.Join(lines, "\n")
}

const twoTeams = "Ana Lima & Bia github.com/a/app [ana@example.com]\nCaio  []"

func TestEveryWayToSaveARosterReadsAlike(t *testing.T) {
	for name, text := range map[string]string{
		"plain":          "name,repo,email\nAna Lima,https://github.com/a/app,ana@example.com\nBia,https://github.com/a/app,\nCaio,,\n",
		"portuguese":     "E-mail;NOME;Repositório\nAna@Example.com;Ana Lima;https://github.com/a/app.git\n;Bia;git@github.com:A/app.git\n;Caio;-\n",
		"title and gaps": "sep=;\nTurma A, 2026;;\n;;\n\nAluno(a);RA;Link do repositório;Endereço de e-mail\n Ana\u00a0Lima ;1;github.com/a/app/;ana@example.com\n;;;\nBia;2;https://www.github.com/a/app/tree/main?tab=x;\nCaio;3",
		"tabs":           "name\trepo\temail\nAna Lima\thttps://token@github.com/a/app\tana@example.com\nBia\tssh://git@github.com/a/app\nCaio\t\t\n",
		"quotes":         "\"name\", \"repo\", \"email\"\n\"Ana\nLima\", \"https://github.com/a/app\", \"ana@example.com\"\nBia,https://github.com/a/app\n\"Caio\",\"\",\"\"\n",
		"pasted twice":   "name,repo,email\nAna Lima,github.com/a/app,ana@example.com\nBia,github.com/a/app\nname,repo,email\nANA LIMA,github.com/a/app,\nCaio,N/A\n",
		"surname":        "Nome,Sobrenome,Número de identificação,Endereço de email,Repositório\nAna,Lima,1,ana@example.com,github.com/a/app\nBia,,2,,github.com/a/app\nCaio,,3,,\n",
		"surname first":  "Last Name,First Name,Username,Email,Repo URL\nLima,Ana,al,ana@example.com,github.com/a/app\n,Bia,b,,github.com/a/app\n,Caio,c,,\n",
		"questions":      "Qual é o seu nome e sobrenome?;Nome da equipe;Seu usuário no GitHub;Seu e-mail;Cole o link do repositório (GitHub, GitLab);Link do vídeo\nAna Lima;A;al;ana@example.com;github.com/a/app;https://example.com/v\nBia;A;b;;github.com/a/app\nCaio\n",
		"members":        "Team name,Member 1,Member 1 e-mail,Member 2,Member 2 e-mail,Repository\nA,Ana Lima,ana@example.com,Bia,,github.com/a/app\nB,Caio,,-,,\n",
		"second member":  "Nome,E-mail,Nome do segundo integrante,Repo\nAna Lima,ana@example.com,Bia,github.com/a/app\nCaio\n",
		"members' cell":  "Integrantes,E-mails,Repo\n\"Ana Lima, Bia\",\"ana@example.com, bia@example.com\",github.com/a/app\nCaio\n",
		"link in text":   "name,repo,email\nAna Lima,\"Segue: https://github.com/a/app. Demo em https://app.example.com\",ana@example.com\nBia,o nosso (github.com/a/app)\nCaio\n",
		"classroom":      "assignment_name,assignment_url,github_username,roster_identifier,student_repository_name,student_repository_url,email\nx,https://example.com/x,al,Ana Lima,app,https://github.com/a/app,ana@example.com\nx,https://example.com/x,b,Bia,app,https://github.com/a/app\nx,https://example.com/x,c,Caio\n",
		"empty own name": "ID,Name,Email,Nome completo,Repositório\n1,,ana@example.com,Ana Lima,github.com/a/app\n2,,anonymous,Bia,github.com/a/app\n3,,anonymous,Caio\n",
	} {
		r, err := load(t, "r.csv", text, "")
		if got := brief(r); err != nil || got != twoTeams {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestAWorkbookReadsLikeItsCSV(t *testing.T) {
	var rows strings.Builder
	for i, cells := range [][]string{{"Turma"}, {"Nome", "RA", "Repo", "Email"}, {"Ana Lima", "", "github.com/a/app", "ana@example.com"}, {"Bia", "7", "github.com/a/app"}, {"Caio"}} {
		fmt.Fprintf(&rows, `<row r="%d">`, i+1)
		for j, cell := range cells {
			if cell != "" {
				fmt.Fprintf(&rows, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+j, i+1, cell)
			}
		}
		rows.WriteString("</row>")
	}
	var book bytes.Buffer
	archive := zip.NewWriter(&book)
	for name, text := range map[string]string{
		"xl/workbook.xml":            `<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="A" sheetId="1" r:id="rId1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet/>`,
		"xl/worksheets/sheet1.xml":   "<worksheet><sheetData>" + rows.String() + "</sheetData></worksheet>",
	} {
		part, err := archive.Create(name)
		if _, writeErr := part.Write([]byte(text)); errors.Join(err, writeErr) != nil {
			t.Fatal(err, writeErr)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	r, err := load(t, "r.xlsx", book.String(), "")
	if err != nil || brief(r) != twoTeams || fmt.Sprint(r.Others, r.Teams[0].Students[1].Others) != "[RA] [7]" {
		t.Errorf("%v\n%+v", err, r)
	}
}

func TestTheLaterAnswerToAFormWins(t *testing.T) {
	const header, early, late = "Carimbo de data/hora,Nome,Repo\n", "28/02/2027 10:00:00,Ana,old\n", "01/03/2027 09:00:00,Ana,new\n"
	for _, text := range []string{header + early + late, header + late + early, header + "2027-03-05T10:00:01Z,Ana,new\n2027-03-02,Ana,old\n"} {
		r, err := load(t, "r.csv", text, "")
		if err != nil || brief(r) != "Ana new []" || len(r.Notes) != 1 {
			t.Errorf("%v, %d notes\n%s", err, len(r.Notes), brief(r))
		}
	}
}

func TestColumnsSettleWhatHeadingsDoNot(t *testing.T) {
	r, err := load(t, "r.csv", "Quem,Com quem,\"Onde, exatamente\",Nome\nAna,Bia,x,y\n", "name=quem,repo=Onde, exatamente,name=Com quem")
	if err != nil || brief(r) != "Ana & Bia x []" {
		t.Errorf("%v\n%s", err, brief(r))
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
		{"name,repo\nJo\xe3o,x\n", msg.RosterEncodingID, ""},
		{"Turma\nnome,link,url\nAna,x,y\n", msg.RosterTwoColumnsID, "2"},
		{"name,repo\nAna,github.com/a/front github.com/a/back\n", msg.RosterTwoLinksID, "2"},
		{"name,repo\n\nLima, Ana,x\n", msg.RosterExtraCellsID, "3"},
		{"name,repo\n\"Ana\nLima\",x\n,y\n", msg.RosterNoNameID, "3"},
		{"name,repo\nAna;https://example.com/x\n", msg.RosterOneCellID, "2"},
		{"name,repo\nAna,x\n\"Bia,y\nCaio,z\n", msg.RosterOpenQuoteID, "3"},
		{"name,repo\nAna,x\nána,y\n", msg.RosterTwoRepositoriesID, "3"},
		{"name,repo,email\nAna,x,a@example.com\nBia,y,A@example.com\n", msg.RosterSharedEmailID, "3"},
		{"name,repo\n" + strings.Repeat("a,b\n", maxRows), msg.RosterTooLongID, ""},
	} {
		_, err := load(t, "r.csv", c.text, "")
		refusal, _ := errors.AsType[*msg.Error](err)
		if !msg.Is(err, c.id) || refusal.Arg("RowN") != c.row {
			t.Errorf("%.60q: %v, want %s in row %q", c.text, err, c.id, c.row)
		}
	}
}

func TestNamesakesAndThoseWithNoRepositoryStayApart(t *testing.T) {
	r, err := load(t, "r.csv", "name,repo,email\nAna,x,a@example.com\nAna,y,b@example.com\nBia,-\nCaio,-\n", "")
	if err != nil || len(r.Teams) != 4 {
		t.Errorf("%v\n%s", err, brief(r))
	}
}

func TestAnAddressIsShownWithoutItsToken(t *testing.T) {
	if got := Shown("https://ana:secret@example.com/a/app"); got != "https://example.com/a/app" {
		t.Error(got)
	}
}
