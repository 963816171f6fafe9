//go:build unix

package cmd

import (
	"html"
	"net/http"
	"net/url"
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
tutor) echo 'A total is a sum.'; exit ;;
code-reviewer) grep -q quantity cart.mjs || echo 'High | cart.mjs:2 | the quantity is ignored | multiply the price by it' ;;
revisor-codigo) grep -q quantity cart.mjs || echo 'High | cart.mjs:2 | a quantidade é ignorada | multiplique o preço por ela' ;;
esac
echo 'NO FINDINGS'
END
chmod +x ../reviewer
mkdir .agents
printf '[review]\nbackends = ["scripted"]\n[backends.scripted]\ncommand = ["../reviewer"]\n' >.agents/config.local.toml
`

// scriptedAgent stands in for the AI tool. It takes the step that parecer names, as the workflows tell an agent to.
// TITLE, HEADING and CRITERIA are in the tutorial's language.
const scriptedAgent = `
build() {
	printf 'import test from "node:test";\nimport "./cart.mjs";\ntest("AC%s", () => {});\n' "$1" >"cart$1.test.mjs"
	printf 'export function total(items) {\n  return %s;\n}\n' "$2" >cart.mjs
	if parecer review --task "$1"; then parecer explain after --task "$1"; else [ $? = 1 ]; fi
}
case $CHAT:$(parecer task --json | tr -d ' \n') in
/parecer-issue*'"step":"new-spec"'*)
	parecer spec new 1 "$TITLE"
	printf '\n## %s\n\n%s' "$HEADING" "$CRITERIA" >>"$(echo specs/1-*/spec.md)" ;;
/parecer-issue*'"step":"plan"'*)
	printf '## Tasks\n\n- [ ] Task 1: add up (AC1)\n- [ ] Task 2: refuse (AC2)\n' >"$(echo specs/1-*)/plan.md"
	parecer review --plan; git add -A; git commit -qm Plan ;;
/parecer-task*'"action":"build"'*) build 1 'items.reduce((sum, item) => sum + item.price, 0)' ;;
/parecer-task*'"action":"fix"'*) build 1 'items.reduce((sum, item) => sum + item.price * item.quantity, 0)' ;;
/parecer-task*'"number":"2"'*) build 2 'items.some((item) => item.quantity < 0) ? NaN : 0' ;;
*) false ;;
esac
`

// reader follows a tutorial.
type reader struct {
	site
	address, view string // of the page
}

func (r *reader) page() string {
	_, page := r.request(r.address+r.view, nil)
	return page
}

// press follows the page's link with these words, or sends the form of its button as a browser would.
func (r *reader) press(words string) {
	r.t.Helper()
	page := r.page()
	if link := regexp.MustCompile(`href="([^"]*)"[^>]*>` + words + `</a>`).FindStringSubmatch(page); link != nil {
		r.view = html.UnescapeString(link[1])
		return
	}
	end := strings.Index(page, ">"+words+"</button>")
	if end < 0 {
		r.t.Fatalf("the page has no %q:\n%s", words, page)
	}
	form, button := page[strings.LastIndex(page[:end], "<form"):end], page[strings.LastIndex(page[:end], "<button"):end]
	sent := url.Values{"version": {versionOf(page)}}
	for _, field := range regexp.MustCompile(`(?:<input type="hidden"|^<button[^>]*?) name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(button+form, -1) {
		sent.Set(field[1], html.UnescapeString(field[2]))
	}
	if status, said := r.request(r.address, sent); status != http.StatusOK {
		r.t.Fatalf("%s: %s", words, said)
	}
	r.view = ""
}

// A tutorial's sh blocks are run, its chat blocks go to the scripted agent, and each button that it names is pressed.
// A text block must be on the page, or in the output of the commands before it.
func TestTutorials(t *testing.T) {
	slow(t)
	t.Parallel()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("the tutorial's project needs node")
	}
	step := regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$|(?:press|aperte) \\*\\*(.+?)\\*\\*")
	for file, words := range map[string]string{
		"tutorial.md": "TITLE='Cart total' HEADING='Acceptance criteria'", "pt-BR/tutorial.md": "TITLE='Total do carrinho' HEADING='Critérios de aceite'",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			r, text, output := reader{site: newSite(t)}, readFile(t, "../docs/guide/"+file), ""
			criteria := regexp.MustCompile("(?s)```markdown\n(.*?)```").FindStringSubmatch(text)[1]
			variables := "PATH=$PATH:'" + filepath.Dir(node) + "' " + words + " CRITERIA='" + criteria + "'\n"
			r.must("preparing", scriptedReader)
			for _, found := range step.FindAllStringSubmatch(text, -1) {
				switch kind, label, body, button := found[1], found[2], found[3], found[4]; {
				case button != "":
					r.press(button)
				case label == "page":
					r.address = r.servePage()
				case kind == "sh":
					output = r.must(body, variables+body)
				case kind == "chat":
					r.must(body, variables+"CHAT='"+body+"'\n"+scriptedAgent)
				case kind == "text" && !strings.Contains(output+r.page(), strings.TrimSpace(body)):
					t.Errorf("the tutorial shows %q, and the output is\n%s", body, output)
				}
			}
			if rounds := r.must("reading the remote", "git -C ../remote.git log --all --name-only"); strings.Count(rounds, "/round.toml") != 5 {
				t.Errorf("want five rounds on the remote:\n%s", rounds)
			}
		})
	}
}
