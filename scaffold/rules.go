package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/setup/agents"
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

// unseenRules names the rules that one of the tools would drop or cut short.
func (j *Job) unseenRules() []msg.Message {
	var messages []msg.Message
	for _, t := range j.tools() {
		file, limit := t.Rules.File, t.Rules.Limit
		if file != "" && len(j.shells.wanted[file].Content)+len(j.tree.ownText(file)) > limit {
			messages = append(messages, msg.SyncTooLong(file, t.Name, limit))
		}
		if !t.ReadsAgents {
			continue
		}
		for _, rule := range j.source.Rules {
			hasTrigger := rule.header.Trigger == "always_on" || rule.When != ""
			switch {
			case !hasTrigger, path.Dir(rule.Path) != agents.RulesDir:
				messages = append(messages, msg.SyncRuleDropped(rule.Path, t.Name))
			case file == "" && limit > 0 && len(rule.Body) > limit:
				messages = append(messages, msg.SyncTooLong(rule.Path, t.Name, limit))
			}
		}
	}
	return messages
}
