package secret

import (
	"math/rand/v2"
	"os"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/BurntSushi/toml"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// generate writes a random text that a pattern is likely to match, in printable ASCII.
func generate(b *strings.Builder, re *syntax.Regexp, random *rand.Rand) {
	repeat := func(least, most int) {
		const mostExtra = 80
		if most < 0 || most > least+mostExtra {
			most = least + mostExtra
		}
		for range least + random.IntN(most-least+1) {
			generate(b, re.Sub[0], random)
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		if re.Flags&syntax.FoldCase != 0 && random.IntN(2) == 0 {
			text = strings.ToLower(text)
		}
		b.WriteString(text)
	case syntax.OpCharClass:
		b.WriteRune(pickFrom(re.Rune, random))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		b.WriteByte(alnum[random.IntN(len(alnum))])
	case syntax.OpAlternate:
		generate(b, re.Sub[random.IntN(len(re.Sub))], random)
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpStar:
		repeat(0, 8)
	case syntax.OpPlus:
		repeat(1, 40)
	case syntax.OpRepeat:
		repeat(re.Min, re.Max)
	default:
		for _, part := range re.Sub {
			generate(b, part, random)
		}
	}
}

func pickFrom(ranges []rune, random *rand.Rand) rune {
	var choices []rune
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= min(pair[1], '~'); r++ {
			if unicode.IsPrint(r) || r == '\n' || r == '\t' {
				choices = append(choices, r)
			}
		}
	}
	return choices[random.IntN(len(choices))]
}

// The scanner runs gitleaks' rules without its detector, and only near their
// keywords. So it is held to that detector, on texts made from each rule's own pattern.
func TestAgreesWithGitleaksOwnDetector(t *testing.T) {
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	perRule := 4
	if os.Getenv("PARECER_THOROUGH") != "" {
		perRule = 100
	}
	surroundings := [][2]string{
		{"", ""}, {"const a = 1;\nconst value = \"", "\";\nrun();\n"}, {"# settings\r\n  ", " # in use\r\n"},
		{strings.Repeat("f(x);", 90) + " '", "' " + strings.Repeat("g(y);", 90)},
	}
	random := rand.New(rand.NewPCG(1, 2))
	var texts, secrets, extra int
	proved := map[string]bool{}
	var config struct{ Rules []struct{ ID, Regex string } }
	if _, err := toml.Decode(gitleaks.DefaultConfig, &config); err != nil {
		t.Fatal(err)
	}
	for _, rule := range config.Rules {
		if rule.Regex == "" {
			continue // it names a kind of file, and reads no text
		}
		pattern, err := syntax.Parse(rule.Regex, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		for i := range perRule {
			var sample strings.Builder
			generate(&sample, pattern, random)
			around := surroundings[i%len(surroundings)]
			text, path := around[0]+sample.String()+around[1], pathFor(rule.ID)
			theirs := detector.Detect(detect.Fragment{Raw: text, FilePath: path}) //nolint:staticcheck // the only call that takes a path
			ours := scan(path, text)
			texts++
			if len(theirs) == 0 && len(ours) > 0 {
				extra++
				t.Logf("%s: only we find %s in %q", rule.ID, ours[0].rule, sample.String())
			}
			for _, found := range theirs {
				secrets, proved[found.RuleID] = secrets+1, true
				if !slices.ContainsFunc(ours, func(m match) bool { return strings.Contains(text[m.start:m.end], found.Secret) }) {
					t.Errorf("%s: gitleaks finds %q in %q, and we do not", found.RuleID, found.Secret, sample.String())
				}
			}
		}
	}
	t.Logf("%d texts, %d secrets of %d rules; %d texts that only we flag", texts, secrets, len(proved), extra)
	// Our own rules, and tokens that end as prose does, explain a few.
	if len(proved) < 200 || extra > texts/50 {
		t.Errorf("%d rules were exercised, and we alone flag %d of %d texts", len(proved), extra, texts)
	}
}

// pathFor gives a file that a rule applies to.
func pathFor(rule string) string {
	paths := map[string]string{
		"freemius-secret-key": "a.php", "hashicorp-tf-password": "a.tf", "kubernetes-secret-yaml": "a.yaml", "nuget-config-password": "nuget.config",
	}
	if path, special := paths[rule]; special {
		return path
	}
	return "src/app.js"
}
