package secret

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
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

// The index is cut from the TOML by hand, so a new gitleaks must not change its layout unnoticed.
func TestIndexAgreesWithADecoder(t *testing.T) {
	type file struct {
		Rules []struct {
			ID         string
			Keywords   []string
			Allowlists []allowlist
		}
	}
	want := append(mustDecode[file](gitleaks.DefaultConfig).Rules, mustDecode[file](ownRules).Rules...)
	set := loadRules()
	if len(set.rules) != len(want) || len(want) < 200 {
		t.Fatalf("%d rules indexed, %d decoded", len(set.rules), len(want))
	}
	for i, w := range want {
		r := set.rules[i]()
		if r.ID != w.ID || len(r.allowlists()) != len(w.Allowlists) {
			t.Errorf("rule %d is %s with %d allowlists, want %s with %d", i, r.ID, len(r.allowlists()), w.ID, len(w.Allowlists))
		}
		for _, word := range w.Keywords {
			if !slices.ContainsFunc(set.keywords[pair(word, 0)], func(k keyword) bool { return k.text == word && k.rule == i }) {
				t.Errorf("%s: keyword %q is not indexed", w.ID, word)
			}
		}
		patterns := []*pattern{r.Regex, r.Path}
		for _, list := range append(r.allowlists(), set.global()) {
			patterns = slices.Concat(patterns, list.Paths, list.Regexes)
		}
		for _, p := range patterns {
			if p == nil {
				continue
			}
			if _, err := regexp.Compile(p.source); err != nil {
				t.Errorf("%s: %v", w.ID, err)
			}
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, s := range samples() {
		f.Add(s.before + s.secret + s.after)
	}
	f.Fuzz(func(t *testing.T, text string) {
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
