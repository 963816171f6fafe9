package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/text/msg"
)

// orderRules puts the project's own instructions first, and then the rules that were handed over.
// A model heeds the start of a long file best, and a tool that cuts the file short keeps the start.
func (j *Job) orderRules() {
	rank := func(rule document) int {
		_, handedOver := j.after.Templates[rule.Path]
		switch {
		case strings.TrimRight(rule.Name, "-0123456789") == "project": // as import names the text of CLAUDE.md
			return 0
		case handedOver:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(j.source.Rules, func(a, b document) int { return cmp.Compare(rank(a), rank(b)) })
}

// fitRules keeps the file that carries all the rules within what a tool reads of it.
// A rule for which there is no room is named there, with the order to read it.
func (j *Job) fitRules(t aitool.Tool) {
	// These leave room for the block's markers, and for the words around a rule's path.
	const markers, words = 200, 60
	rules := j.source.Rules
	room := t.Rules.Limit - markers - len(j.tree.ownText(t.Rules.File))
	for _, rule := range rules {
		room -= words + len(rule.Path) + len(rule.When)
	}
	named := 0
	for i, rule := range rules {
		if size := len(rule.BodyIn(".")); rule.When == "" && size <= room {
			room -= size
		} else if rule.When == "" {
			rules[i].NamedOnly = true
			named++
		}
	}
	if named > 0 {
		j.warnings = append(j.warnings, msg.SyncRulesNamed(t.Rules.Limit, t.Rules.File, named, t.Name))
	}
}
