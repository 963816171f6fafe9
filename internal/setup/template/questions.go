package template

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/bmatcuk/doublestar/v4"

	"parecer/internal/setup/agents"
	"parecer/internal/text/msg"
)

const descriptionPath = agents.Dir + "/template.toml"

// description is template.toml.
type description struct {
	Source    string     `toml:"source"` // the template's own address, which a copy of it then follows
	Include   []string   `toml:"include"`
	Questions []Question `toml:"questions"`
}

// Question is something that a template asks, for its .tmpl files.
type Question struct {
	Name    string  `toml:"name"`
	Prompt  string  `toml:"prompt"`
	Default *Answer `toml:"default"` // nil when an answer is required
}

// Answer is text, also where template.toml has a number or a truth value.
type Answer string

// UnmarshalTOML takes any plain value.
func (a *Answer) UnmarshalTOML(value any) error {
	switch value.(type) {
	case string, int64, float64, bool:
		*a = Answer(fmt.Sprint(value))
		return nil
	}
	return fmt.Errorf("default = %v", value)
}

func readDescription(fsys fs.FS) (description, error) {
	var d description
	text, err := readPlain(fsys, descriptionPath)
	if isAbsent(err) {
		return d, nil
	}
	if err != nil {
		return d, err
	}
	meta, err := toml.Decode(text, &d)
	if err != nil {
		return d, msg.Usage(msg.TemplateBadFile(descriptionPath)).Because(err)
	}
	if unknown := meta.Undecoded(); len(unknown) > 0 {
		return d, msg.Usage(msg.TemplateUnknownKey(unknown[0].String()))
	}
	for i, pattern := range d.Include {
		d.Include[i] = path.Clean(pattern)
		if !fs.ValidPath(d.Include[i]) || !doublestar.ValidatePattern(pattern) {
			return d, msg.Usage(msg.TemplateBadInclude(pattern))
		}
	}
	word := regexp.MustCompile(`^[\pL_][\pL\d_]*$`) // what can follow the dot of {{ .name }}
	for i, q := range d.Questions {
		if !word.MatchString(q.Name) || slices.Contains(names(d.Questions[:i]), q.Name) {
			return d, msg.Usage(msg.TemplateBadQuestion(q.Name))
		}
		if q.Prompt == "" {
			d.Questions[i].Prompt = q.Name
		}
	}
	return d, nil
}

func names(questions []Question) []string {
	var all []string
	for _, q := range questions {
		all = append(all, q.Name)
	}
	return all
}

// Answers answers every question: by a name=value pair of --set, else by the recorded
// answer, else by ask. Where nobody can be asked, ask gives the question's Suggestion.
func (t *Template) Answers(pairs []string, recorded map[string]string, ask func(Question) (string, error)) (map[string]string, error) {
	answers := map[string]string{}
	maps.Copy(answers, recorded)
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, msg.Usage(msg.TemplateBadSet(pair))
		}
		if !slices.Contains(names(t.Questions), name) {
			return nil, msg.Usage(msg.TemplateNoQuestion(name, "["+strings.Join(names(t.Questions), ", ")+"]"))
		}
		answers[name] = strings.ToValidUTF8(value, "\ufffd")
	}
	var missing []string
	var details []msg.Message
	for _, q := range t.Questions {
		if _, answered := answers[q.Name]; answered {
			continue
		}
		answer, err := ask(q)
		if err != nil {
			return nil, err
		}
		answers[q.Name] = answer
		if answer == "" && q.Default == nil {
			missing = append(missing, "--set "+q.Name+"=...")
			details = append(details, msg.TemplateQuestion(q.Name, q.Prompt))
		}
	}
	if len(missing) > 0 {
		return nil, msg.Usage(msg.TemplateUnanswered(strings.Join(missing, " "), len(missing))).With(details...)
	}
	return answers, nil
}

// Suggestion is the default answer; "" where there is none.
func (q Question) Suggestion() string {
	if q.Default == nil {
		return ""
	}
	return string(*q.Default)
}
