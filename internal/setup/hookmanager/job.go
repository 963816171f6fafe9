package hookmanager

import (
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"parecer/internal/text/marked"
)

// AddGateJob inserts the job as text. If that would change the meaning of
// anything else in the config, the text is returned unchanged.
func AddGateJob(file, text, hook string) string {
	text = addGate(file, text, hook)
	if hook == PreCommit {
		return addLefthookNote(file, text)
	}
	return text
}

func addGate(file, text, hook string) string {
	before, err := decodeLefthook(file, text)
	if err != nil {
		return text
	}
	if hasGate(before, hook) {
		return text
	}
	job := newJob(file, hook)
	var edited string
	switch filepath.Ext(file) {
	case ".toml":
		edited = marked.Insert(text, lineCount(text), "", job.toml())
	case ".json", ".jsonc":
		edited = job.insertJSON(text)
	default:
		edited = job.insertYAML(text)
	}
	after, err := decodeLefthook(file, edited)
	if err != nil {
		return text
	}
	if !hasGate(after, hook) || !sameApartFromGate(file, text, edited, hook) {
		return text
	}
	return edited
}

// sameApartFromGate reports whether an edit left the meaning of the user's own settings alone.
func sameApartFromGate(file, text, edited, hook string) bool {
	before, err := decodeLefthook(file, text)
	if err != nil {
		return false
	}
	after, err := decodeLefthook(file, edited)
	if err != nil {
		return false
	}
	return reflect.DeepEqual(apartFromGate(before, hook), apartFromGate(after, hook))
}

func apartFromGate(config table, hook string) table {
	rest := table{}
	maps.Copy(rest, config)
	rest[hook], _ = withoutGate(config, hook)
	return rest
}

// RemoveGateJobs gives a config back as it was before AddGateJob.
func RemoveGateJobs(file, text string) string {
	if !strings.HasPrefix(filepath.Ext(file), ".json") {
		return marked.RemoveAll(text)
	}
	text = rewriteCalls(text, strict)
	for _, hook := range []string{PreCommit, PrePush} {
		for _, piece := range newJob(file, hook).json() {
			text = strings.Replace(text, piece, "", 1)
		}
	}
	return text
}

// job is the gate as a lefthook job. Lefthook skips a job when it sees no
// changed file, unless {files} names one that exists: the config itself.
type job struct{ hook, run, files string }

func newJob(file, hook string) job {
	return job{hook, lefthookCommand(hook), "echo " + file}
}

func (j job) toml() []string {
	return []string{"[[" + j.hook + ".jobs]]", fmt.Sprintf("name = %q", GateJob), fmt.Sprintf("run = %q", j.run), fmt.Sprintf("files = %q", j.files), "use_stdin = true"}
}

// json gives what to insert first in the document, in the hook, and in its jobs.
func (j job) json() [3]string {
	item := fmt.Sprintf(`{"name": %q, "run": %q, "files": %q, "use_stdin": true}`, GateJob, j.run, j.files)
	jobs := `"jobs": [` + item + `]`
	return [3]string{fmt.Sprintf("%q: {%s},", j.hook, jobs), jobs + ",", item + ","}
}

func (j job) insertJSON(text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	root, err := hujson.Parse([]byte(body))
	if err != nil {
		return text
	}
	parent, piece := &root, j.json()[0]
	for depth, pointer := range []string{"/" + j.hook, "/" + j.hook + "/jobs"} {
		if found := root.Find(pointer); found != nil {
			parent, piece = found, j.json()[depth+1]
		}
	}
	at := len(text) - len(body) + parent.StartOffset + 1
	if empty := strings.ContainsAny(strings.TrimSpace(text[at:] + "}")[:1], "]}"); empty {
		return text
	}
	return text[:at] + piece + text[at:]
}

func (j job) insertYAML(text string) string {
	item := []string{"- name: " + GateJob, "  run: " + j.run, "  files: " + j.files, "  use_stdin: true"}
	jobs := append([]string{"jobs:"}, indented(item)...)
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return text
	}
	root := &yaml.Node{Column: 1}
	if len(document.Content) > 0 && document.Content[0].Kind == yaml.MappingNode {
		root = document.Content[0]
	}
	hookKey, hook := member(root, j.hook)
	if hook == nil {
		return marked.Insert(text, lineCount(text), spaces(root.Column-1), append([]string{j.hook + ":"}, indented(jobs)...))
	}
	jobsKey, list := member(hook, "jobs")
	switch {
	case hook.Kind != yaml.MappingNode || len(hook.Content) == 0:
		return marked.Insert(text, endOf(text, hookKey), spaces(hookKey.Column+1), jobs)
	case list == nil:
		return marked.Insert(text, endOf(text, hookKey), spaces(hook.Content[0].Column-1), jobs)
	case list.Kind != yaml.SequenceNode:
		return marked.Insert(text, endOf(text, jobsKey), spaces(jobsKey.Column+1), item)
	}
	return marked.Insert(text, endOf(text, jobsKey), spaces(list.Column-1), item)
}

func member(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i], mapping.Content[i+1]
		}
	}
	return nil, nil
}

// endOf counts the lines up to the last one of a key's value.
func endOf(text string, key *yaml.Node) int {
	lines := slices.Collect(strings.Lines(text))
	end := min(key.Line, len(lines))
	for i := end; i < len(lines); i++ {
		content := strings.TrimLeft(lines[i], " ")
		column := len(lines[i]) - len(content) + 1
		switch {
		case strings.TrimSpace(content) == "":
		case column > key.Column, column == key.Column && strings.HasPrefix(content, "- "):
			end = i + 1
		case !strings.HasPrefix(content, "#"):
			return end
		}
	}
	return end
}

func indented(lines []string) []string {
	var deeper []string
	for _, line := range lines {
		deeper = append(deeper, "  "+line)
	}
	return deeper
}

func spaces(n int) string { return strings.Repeat(" ", n) }
