package panel

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/text/msg"
)

// anyPrefix names the workflows of a project that has none.
const anyPrefix = "parecer"

// Role reads the text of one role, for a caller that runs no round.
func (s Source) Role(name string) (Reviewer, error) {
	role, found, err := s.reviewer(name)
	if err == nil && !found {
		err = msg.Usage(msg.ReviewNoRole(name))
	}
	return role, err
}

// builtInReviewer gives this release's text for a name: in the project's language, where both have one.
func builtInReviewer(name string, own config.Language) (reviewer Reviewer, found bool, err error) {
	for _, language := range []config.Language{own, config.English, config.Portuguese} {
		for _, file := range []string{"agents/" + name + ".md", "reviewers/" + name + ".md"} {
			text, err := builtin.Read(language, file, anyPrefix)
			if err != nil {
				continue
			}
			document, err := config.ParseDocument(file, text)
			return Reviewer{Name: name, Text: document.Body}, true, err
		}
	}
	return Reviewer{}, false, nil
}

type patternSet struct{ command, item, comment, separator *regexp.Regexp }

var patterns = sync.OnceValue(func() patternSet {
	return patternSet{
		command:   regexp.MustCompile("`/[^`]+`"), // a workflow's name, which carries the project's prefix
		item:      regexp.MustCompile(`^(?:[-*] |\d+\. )`),
		comment:   regexp.MustCompile(`(?s)<!--.*?-->`),
		separator: regexp.MustCompile(`^\|[-:| ]+\|$`),
	}
})

// authorRules are the paragraphs and items of the built-in rules, in any release. They tell an
// agent how to work, and give a reviewer nothing to hold a change to.
var authorRules = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	var rules []string
	texts, _ := builtin.EveryText("") // they are compiled in, and a test reads them
	for _, text := range texts {
		if agents.FolderOf(text.Path) == agents.RulesDir {
			rules = append(rules, string(text.Content))
		}
	}
	for _, language := range []config.Language{config.English, config.Portuguese} {
		for _, name := range []string{"migration/rule.md", "presets/review.md"} {
			rule, _ := builtin.Read(language, name, "")
			rules = append(rules, rule)
		}
	}
	for _, rule := range rules {
		for _, block := range blocks(rule) {
			known[normalised(block)] = true
		}
	}
	return known
})

// WarmUp loads the built-in rules ahead of time, for a caller that is waiting for something else.
func WarmUp() { authorRules() }

// withoutAuthorRules leaves what a team wrote itself, also where it wrote that into the built-in file.
func withoutAuthorRules(text string) string {
	all := blocks(text)
	isBuiltIn := func(block string) bool { return authorRules()[normalised(block)] }
	if !slices.ContainsFunc(all, func(block string) bool { return isBuiltIn(block) && !strings.HasPrefix(block, "#") }) {
		return text
	}
	return strings.Join(slices.DeleteFunc(all, isBuiltIn), "\n")
}

// blocks splits Markdown into its headings, paragraphs and list items.
func blocks(text string) []string {
	var all []string
	open := false
	for line := range strings.SplitSeq(text, "\n") {
		switch {
		case strings.TrimSpace(line) == "":
			open = false
		case !open || patterns().item.MatchString(line) || strings.HasPrefix(line, "#"):
			all, open = append(all, line), true
		default:
			all[len(all)-1] += "\n" + line
		}
	}
	return all
}

// normalised is a block without what a formatter, a renumbering or another prefix changes.
func normalised(block string) string {
	block = patterns().command.ReplaceAllString(patterns().item.ReplaceAllString(block, ""), "")
	return strings.Join(strings.Fields(strings.NewReplacer("*", "", "_", "").Replace(block)), " ")
}

// IsBlank reports whether a document is a template that nobody filled in: it has
// only headings, comments, and tables with nothing beside their labels.
func IsBlank(text string) bool {
	lines := strings.Split(patterns().comment.ReplaceAllString(text, ""), "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		isHeader := i+1 < len(lines) && patterns().separator.MatchString(strings.TrimSpace(lines[i+1]))
		if line == "" || line[0] == '#' || isHeader || patterns().separator.MatchString(line) {
			continue
		}
		row, isRow := strings.CutPrefix(line, "|")
		_, beside, _ := strings.Cut(row, "|")
		if !isRow || beside == "" || strings.Trim(beside, "| ") != "" {
			return false
		}
	}
	return true
}
