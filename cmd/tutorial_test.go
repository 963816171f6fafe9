//go:build unix

package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// scriptedReader is a reviewer that knows the tutorial's one fault.
const scriptedReader = `
git init -q --bare ../remote.git
git config --global url."$PWD/../remote.git".insteadOf https://github.com/YOU/cart.git
cat >../reviewer <<'END'
#!/bin/sh
case $PARECER_ROLE in
code-reviewer) grep -q quantity cart.mjs || echo 'High | cart.mjs:2 | the quantity is ignored | multiply the price by it' ;;
revisor-codigo) grep -q quantity cart.mjs || echo 'High | cart.mjs:2 | a quantidade é ignorada | multiplique o preço por ela' ;;
esac
echo 'NO FINDINGS'
END
chmod +x ../reviewer
mkdir .agents
printf '[review]\nbackends = ["scripted"]\n[backends.scripted]\ncommand = ["../reviewer"]\n' >.agents/config.local.toml
`

// A tutorial's sh blocks are run, a block that names a file is written there,
// and a text block must be in the output of the commands before it.
func TestTutorials(t *testing.T) {
	slow(t)
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("the tutorial's project needs node")
	}
	block := regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")
	for _, page := range []string{"tutorial.md", "pt-BR/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			s, output := newSite(t), ""
			s.must("preparing", scriptedReader)
			for _, found := range block.FindAllStringSubmatch(readFile(t, "../docs/guide/"+page), -1) {
				switch kind, label, body := found[1], found[2], found[3]; kind {
				case "text":
					for line := range strings.Lines(body) {
						if !strings.Contains(output, line) {
							t.Errorf("the page shows %q, and the output is\n%s", line, output)
						}
					}
				case "sh":
					if label == "blocked" {
						body = "if " + body + "then false; else [ $? = 1 ]; fi"
					}
					output = s.must(body, "PATH=$PATH:'"+filepath.Dir(node)+"'\n"+body)
				default:
					if err := os.WriteFile(filepath.Join(s.dir, "repo", label), []byte(body), 0o666); err != nil {
						t.Fatal(err)
					}
				}
			}
			if rounds := s.must("reading the remote", "git -C ../remote.git log --all --name-only"); strings.Count(rounds, "/round.toml") != 5 {
				t.Errorf("want five rounds on the remote:\n%s", rounds)
			}
		})
	}
}
