package templates_test

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"text/template"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"parecer/internal/config"
	"parecer/internal/review/reply"
	"parecer/internal/story/spec"
	"parecer/templates"
)

var languages = []config.Language{config.English, config.Portuguese}

// method gives a language's texts by path, unrendered.
func method(t *testing.T, language config.Language) map[string]string {
	t.Helper()
	root := "agents/" + string(language)
	texts := map[string]string{}
	err := fs.WalkDir(templates.Agents, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := templates.Agents.ReadFile(name)
		texts[strings.TrimPrefix(name, root+"/")] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func render(t *testing.T, text string, values any) string {
	t.Helper()
	var b strings.Builder
	if err := template.Must(template.New("").Parse(text)).Execute(&b, values); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func roleFiles(language config.Language) []string {
	r := config.Roles(language)
	return []string{r.Implementer, r.Conformance, r.Code, r.Auditor, r.Tutor}
}

// outline is what a translation must keep: placeholders, commands, flags, headings and steps, in order.
func outline(text string) []string {
	marks := regexp.MustCompile("(?m){{.*?}}[a-z-]*|`(?:parecer|git)(?: [a-z]+)+|--[a-z]+|^#+ |^\\d+\\. ")
	return marks.FindAllString(text, -1)
}

func TestBothLanguagesSayTheSame(t *testing.T) {
	outlines := map[config.Language]map[string][]string{}
	for _, language := range languages {
		outlines[language] = map[string][]string{}
		for name, text := range method(t, language) {
			if i := slices.Index(roleFiles(language), strings.TrimSuffix(path.Base(name), ".md")); path.Dir(name) == "agents" && i >= 0 {
				name = "agents/" + roleFiles(config.English)[i]
			}
			outlines[language][name] = outline(text)
		}
	}
	if diff := cmp.Diff(outlines[config.English], outlines[config.Portuguese]); diff != "" {
		t.Errorf("-en +pt-BR:\n%s", diff)
	}
}

func TestTextsAreValidForAntigravity(t *testing.T) {
	for _, language := range languages {
		for name, text := range method(t, language) {
			if name == "spec.md" {
				continue
			}
			text = render(t, text, struct{ Prefix string }{"parecer"})
			doc, err := config.ParseDocument(name, text)
			switch folder := path.Dir(name); {
			case err != nil:
				t.Errorf("%s/%s: %v", language, name, err)
			case utf8.RuneCountInString(text) > 12000:
				t.Errorf("%s/%s is too long", language, name)
			case folder == "rules" && doc.Header.Trigger != "always_on":
				t.Errorf("%s/%s would be dropped for want of a trigger", language, name)
			case (folder == "workflows" || folder == "agents") && doc.Header.Description == "":
				t.Errorf("%s/%s has no description", language, name)
			}
		}
	}
}

func TestOnlyTheImplementerHasToolsThatWrite(t *testing.T) {
	reading := config.NameList{"view_file", "grep_search", "find_by_name", "list_dir"}
	for _, language := range languages {
		for _, role := range roleFiles(language) {
			doc, err := config.ParseDocument(role, method(t, language)["agents/"+role+".md"])
			if err != nil || doc.Header.Name != role {
				t.Fatalf("%s: name %q, error %v", role, doc.Header.Name, err)
			}
			if slices.Equal(doc.Header.Tools, reading) == (role == config.Roles(language).Implementer) {
				t.Errorf("%s has the tools %q", role, doc.Header.Tools)
			}
		}
	}
}

func TestAnEchoedPromptIsNoVerdict(t *testing.T) {
	for _, language := range languages {
		for name, text := range method(t, language) {
			if folder := path.Dir(name); folder != "agents" && folder != "reviewers" && folder != "rules" {
				continue
			}
			if reading := reply.Read(text); reading.Form == reply.Verdict || len(reading.Findings) > 0 {
				t.Errorf("%s/%s reads as a reply: %+v", language, name, reading)
			}
		}
	}
}

func TestWorkflowsNameOnlyWorkflowsThatExist(t *testing.T) {
	mention := regexp.MustCompile(`{{\.Prefix}}-([a-z]+)`)
	for _, language := range languages {
		texts := method(t, language)
		for name, text := range texts {
			for _, m := range mention.FindAllStringSubmatch(text, -1) {
				if texts["workflows/"+m[1]+".md"] == "" {
					t.Errorf("%s/%s names the workflow %q", language, name, m[1])
				}
			}
		}
	}
}

func TestTheProgramReadsTheDraftSpecAndTheSamplePlan(t *testing.T) {
	for _, language := range languages {
		texts := method(t, language)
		draft := render(t, texts["spec.md"], struct{ Issue, Title string }{"12", "Cart"})
		if got := spec.Parse(draft); got.Approved || got.Title != "Cart" || len(got.Criteria) != 0 {
			t.Errorf("%s: the draft reads as %+v", language, got)
		}
		filled := regexp.MustCompile(`(?m)^<!--.*\*\*(AC|CA)1.*$`).ReplaceAllString(draft, "$0\n\n- [ ] It adds up")
		if got := spec.Parse(spec.Approve(filled)); !got.Approved || len(got.Criteria) != 1 {
			t.Errorf("%s: filled in and approved, it reads as %+v", language, got)
		}

		sample := strings.Split(texts["workflows/issue.md"], "```")[1]
		plan := spec.ParsePlan(strings.ReplaceAll(sample, "\n   ", "\n"))
		if len(plan.Tasks) != 1 || plan.Tasks[0].Number != "1" {
			t.Errorf("%s: the sample plan reads as %+v", language, plan)
		}
	}
}
