package debug

import (
	"strings"
	"testing"
)

func TestALineHoldsNoSecret(t *testing.T) {
	t.Setenv("SOME_SERVICE_TOKEN", "from-the-environment")
	Hide("stored-for-a-service")
	for text, want := range map[string]string{
		"git push https://ana:p@ss@example.com/a.git main":   "git push https://[masked]@example.com/a.git main",
		"git fetch https://justatoken@example.com/a.git":     "git fetch https://[masked]@example.com/a.git",
		"GET https://example.com/v1?key=abc&page=2":          "GET https://example.com/v1?key=[masked]&page=2",
		"review --api-key abc --model m":                     "review --api-key [masked] --model m",
		`sh -c 'DB_PASSWORD="a b" npm test'`:                 `sh -c 'DB_PASSWORD=[masked] npm test'`,
		"curl -H 'Authorization: Bearer abc' x":              "curl -H 'Authorization: Bearer [masked]' x",
		"tool from-the-environment stored-for-a-service":     "tool [masked] [masked]",
		"tool ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8": "tool [masked]",
		"git diff a\n::error::b\x1b[2J":                      `git diff a\n::error::b\x1b[2J`,
		"parecer backends add groq --key-stdin --model m":    "parecer backends add groq --key-stdin --model m",
		"git push git@example.com:ana/ação.git":              "git push git@example.com:ana/ação.git",
	} {
		if got := line(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestALongLineIsCutAfterMasking(t *testing.T) {
	Hide("stored-for-a-service")
	got := line(strings.Repeat(" ", maxLine-6) + "stored-for-a-service and more")
	if strings.Contains(got, "stored") || !strings.HasSuffix(got, "...") {
		t.Errorf("the line ends in %q", strings.TrimSpace(got))
	}
}
