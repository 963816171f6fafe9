package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"parecer/internal/story/spec"
	"parecer/internal/text/msg"
)

func TestApproval(t *testing.T) {
	for text, want := range map[string]bool{
		"---\nstatus: approved\n---\n":                           true,
		"---\nissue: 4\nStatus: APROVADA\n---":                   true,
		"---\nstatus: \"aprovado\" # rascunho | aprovada\n---\n": true,
		"\n\n---  \ntitle: a: b\nstatus:aprovada\n---\n":         true,
		"---\nstatus: rascunho   # rascunho | aprovada\n---\n":   false,
		"---\nstatus: not approved\n---\n":                       false,
		"---\nstatus: rascunho | aprovada\n---\n":                false,
		"---\n# status: approved\n---\n":                         false,
		"---\nreview:\n  status: approved\n---\n":                false,
		"---\nstatus: approved\nstatus: draft\n---\n":            false,
		"---\nstatus: approved\n":                                false,
		"# Title\n---\nstatus: approved\n---\n":                  false,
	} {
		if got := spec.Parse(text).Approved; got != want {
			t.Errorf("%q: approved = %v", text, got)
		}
		if approved := spec.Approve(text); !spec.Parse(approved).Approved || want && approved != text {
			t.Errorf("Approve(%q) = %q", text, approved)
		}
	}
}

func TestApproveKeepsEverythingElse(t *testing.T) {
	for before, after := range map[string]string{
		"\ufeff---\r\nstatus: rascunho   # rascunho | aprovada\r\n---\r\nstatus: draft\r\n": "\ufeff---\r\nstatus: aprovada   # rascunho | aprovada\r\n---\r\nstatus: draft\r\n",
		"---\nstatus: 'draft'\n---\n": "---\nstatus: 'approved'\n---\n",
		"---\nstatus: # later\n---\n": "---\nstatus: approved # later\n---\n",
		"---\nissue: 3\n---\n# T\n":   "---\nissue: 3\nstatus: approved\n---\n# T\n",
		"\ufeff# T\r\n":               "\ufeff---\r\nstatus: approved\r\n---\r\n\r\n# T\r\n",
	} {
		if got := spec.Approve(before); got != after {
			t.Errorf("Approve(%q) = %q", before, got)
		}
	}
}

const story = "---\nstatus: aprovada\n---\n# US04 — Critérios de aceite do cupom\n\n- not a criterion\n\n%s\n\n" +
	"<!--\n- [ ] an example in a comment\n-->\n### Caminho feliz\n" +
	"- [ ] **CA1 — Dado** um cupom, **então** há desconto\n  - [ ] a detail\n- [x] **CA3a — Rótulo:** tardio\n-\n\n" +
	"```\n- [ ] in a fence\n```\n### Erros\n1. sem id\n\n## Fora de escopo\n- frete\n"

func TestCriteria(t *testing.T) {
	want := []string{"**CA1 — Dado** um cupom, **então** há desconto\n  - [ ] a detail", "**CA3a — Rótulo:** tardio", "sem id"}
	for _, heading := range []string{
		"## Critérios de aceite", "## 3. ✅ CRITERIOS DE ACEITAÇÃO", "## Acceptance Criteria (draft)", "Acceptance criteria\n---", "## Criteria",
	} {
		got := spec.Parse(fmt.Sprintf(story, heading))
		if diff := cmp.Diff(want, got.Criteria); diff != "" || got.Title != "US04 — Critérios de aceite do cupom" {
			t.Errorf("%s: title %q\n%s", heading, got.Title, diff)
		}
	}
	for _, text := range []string{"**Acceptance criteria:**\n\n* one\n", "# Acceptance criteria\n- one\n", "## Acceptance criteria\n**Happy path**\n- one\n",
		"##\u00a0Acceptance\u00a0criteria\n-\u00a0one\n"} {
		if got := spec.Parse(text).Criteria; len(got) != 1 {
			t.Errorf("%q: %q", text, got)
		}
	}
}

func TestACriterionEndsWithItsList(t *testing.T) {
	got := spec.Parse("## Acceptance criteria\n\n- It adds up\n\nA remark.\n").Criteria
	if diff := cmp.Diff([]string{"It adds up"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCriteriaUnderAnEmptyBulletCount(t *testing.T) {
	got := spec.Parse("## Acceptance criteria\n\n- \n  - [ ] one\n  - [ ] two\n- three\n").Criteria
	if diff := cmp.Diff([]string{"one", "two", "three"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDigestIgnoresOnlyTicksAndLayout(t *testing.T) {
	text := fmt.Sprintf(story, "## Critérios de aceite")
	for _, edit := range []struct {
		from, to string
		same     bool
	}{
		{"[ ] **CA1", "[X] **CA1", true}, {"[ ] a detail", "[x] a detail", true}, {"\n", "\r\n", true}, {"frete\n", "frete  \n\n", true},
		{"[ ] in a fence", "[x] in a fence", false}, {"desconto", "descontos", false}, {"aprovada", "rascunho", false},
	} {
		if same := spec.Parse(strings.ReplaceAll(text, edit.from, edit.to)).Digest == spec.Parse(text).Digest; same != edit.same {
			t.Errorf("%q to %q: same digest = %v", edit.from, edit.to, same)
		}
	}
}

func outlineOf(tasks []spec.Task) string {
	var lines []string
	for _, task := range tasks {
		lines = append(lines, fmt.Sprint(task.Number, " ", task.Title, " ", task.Done))
	}
	return strings.Join(lines, "; ")
}

func TestTasks(t *testing.T) {
	for text, want := range map[string]string{
		"# Plano — lista de tarefas\n## Decisões técnicas\n- [x] usar signals\n## Tarefas\n" +
			"- [x] **Tarefa 03 — Ignorar `src/**`**\n  - [ ] Cobre: CA1\n- [ ] **Tarefa 4.1** — Ajuste\n```\n- [x] Tarefa 9\n```\n" +
			"## Critérios sem tarefa\n- [ ] CA7\n## Pós-auditoria\n- [ ] Tarefa 5: Corrigir\n- [x] Tarefa 3 revisada\n": "3 Ignorar `src/**` true; 4.1 Ajuste false; 5 Corrigir false",
		"## 2. Tasks\n### Back end\n1. [X] Add the route\n2. [] 404 page\n- [x](a-link)\n":                                          "1 Add the route true; 2 404 page false",
		"* [ ] T002 Second\n* [ ] Unnumbered\n* [ ] 7. Seventh\n## Criteria left\n- [ ] CA1":                                        "2 Second false; 3 Unnumbered false; 7 Seventh false",
		"## Tasks\n- [x] Task 1: a\n- [~] Task 2: b\n- [-] c\n- [✔️] d\n- [em curso] Task 5: e\n- [API] a tag\n- [1] a footnote":    "1 a true; 2 b false; 3 c false; 4 d true; 5 e false",
		"## Tasks\n- [x] Task 1: a\n-[ ] Task 2: b\n- Task 3: c\n- **[ ] Task 4: d**\n- Later\n  - [ ] Task 5: e\n    - [x] a step": "1 a true; 2 b false; 3 c false; 4 d false; 5 e false",
		"## Tasks\n- Task 1: no box anywhere": "",
		"## Tarefas\n\n_Nenhuma ainda._\n":    "",
	} {
		if got := outlineOf(spec.ParsePlan(text).Tasks); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
	plan := spec.ParsePlan("## Tasks\n- [x] Task 4.1 - One\n  - Covers: AC1\n\n  More.\n- [ ] Task 5 - Two\n")
	if task, _ := plan.Task("04.1"); task.Text != "Task 4.1 - One\n  - Covers: AC1\n\n  More." || plan.Done() != 1 {
		t.Errorf("got %+v", plan)
	}
}

func TestTicked(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"- [x] a\n- [ ] b", "- [x] a\n- [x] b", "2 b true"},
		{"", "- [x] a", "1 a true"},
		{"- [x] a", "- [ ] new\n- [x] a", ""},
		{"- [x] a", "- [x] new\n- [x] a", "1 new true"},
		{"- [x] Task 1: a", "- [x] Task 1: reworded", ""},
		{"- [x] a\n- [ ] b", "- [x] b", "1 b true"},
		{"- [x] Task 1: a\n- [ ] Task 1: a", "- [x] Task 1: a\n- [x] Task 1: a", "1 a true"},
	} {
		if got := outlineOf(spec.Ticked(spec.ParsePlan(c.before), spec.ParsePlan(c.after))); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestSlug(t *testing.T) {
	for title, want := range map[string]string{
		"Validação de preço": "validacao-de-preco", "登录": "登录", "???": "untitled", "Новый вход": "новый-вход", "ログイン": "ログイン",
		"हिन्दी": "हिन्दी", "Straße & User's ✔️ cart": "strasse-users-cart", "../a.lock": "a-lock",
		strings.Repeat("word ", 30): strings.Repeat("word-", 8) + "word", strings.Repeat("字", 99): strings.Repeat("字", 48),
	} {
		if got := spec.Slug(title); got != want {
			t.Errorf("Slug(%q) = %q, want %q", title, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		slug := spec.Slug(rapid.String().Draw(t, "title"))
		if slug == "" || len(slug) > 200 || strings.ContainsAny(slug, ` ./\:*?"<>|~^[@`) || strings.Trim(slug, "-") != slug {
			t.Fatalf("%q cannot name a branch and a folder", slug)
		}
	})
}

func TestFolderOf(t *testing.T) {
	folders := []spec.Folder{{"005-old", true}, {"5-new", true}, {"012-login", true}, {"12-hotfix", false}, {"120-x", true}, {"000-setup", true}}
	for branch, want := range map[string]string{
		"feature/5-new": "5-new", "005-old": "005-old", "feat/12-other-words": "012-login", "issue-12": "012-login",
		"fix/12-Total Errado": "12-total-errado", "fix/setup-projeto": "000-setup-projeto", "7_carrinho": "7-carrinho",
		"2fa": "000-2fa", "000-other": "000-other", "main": "000-main",
	} {
		if got, err := spec.FolderOf(branch, strings.HasPrefix(branch, "fix/"), folders); got != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", branch, got, err, want)
		}
	}
	if _, err := spec.FolderOf("5-third", false, folders); !msg.Is(err, msg.FolderAmbiguousID) || !strings.Contains(err.Error(), "specs/005-old, specs/5-new") {
		t.Errorf("two candidates: %v", err)
	}
	if _, err := spec.FolderOf("", false, folders); !msg.Is(err, msg.FolderNoBranchID) {
		t.Errorf("detached: %v", err)
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add(fmt.Sprintf(story, "## Tasks"))
	f.Add("---\nstatus:\n---\n-\t[x]\n\t- []\n> - [ ] a")
	f.Fuzz(func(t *testing.T, text string) {
		if plan := spec.ParsePlan(text); len(spec.Ticked(plan, plan)) > 0 {
			t.Fatal("an unchanged plan ticks a task")
		}
		if approved := spec.Approve(text); !spec.Parse(approved).Approved || spec.Approve(approved) != approved {
			t.Fatalf("Approve gave %q", approved)
		}
	})
}
