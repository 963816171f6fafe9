package agents

import (
	"maps"
	"slices"
	"strings"

	"parecer/internal/config"
)

// steps are the built-in workflows, which a project calls <prefix>-<step>.
var steps = []string{"prd", "backlog", "flows", "design", "architecture", "setup", "issue", "workflow", "task", "chore", "tutor"}

// formerNames are what an earlier edition of the course's method called two workflows.
var formerNames = map[string]string{"task": "ciclo-tarefa", "issue": "utf-workflow"}

// Layout is the names of a project's documents, which tell its language and its prefix.
type Layout struct {
	Rules, Workflows, Roles []string
	Commands                []string // that the AI tools have, whatever workflow they lead to
}

// LayoutOf groups the documents among a project's paths by their folder.
func LayoutOf(files []string) Layout {
	var l Layout
	for _, file := range files {
		switch FolderOf(file) {
		case RulesDir:
			l.Rules = append(l.Rules, NameOf(file))
		case WorkflowsDir:
			l.Workflows = append(l.Workflows, NameOf(file))
		case RolesDir:
			l.Roles = append(l.Roles, NameOf(file))
		}
	}
	return l
}

// Language is that of the roles' names. It is empty for a project that has none of the built-in roles.
func (l Layout) Language() config.Language {
	for _, language := range []config.Language{config.Portuguese, config.English} {
		r := config.Roles(language)
		for _, name := range []string{r.Implementer, r.Conformance, r.Code, r.Auditor} {
			if slices.Contains(l.Roles, name) {
				return language
			}
		}
	}
	return ""
}

// Prefix is the start that most of the built-in commands share; "" when there is none.
// Teams add rules and commands of their own, such as angular-rules or deploy-task, so no single name decides.
func (l Layout) Prefix() string {
	votes := map[string]int{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.Workflows, l.Commands)))) {
		dash := strings.LastIndexByte(name, '-')
		if dash > 0 && slices.Contains(steps, name[dash+1:]) {
			votes[name[:dash]]++
		}
	}
	var ruled []string
	for _, name := range l.Rules {
		if prefix, ok := strings.CutSuffix(name, "-rules"); ok {
			ruled = append(ruled, prefix)
		}
	}
	// A rule named PREFIX-rules adds a vote to a prefix that the commands have. It decides alone only if there is no other sign.
	isOnlySign := len(votes) == 0 && len(ruled) == 1
	for _, prefix := range ruled {
		if votes[prefix] > 0 || isOnlySign {
			votes[prefix]++
		}
	}
	best := ""
	for _, prefix := range slices.Sorted(maps.Keys(votes)) {
		if votes[prefix] > votes[best] {
			best = prefix
		}
	}
	// In a project without the built-in roles, one or two such names may be a coincidence.
	convincing := l.Language() != "" || votes[best] > 2 || votes[best] == 2 && slices.Contains(l.Workflows, best+"-task")
	if !convincing {
		return ""
	}
	return best
}

// NamesOf lists the names under which a project may keep one of the built-in workflows.
func NamesOf(prefix, step string) []string {
	names := []string{prefix + "-" + step, step}
	if former, ok := formerNames[step]; ok {
		names = append(names, former)
	}
	return names
}
