package agents_test

import (
	"strings"
	"testing"

	"parecer/internal/setup/agents"
)

func TestThePrefixIsThatOfMostCommands(t *testing.T) {
	for _, c := range []struct{ roles, rules, workflows, commands, want string }{
		{"implementador", "angular-rules utf-rules", "utf-prd utf-task deploy-task", "", "utf"},
		{"implementador", "01-angular-rules utf-rules", "prd ciclo-tarefa utf-workflow", "", "utf"},
		{"implementador", "01-angular-rules 02-figma-rules", "prd ciclo-tarefa", "utf-prd utf-task", "utf"},
		{"implementer", "my-app-rules", "", "", "my-app"},
		{"", "", "web-issue web-task", "", "web"},
		{"", "go-rules", "deploy-task", "create-prd", ""},
	} {
		l := agents.Layout{Roles: strings.Fields(c.roles), Rules: strings.Fields(c.rules), Workflows: strings.Fields(c.workflows), Commands: strings.Fields(c.commands)}
		if got := l.Prefix(); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
}
