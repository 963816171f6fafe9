package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"parecer/internal/aitool/fakemodel"
)

// becomeCourseTeam replaces what init wrote by a course team's repository, halfway through a story.
func (p *project) becomeCourseTeam() {
	p.t.Helper()
	p.ok("parecer", "uninstall", "--yes")
	for _, folder := range []string{".agents", "docs"} {
		p.check(os.RemoveAll(p.path(folder)))
	}
	team, err := txtar.ParseFile(filepath.Join("internal", "setup", "migrate", "testdata", "team.txtar")) // .ci/clients runs from the root
	p.check(err)
	p.check(txtar.Write(team, p.Dir))
	p.commit("Curso")
}

func TestACourseTeamsNextTaskRunsToAStoredRound(t *testing.T) {
	const (
		reviews  = "specs/27-carrinho/reviews/"
		rejected = "# Parecer\n\n**Veredito:** APONTAMENTOS\n\n## Apontamentos (bloqueiam)\n1. **O total pode ficar negativo** — `cupom.js:1`\n"
		restated = `{"verdict": "changes", "findings": [{"bucket": "fix", "severity": "high", "file": "cupom.js", "line": 1, ` +
			`"problem": "O total pode ficar negativo", "fix": ""}]}`
	)
	each(t, []client{claude, opencode1}, func(t *testing.T, c client) {
		var p *project
		// The agent does what the workflow that reached it says, and the reviewers keep to the course's format until they are asked to restate.
		p = newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			switch {
			case r.Has("Restate it as one JSON object") && r.Has("O total pode ficar negativo"):
				return fakemodel.Answer{Text: restated}
			case r.Has("Restate it as one JSON object"):
				return fakemodel.Answer{Text: `{"verdict": "approve", "findings": []}`}
			case r.Has("PARECER REVIEW REQUEST") && r.Has("Nenhum componente chama o Supabase"):
				return fakemodel.Answer{Text: rejected}
			case r.Has("PARECER REVIEW REQUEST"):
				return fakemodel.Answer{Text: "**Veredito:** APROVADO"}
			case !offersTools(r) || !r.Has("Faça o que `parecer task` mandar") || r.Has("Salve as respostas") || r.Step > 1:
				return fakemodel.Answer{Text: "Pronto."}
			case r.Step == 0:
				return fakemodel.Answer{Calls: []fakemodel.Call{p.Shell("echo 'export const cupom = (total, off) => total - off' > cupom.js")}}
			}
			return fakemodel.Answer{Calls: []fakemodel.Call{p.Shell("parecer review --task 2 --json")}}
		})
		p.becomeCourseTeam()

		said := p.ok("parecer", "init", "--yes", "--backends", c.id()).stdout
		_, named, _ := strings.Cut(said, "Próximo passo: parecer ")
		named, _, _ = strings.Cut(named, "\n")
		p.ok("parecer", strings.Fields(named)...)
		p.commit("Configura o parecer")
		p.ok("git", "switch", "-c", "feature/27-carrinho")

		if c == claude {
			p.ask("/utf-task 2")
		} else {
			p.ask("2", "--command", "utf-task")
		}
		p.contains("the first request", p.firstRequest().Text, "Dinheiro fica sempre em centavos", "As revisões são do parecer")
		rounds, err := filepath.Glob(p.path(reviews + "task-02-r1-*/verdict.md"))
		if err != nil || len(rounds) != 1 {
			t.Fatalf("the stored rounds are %q (%v)", rounds, err)
		}
		verdict, err := os.ReadFile(rounds[0])
		p.check(err)
		p.contains("the verdict", string(verdict), "O total pode ficar negativo")
		p.ok("git", "diff", "--quiet", "HEAD~1", "--", reviews, ".agents/rules/utf-rules.md")
	})
}
