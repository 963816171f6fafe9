package migrate

import (
	"regexp"
	"slices"
	"strings"

	"parecer/internal/text/frontmatter"
)

// Dropped is the steps of one of the course's texts that no agent is given after the migration.
type Dropped struct {
	Path  string
	Steps []string
}

// stepsOf gives the start of each heading, list item and paragraph of a text, which is enough for its author to know the step again.
func stepsOf(text string) []string {
	const longest = 90
	marker := regexp.MustCompile(`^(#+|[-*]|\d+[.)]) +`)
	var steps []string
	startsParagraph := true
	for _, block := range blocks(frontmatter.Split(text).Body) {
		line := strings.TrimSpace(block)
		isStep := marker.MatchString(block) || startsParagraph && line != "" && !strings.ContainsAny(block[:1], " \t`~|")
		startsParagraph = line == "" || block[0] == '#'
		if !isStep || strings.HasPrefix(block, "# ") { // the title is no step
			continue
		}
		step := []rune(strings.ReplaceAll(marker.ReplaceAllString(line, ""), "**", ""))
		if len(step) > longest {
			step = append(step[:longest], '…')
		}
		steps = append(steps, string(step))
	}
	return steps
}

// namesCommand reports whether a text has the tutor run a command, or find a task's commit. The tutor has no terminal now.
func namesCommand(text string) bool {
	return regexp.MustCompile(`(?i)git (diff|log|show)|comando d[eo] diff|diff command|(execute|rode|run) (o|the) (comando|command)`).MatchString(text)
}

// withoutCommands takes those lines out of the tutor's text, and gives them too.
func withoutCommands(text string) (kept, dropped string) {
	parts := frontmatter.Split(text)
	lines := slices.DeleteFunc(blocks(parts.Body), func(block string) bool {
		if namesCommand(block) {
			dropped += "- " + strings.Join(strings.Fields(block), " ") + "\n"
		}
		return namesCommand(block)
	})
	return strings.TrimSpace(parts.Open + parts.Header + parts.Close + strings.Join(lines, "")), dropped
}
