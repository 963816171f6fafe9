//go:build unix

package cmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
)

// cartStory starts a story with a draft spec.
const cartStory = `
parecer spec new 12 'Cart total'
cat >specs/12-cart-total/spec.md <<'END'
---
issue: 12
status: draft
---

# Cart total

## Story

As a shopper, I want to see what my cart costs, so that the checkout holds no surprise.

## Acceptance criteria

- [ ] **AC1** Given two items, when I open the cart, then the total is their sum.
- [ ] **AC2** Given a coupon, when I apply it, then the total drops, and never below zero.

## Open questions

- Do coupons add up?
END
`

const cartPlan = `
printf '## Tasks\n\n- [ ] Task 1: Add up the cart (AC1)\n- [ ] Task 2: Apply a coupon (AC2)\n- [ ] Task 3: Show the total at the checkout\n' >specs/12-cart-total/plan.md
git add -A && git commit -qm Plan
printf '**The idea.** A total is a *fold*: start at zero, and add the price of each item.\n\nWhat should an empty cart cost?' >$FAKE/tutor
`

const cartWork = `
mkdir -p src
cat >src/cart.js <<'END'
import { priceOf } from "./prices.js"

export function total(items) {
  let sum = 0
  for (let i = 1; i < items.length; i++) {
    sum += priceOf(items[i]) * items[i].count
  }
  return sum
}
END
printf 'test("AC1 adds up two items", () => {\n  expect(total([pen, pad])).toBe(700)\n})\n' >src/cart.test.js
printf '%s\n' 'High | src/cart.js:5 | The loop starts at 1, so the first item is never charged. | Start at 0.' \
	'High | src/cart.js:6 | A price could be negative. | Check it here.' >$FAKE/code-reviewer
printf '%s\n' 'High | src/cart.js:5 | O laço começa em 1, então o primeiro item nunca é cobrado. | Comece em 0.' \
	'High | src/cart.js:6 | Um preço poderia ser negativo. | Confira aqui.' >$FAKE/revisor-codigo
`

// servePage runs "parecer ui" until the test ends, and gives its address.
func (s site) servePage() string {
	s.t.Helper()
	server := s.command("exec parecer ui --no-open")
	out, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		s.t.Fatal("parecer ui did not start", err)
	}
	s.t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		if err := server.Wait(); err != nil {
			s.t.Errorf("after Ctrl-C: %v", err)
		}
	})
	address, _ := bufio.NewReader(out).ReadString('\n')
	return strings.TrimSpace(address)
}

// request gets an address, or posts a form to it. headers are names and values in turn.
func (s site) request(address string, form url.Values, headers ...string) (status int, body string) {
	s.t.Helper()
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	r, _ := http.NewRequestWithContext(s.t.Context(), method, address, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	answer, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	text, _ := io.ReadAll(answer.Body)
	return answer.StatusCode, string(text)
}

// versionOf is what a page sends with each action, to say what its reader saw.
func versionOf(page string) string {
	return regexp.MustCompile(`data-version="(\w+)"`).FindStringSubmatch(page)[1]
}

func TestThePageRefusesStrangersAndStaleDecisions(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.must("preparing", published+cartStory+`echo '<script>alert(1)</script> <!-- hidden --> ![x](http://a.test/x) [y](javascript:go())' >>specs/12-cart-total/spec.md`)
	address := s.servePage()
	approval := func() url.Values {
		_, page := s.request(address+"?view=spec", nil)
		if strings.Contains(page, "<script>alert") || strings.Contains(page, "<img") || strings.Contains(page, `href="javascript`) ||
			!strings.Contains(page, "&lt;!-- hidden --&gt;") {
			t.Errorf("the spec's text did not stay text:\n%s", page)
		}
		return url.Values{"action": {"approve"}, "version": {versionOf(page)}}
	}
	form := approval()
	root := address[:strings.LastIndex(address[:len(address)-1], "/")+1]
	for what, attempt := range map[string][]string{
		"no token": {root}, "another token": {root + "AAAA/"}, "a file with no token": {root + "page.js"},
		"another origin": {address, "Origin", "http://a.test"}, "a sandboxed frame": {address, "Origin", "null"},
		"another host name": {address, "Host", "a.test"},
	} {
		for _, sent := range []url.Values{nil, form} {
			if status, _ := s.request(attempt[0], sent, attempt[1:]...); status != http.StatusForbidden {
				t.Errorf("%s: status %d", what, status)
			}
		}
	}
	s.must("editing", `echo '- [ ] **AC3** Everything is free.' >>specs/12-cart-total/spec.md`)
	if _, said := s.request(address, form); !strings.Contains(said, "changed while you were reading") {
		t.Errorf("a stale approval was told: %s", said)
	}
	s.must("checking", "grep -q 'status: draft' specs/12-cart-total/spec.md")
	if status, said := s.request(address, approval()); status != http.StatusOK {
		t.Errorf("a fresh approval was told: %s", said)
	}
	s.must("checking", "git show HEAD:specs/12-cart-total/spec.md | grep -q 'status: approved'")

	s.must("a task with no quota", cartPlan+"echo 'exit 11' >$FAKE/reply; echo 'total()' >cart.js; parecer task --commit")
	if _, page := s.request(address, nil); !strings.Contains(page, "review owed") || !strings.Contains(page, "/parecer-task 2") {
		t.Errorf("the page shows no owed review, or no way on:\n%s", page)
	}
}

// visit loads an address.
func (b *browser) visit(address string) {
	loaded := b.events["Page.loadEventFired"]
	b.call("Page.navigate", fmt.Sprintf(`{"url": %q}`, address))
	for b.events["Page.loadEventFired"] == loaded {
		b.receive()
	}
}

func (b *browser) evaluate(expression string) string {
	b.t.Helper()
	script, _ := json.Marshal(expression)
	return b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %s, "awaitPromise": true}`, script)).Result.Value
}

// await waits until the page has an element, and no action is under way.
func (b *browser) await(selector string) {
	b.t.Helper()
	lacking := b.evaluate(fmt.Sprintf(`(async () => {
		for (let i = 0; i < 1200; i++) {
			if (document.querySelector(%q) && !document.querySelector("[aria-busy]")) return ""
			await new Promise((go) => setTimeout(go, 50))
		}
		return document.body.innerText
	})()`, selector))
	if lacking != "" {
		b.t.Fatalf("the page has no %s:\n%s", selector, lacking)
	}
}

// activate reaches an element with Tab alone, and presses Enter.
func (b *browser) activate(selector string) {
	b.t.Helper()
	b.await(selector)
	// The page may have been drawn while the agent was at work, and a decision on that version is rightly refused.
	b.evaluate(`refresh().then(() => "")`)
	for range 100 {
		if b.evaluate(fmt.Sprintf("String(document.activeElement.matches(%q))", selector)) == "true" {
			b.press("Enter")
			return
		}
		b.press("Tab")
	}
	b.t.Fatalf("Tab does not reach %s", selector)
}

// look checks that the page fits a laptop's screen and half of one, and that it has every label.
func (b *browser) look(name string) {
	b.t.Helper()
	b.evaluate(`document.querySelector("#notice .close").click(); scrollTo(0, 0)`)
	for _, width := range []int{683, 1366} {
		b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width": %d, "height": 900, "deviceScaleFactor": 1, "mobile": false}`, width))
		b.expect(name+" fits", "document.documentElement.scrollWidth <= innerWidth", "true")
		b.shoot(fmt.Sprintf("page-%s-%d", name, width))
	}
	b.expect(name+" has its labels", `document.body.innerHTML.match(/web\.label-[\w-]*/g)`, "null")
}

func TestATaskOnThePageWithTheKeyboardAlone(t *testing.T) {
	slow(t)
	for _, language := range []string{"en", "pt-BR"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			b, s := newBrowser(t), newSite(t)
			s.must("preparing", strings.Replace(published, "--yes", "--yes --language "+language, 1))
			address := s.servePage()
			b.visit(address)
			b.look(language + "-start")

			s.must("the agent's spec", cartStory)
			b.await("a.primary")
			b.visit(address + "?view=spec")
			b.look(language + "-spec")
			b.activate("#approve")
			b.await(".decision")

			s.must("the agent's plan", cartPlan)
			b.visit(address)
			b.activate("#explain-before")
			b.await(".lesson strong")
			b.look(language + "-lesson")

			s.must("the agent's work", cartWork)
			b.activate("#review")
			b.await(".finding .marked")
			b.expect("the finding's line", `document.querySelector(".marked code").textContent.trim()`, "for (let i = 1; i < items.length; i++) {")
			b.look(language + "-findings")
			b.activate(`[id$="F1/explain"]`)
			b.await(".finding .lesson")
			b.activate(`[id$="F1/accept"]`)
			b.await(".finding .decision")
			b.activate(`[id$="F2/ask"]`)
			b.call("Input.insertText", `{"text": "priceOf <b>never</b> gives one"}`)
			// What is being typed outlives a change to the page.
			s.must("the agent's note", "echo later >notes.txt")
			b.await(`.files li:nth-child(3)`)
			b.press("Enter")
			b.await(`[id$="/F2"] .decision`)
			b.expect("the reason stays text", `document.querySelector('[id$="/F2"] .decision').textContent.endsWith("<b>never</b> gives one")`, "true")
			b.look(language + "-decided")

			s.must("the agent's fix", "rm notes.txt $FAKE/code-reviewer $FAKE/revisor-codigo; sed -i.old 's/i = 1/i = 0/' src/cart.js; rm src/*.old; parecer review --task 1")
			b.activate("#commit")
			b.await(".tasks .done")
			s.must("more work", "echo 'export const coupon = 0' >src/coupon.js")
			b.await("#save .count")
			b.activate("#save summary")
			b.look(language + "-save")
			b.activate("#save-now")
			b.await("#save:not([open]):not(:has(.count))")
			s.must("checking the remote", "git --git-dir ../remote.git show 12-cart-total:src/coupon.js; git log -1 --format=%s HEAD~ | grep -q '1: Add up the cart'")

			b.visit(address + "?view=defence")
			b.expect("the first criterion's tests, code and decisions", `["src/cart.test.js:1", "i = 0", "src/cart.js:5", "gives one"].filter(
				(text) => !document.querySelector(".criterion").textContent.includes(text))`, "")
			b.activate(".criterion summary")
			b.look(language + "-defence")
			if len(b.problems) > 0 {
				t.Errorf("the page reported %q", b.problems)
			}
		})
	}
}
