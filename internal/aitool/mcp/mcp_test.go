package mcp_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/aitool"
	"parecer/internal/aitool/mcp"
)

func formats(t *testing.T) (all []mcp.Format) {
	for _, described := range aitool.All() {
		files, err := described.ServerFiles()
		if err != nil || len(files) == 0 {
			t.Fatalf("%s: %d files, %v", described.ID, len(files), err)
		}
		for _, format := range files {
			if !aitool.IsSynced(format.Path) {
				t.Errorf("no tool.toml lists %s", format.Path)
			}
		}
		all = append(all, files...)
	}
	return all
}

var anyServer = rapid.Custom(func(t *rapid.T) mcp.Server {
	value := rapid.OneOf(rapid.StringMatching(`[^${}]{1,8}`), rapid.SampledFrom([]string{"${A}", "Bearer ${B}", `C:\x "y"`, "\x7f\n"}))
	table := rapid.MapOfN(rapid.SampledFrom([]string{"A", "B", "Authorization", "x.y z"}), value, 0, 3)
	s := mcp.Server{Name: rapid.SampledFrom([]string{"db", "my-db", "a.b/c"}).Draw(t, "name")}
	if rapid.Bool().Draw(t, "remote") {
		s.URL, s.Headers = value.Draw(t, "url"), table.Draw(t, "headers")
	} else {
		s.Command, s.Args, s.Env = value.Draw(t, "command"), rapid.SliceOfN(value, 0, 3).Draw(t, "args"), table.Draw(t, "env")
	}
	return s
})

func TestAToolGetsTheSameServerOrAReason(t *testing.T) {
	all := formats(t)
	rapid.Check(t, func(t *rapid.T) {
		s, format := anyServer.Draw(t, "server"), rapid.SampledFrom(all).Draw(t, "format")
		entry := format.Write(s)
		if entry.Text == nil {
			if len(entry.Lacking) == 0 {
				t.Fatal("left out with no reason")
			}
			return
		}
		file, err := format.File([]mcp.Entry{entry})
		if err != nil {
			t.Fatal(err)
		}
		back, err := format.Read(string(file))
		if err != nil || len(back) != 1 || back[0].Name != s.Name || back[0].Extra != nil || !format.Says(back[0], s) {
			t.Fatalf("read %+v, %v from\n%s", back, err, file)
		}
		// Where the tool has no way to name a variable, the server inherits it.
		if inherits := format.Variable == "" && format.Syntax != mcp.Codex; !inherits && !back[0].Equal(s) {
			t.Fatalf("read %+v from\n%s", back[0], file)
		}
	})
}

func TestSecretsBecomeVariables(t *testing.T) {
	token := "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"
	for given, want := range map[string]string{
		`"env":{"API_KEY":"hunter2","PORT":"1"}`:          `"env":{"API_KEY":"${API_KEY}","PORT":"1"}`,
		`"env":{"GH":"` + token + `"}`:                    `"env":{"GH":"${GH}"}`,
		`"env":{"URL":"mysql://a:hunter2@h/db"}`:          `"env":{"URL":"${URL}"}`,
		`"env":{"TOKEN":"${MINE:-hunter2}"}`:              `"env":{"TOKEN":"${MINE}"}`,
		`"env":{"H":"{\"Authorization\":\"Bearer x2\"}"}`: `"env":{"H":"${H}"}`,
		`"args":["--api-key","hunter2","--port","1"]`:     `"args":["--api-key","${DB_API_KEY}","--port","1"]`,
		`"args":["--token=a1","--token=b2"]`:              `"args":["--token=${DB_TOKEN}","--token=${DB_TOKEN_2}"]`,
		`"args":["-e","PGPASSWORD=hunter2"]`:              `"args":["-e","PGPASSWORD=${DB_PGPASSWORD}"]`,
		`"args":["--env=SENHA=hunter2"]`:                  `"args":["--env=SENHA=${DB_SENHA}"]`,
		`"args":["--header","Authorization: Bearer x2"]`:  `"args":["--header","Authorization: Bearer ${DB_AUTHORIZATION}"]`,
		`"args":["-c","serve --password hunter2 -v"]`:     `"args":["-c","serve --password ${DB_PASSWORD} -v"]`,
		`"args":["redis://:p@ss@h"]`:                      `"args":["redis://:${DB_PASSWORD}@h"]`,
		`"args":["` + token + `"]`:                        `"args":["${DB_SECRET}"]`,
		`"args":["https://h/?a=1&apiKey=hunter2&b=2"]`:    `"args":["https://h/?a=1&apiKey=${DB_APIKEY}&b=2"]`,
		`"headers":{"Authorization":"Bearer hunter2"}`:    `"headers":{"Authorization":"Bearer ${DB_TOKEN}"}`,
		`"headers":{"Authorization":"Basic aHVudGVy"}`:    `"headers":{"Authorization":"${DB_AUTHORIZATION}"}`,
		`"headers":{"X-Api-Key":"hunter2"}`:               `"headers":{"X-Api-Key":"${DB_API_KEY}"}`,

		`"env":{"MAX_TOKENS":"100","TOKEN":"${T}","USE_AUTH":"true"}`:       "",
		`"env":{"GOOGLE_CREDENTIALS":"./key.json"}`:                         "",
		`"args":["--no-auth","src","https://h:8080/a","@scope/pkg@1","-y"]`: "",
		`"args":["postgres://a:${PW}@h","--token","${T}"]`:                  "",
		`"headers":{"Accept":"text/plain","Authorization":"Bearer ${T}"}`:   "",
	} {
		servers, err := mcp.ReadSource(`{"mcpServers":{"db":{"command":"c",` + given + `}}}`)
		if err != nil {
			t.Fatal(err)
		}
		clean, variables := servers[0].WithoutSecrets()
		if (want == "") != (len(variables) == 0) {
			t.Errorf("%s: the variables are %q", given, variables)
		}
		if want == "" {
			want = given
		}
		if got := strings.ReplaceAll(string(mcp.Source().Write(clean).Text), `", "`, `","`); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", given, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"mcpServers":{"a":{"command":["x",1],"env":{"KEY":"${input:k}"},"args":null},"b":{"url":"https://a:b@c"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		servers, _ := mcp.ReadSource(text)
		for _, s := range servers {
			clean, _ := s.WithoutSecrets()
			if entry := mcp.Source().Write(clean); !json.Valid(entry.Text) {
				t.Errorf("wrote %s", entry.Text)
			}
		}
	})
}
