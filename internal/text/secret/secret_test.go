package secret

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

const (
	alnum = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	hex   = "0123456789abcdef"
)

// madeUp builds a random value, so that this file holds no secret.
func madeUp(alphabet string, n int) string {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	value := make([]byte, n)
	for i := range value {
		value[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(value)
}

func privateKey() string {
	return "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(madeUp(alnum, 64)+"\n", 50) + "-----END RSA PRIVATE KEY-----"
}

type sample struct{ rule, before, secret, after string }

func samples() []sample {
	return []sample{
		{genericRule, "API_KEY=", madeUp(alnum, 32), ""},
		{genericRule, `  "clientSecret": "`, madeUp(alnum, 40), `",`},
		{"aws-access-token", "id ", "AKIA" + madeUp("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16), ""},
		{"github-pat", "token = ", "ghp_" + madeUp(alnum, 36), ""},
		{"gcp-api-key", "High | a.js:3 | it holds (", "AIza" + madeUp(alnum, 35), "), in the clear"},
		{"stripe-access-token", "it leaks ", "sk_live_" + madeUp(alnum, 24), ". Remove it"},
		{"groq-api-key", "new Groq('", "gsk_" + madeUp(alnum, 52), "')"},
		{"openrouter-api-key", "Bearer ", "sk-or-v1-" + madeUp(hex, 64), ""},
		{"anthropic-token", "", "sk-ant-oat01-" + madeUp(alnum, 95), ""},
		{"database-url-password", "postgres://app:", madeUp(alnum, 20), "@db.host.test/app"},
		{"jwt", "", "eyJ" + madeUp(alnum, 30) + ".eyJ" + madeUp(alnum, 3000) + "." + madeUp(alnum, 43), ""},
		{"jwt-base64", "", "ZXlK" + "aGJHY2lPaU" + madeUp(alnum, 90) + "==", ""},
		{"private-key", "", privateKey(), ""},
	}
}

func TestSecretsAreFoundAndMaskedWhereverTheyStand(t *testing.T) {
	filler := rapid.SliceOfN(rapid.SampledFrom([]string{"", "// the key is elsewhere", "ação", "token := next()", strings.Repeat("ask ", 200)}), 0, 6)
	for _, s := range samples() {
		t.Run(s.rule, rapid.MakeCheck(func(t *rapid.T) {
			eol := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "eol")
			above, below := filler.Draw(t, "above"), filler.Draw(t, "below")
			around := func(value string) string {
				return strings.Join(slices.Concat(above, []string{s.before + value + s.after}, below), eol)
			}
			if diff := cmp.Diff([]Hit{{len(above) + 1, s.rule}}, Find("src/app.js", around(s.secret))); diff != "" {
				t.Fatal(diff)
			}
			masked, changed := Mask(around(s.secret))
			if want := around(Masked + strings.Repeat("\n", strings.Count(s.secret, "\n"))); masked != want || !changed {
				t.Fatalf("masked to %q, want %q", masked, want)
			}
			if hits := Find("reviews/reply.md", masked); hits != nil {
				t.Fatalf("masked text still has %v", hits)
			}
		}))
	}
}

func TestWhatIsNoSecret(t *testing.T) {
	for path, text := range map[string]string{
		".env.example":          "API_KEY=your-api-key-here\nSECRET=changeme\nTOKEN=\nJWT_SECRET=<secret>\nOPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx\nDB=postgres://user:password1234@db.host.test/app\n",
		".env":                  "API_KEY=your-api-key-123456\nPRIVATE_KEY=./keys/server-2024.pem\nTOKEN=${OTHER_TOKEN_VALUE_1}\n",
		"package-lock.json":     `"token": "` + madeUp(alnum, 60) + `"`,
		"uv.lock":               `api-key = "` + madeUp(hex, 64) + `"`,
		"pubspec.lock":          `oauth: "` + madeUp(hex, 64) + `"`,
		".agents/manifest.toml": `".claude/agents/auth.md" = "` + madeUp(hex, 64) + `"`,
		"allowed.js":            "const key = '" + madeUp(alnum, 32) + "' // parecer:allow",
		"public.js":             "const publicKey = '" + madeUp(alnum, 32) + "'",
		"code.ts":               "const apiKey = process.env.API_KEY;\nconst token = await fetchAccessToken(user);",
		"aws.md":                "AKIAIOSFODNN7EXAMPLE",
	} {
		if hits := Find(path, text); hits != nil {
			t.Errorf("%s: %v", path, hits)
		}
	}
}

func TestMarkCoversItsOwnLineOnly(t *testing.T) {
	line := "key = '" + madeUp(alnum, 32) + "'"
	got := Find("a.py", line+"\n"+line+" # parecer:allow\n"+line)
	if diff := cmp.Diff([]Hit{{1, genericRule}, {3, genericRule}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestRealDotenvIsHeldToMore(t *testing.T) {
	text := "PORT=3000\nPAYMENT_SECRET=test-admin-" + madeUp(hex, 20) + "\n"
	if diff := cmp.Diff([]Hit{{2, dotenvRule}}, Find("api/.env.local", text)); diff != "" {
		t.Error(diff)
	}
	if hits := Find("api/.env.example", text); hits != nil {
		t.Errorf("the example has %v", hits)
	}
}

func TestSecretAtTheEndOfAMinifiedFile(t *testing.T) {
	text := strings.Repeat("a.key(b,c);", 20_000) + `x={apiKey:"` + madeUp(alnum, 32) + `"}`
	if diff := cmp.Diff([]Hit{{1, genericRule}}, Find("app.js", text)); diff != "" {
		t.Error(diff)
	}
}

// A pattern is compiled at its first use, which must never be the moment when it turns out to be wrong.
func TestEveryPatternCompiles(t *testing.T) {
	set := loadRules()
	if len(set.Rules) < 200 {
		t.Fatalf("only %d rules were read", len(set.Rules))
	}
	for _, r := range set.Rules {
		patterns := []*pattern{r.Regex, r.Path}
		for _, list := range append(r.Allowlists, set.Allowlist) {
			patterns = slices.Concat(patterns, list.Paths, list.Regexes)
		}
		for _, p := range patterns {
			if p == nil {
				continue
			}
			if _, err := regexp.Compile(p.source); err != nil {
				t.Errorf("%s: %v", r.ID, err)
			}
		}
	}
}

func TestAFileIsScannedWhole(t *testing.T) {
	token := "ghp_" + madeUp(alnum, 36)
	line := "\n" + token + "\n"
	inUTF16 := []byte{0xff, 0xfe}
	for _, c := range []byte(line) {
		inUTF16 = append(inUTF16, c, 0)
	}
	files := map[string]string{"nul.js": "\x00" + line, "powershell.txt": string(inUTF16), "logo.svg": line, "package-lock.json": line}
	// The token lies across the end of the first block, and across the end of what that block can see.
	for _, before := range []int{4<<20 - 2*blockAhead - 9, 4<<20 - 9} {
		files[fmt.Sprint(before)] = strings.Repeat(" ", before) + line + strings.Repeat(" ", 1<<17)
	}
	for path, text := range files {
		found, err := Scan(path, strings.NewReader(text))
		if want := []Found{{Hit{2, "github-pat"}, token, false}}; err != nil || !slices.Equal(found, want) {
			t.Errorf("%s: found %v, %v", path, found, err)
		}
	}
}

func TestWhichEnvValuesAreSecret(t *testing.T) {
	random := madeUp(alnum, 20)
	for line, want := range map[string]string{
		"PORT=3000": "", "APP_NAME=ShoppingCartService2024": "", "MODEL=Mixtral-8x7B-Instruct-v0.1": "", "DB_PASSWORD=root": "",
		"API_URL=https://abc1d2e3f4g5.host.test/v1": "", "TOKEN_URL=https://host.test/oauth/token": "", "AUTH_MODEL=accounts.CustomUser": "",
		"DB=postgres://shop@localhost:5432/shop": "", "DB=postgres://shop:${PASSWORD}@localhost/shop": "", "JWT_SECRET=changeme": "",

		"STRIPE=" + random:                                      random,
		"export DB_SENHA = 'minha senha' # local\r":             "minha senha",
		"# OLD_KEY=\"" + random + "\"":                          random,
		"DB_PASSWORD=senha123\r":                                "senha123",
		"ADMIN=S3nh@F0rte!24":                                   "S3nh@F0rte!24",
		"DB=mysql://shop:p@ss/word1@localhost:3306/shop":        "p@ss/word1",
		"DB=Server=localhost;User=sa;Password=forte2024;Pool=1": "forte2024",
		"HOOK=https://host.test/hooks/" + random + "?v=2":       random,
	} {
		var got string
		for _, s := range envSecrets(line) {
			got += line[s.start:s.end]
		}
		if got != want {
			t.Errorf("%s: the secret is %q, want %q", line, got, want)
		}
	}
}

func TestLearnedValuesAreMaskedInAnyText(t *testing.T) {
	t.Cleanup(func() { known.set = nil })
	LearnEnvFile([]byte("\ufeffA_PASSWORD=um%40dois3\nB_PASSWORD=postgres\nC_KEY=fixture-0001 # parecer:allow\nD_KEY=\"first0line\nsecond0line\"\n"))
	LearnKey("lm-studio")
	LearnVariables([]string{"SERVICE_TOKEN=tok-000111", "COMMIT=" + madeUp(hex, 40)})
	kept := " postgres fixture-0001 lm-studio " + madeUp(hex, 40)
	if got, _ := Mask("um%40dois3 um@dois3 second0line tok-000111" + kept); got != "[masked] [masked] [masked] [masked]"+kept {
		t.Errorf("masked to %q", got)
	}
}

func TestHideFolder(t *testing.T) {
	for _, c := range []struct{ folder, text, want string }{
		{"/home/ana", "/home/ana/a:/home/ana:/home/ana file:///home/ana/b", "~/a:~:~ file://~/b"},
		{"/home/ana", "/home/anabela /srv/home/ana", "/home/anabela /srv/home/ana"},
		{`C:\Users\Ana Lú`, `c:/users/ana lú/a "C:\\Users\\Ana Lú\\b" /c/Users/Ana%20Lú`, `~/a "~\\b" ~`},
		{"/", "/etc", "/etc"},
	} {
		if got := HideFolder(c.text, c.folder, "~"); got != c.want {
			t.Errorf("%s became %s", c.text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.before + s.secret + s.after)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = string(decoded([]byte(text)))
		masked, changed := Mask(text)
		if strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Error("the number of lines changed")
		}
		if changed != (Find("", text) != nil) {
			t.Error("Find and Mask disagree")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < 5<<20; i++ {
		fmt.Fprintf(&text, "const task%d = await api.get(`/tasks/${key}`, { token: session.accessToken });\nreturn items.length;\n", i)
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		Find("src/app.js", text.String())
	}
}
