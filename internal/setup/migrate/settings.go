package migrate

import (
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"parecer/internal/setup/agents"
	"parecer/internal/text/frontmatter"
)

// This file finds what a course says in prose and parecer keeps as a setting or a skeleton.

// featureBranch is gate.branch for the variant of the course that works in teams.
const featureBranch = "feature/{issue}-{slug}"

func (p project) branchPattern() string {
	if slices.ContainsFunc(p.files, func(file string) bool { return strings.Contains(p.texts[file], "feature/<") }) {
		return featureBranch
	}
	return ""
}

// roundCap is the most rounds that the course's texts allow a task; 0 where they set no limit.
func (p project) roundCap() int {
	const number = `(\d|uma|duas|tr[eê]s|quatro|one|two|three|four)`
	atMost := regexp.MustCompile(`(?i)(?:m[aá]ximo|limite|teto|at[eé]|at most|maximum|limit|cap|up to)(?: de| of| é|:)? ` + number + ` (?:rodada|round)` +
		`|` + number + ` (?:rodadas?|rounds?)(?: de revis[aã]o)?,? (?:no m[aá]ximo|at most)` +
		`|(?:n[aã]o (?:h[aá]|existe)|there is no) (?:rodada|round) ` + number)
	words := map[string]int{"uma": 1, "one": 1, "duas": 2, "two": 2, "três": 3, "tres": 3, "three": 3, "quatro": 4, "four": 4}
	for _, file := range p.files {
		plain := strings.Join(strings.Fields(strings.NewReplacer("*", "", "_", "", "`", "").Replace(p.texts[file])), " ")
		found := atMost.FindStringSubmatch(plain)
		if found == nil {
			continue
		}
		written := strings.ToLower(found[1] + found[2] + found[3])
		n, _ := strconv.Atoi(written)
		n += words[written]
		if found[3] != "" { // "there is no round 3" allows two
			n--
		}
		return max(n, 0)
	}
	return 0
}

// skeletons copies the course's models of a spec and a plan to where "spec new" takes them from.
func skeletons(fsys fs.FS) []Edit {
	var edits []Edit
	for _, name := range []string{"spec.md", "plan.md"} {
		if own, err := agents.Skeleton(fsys, name); own != "" || err != nil {
			continue
		}
		for _, model := range []string{"docs/modelo-" + name, "specs/_modelo/" + name} {
			if text, err := agents.ReadText(fsys, model); err == nil {
				edits = append(edits, Edit{agents.SkeletonsDir + "/" + name, withPlaceholders(text)})
				break
			}
		}
	}
	return edits
}

// withPlaceholders puts the story's issue in a model's header, and its title in place of the last <blank> of the first heading.
func withPlaceholders(model string) string {
	parts := frontmatter.Split(model)
	header := regexp.MustCompile(`(?m)^issue:.*$`).ReplaceAllLiteralString(parts.Header, "issue: {{.Issue}}")
	body := parts.Body
	if at := regexp.MustCompile(`\A\s*# [^\n]*[^#\n]([<\[][^<>\[\]\n]+[>\]])`).FindStringSubmatchIndex(body); at != nil {
		body = body[:at[2]] + "{{.Title}}" + body[at[3]:]
	}
	return parts.Open + header + parts.Close + body
}
