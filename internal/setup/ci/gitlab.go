package ci

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"parecer/internal/sys/disk"
)

// maxIncludes is GitLab's own limit on the files of one pipeline.
const maxIncludes = 150

// pipeline is a project's GitLab configuration, with its local includes merged in as GitLab merges them.
type pipeline struct {
	project fs.FS
	read    []string // the included files so far
	unread  []string // the includes that are not in this project, or cannot be parsed

	stages      []string
	stagesKnown bool // false where an unread or conditional include has the last word on them
	entries     map[string]entry
}

// entry is a job, a job's template or the workflow: the keys that say in which pipelines it runs.
type entry struct {
	Extends, Only, Rules yaml.Node
	conditional          bool // it comes from an include that has rules
}

// place puts our job in every pipeline that can decide a merge, and lets it start none alone.
//
// A job with a rule for merge requests starts a second pipeline, which lacks the jobs that have no
// rules, and GitLab judges the merge by that one alone. So our job has the rule only where another
// job can run there. Where that is not certain, our job goes in the stage .post, which every
// project has, and for which alone GitLab starts no pipeline.
func (job *Job) place(project fs.FS, own string) {
	p := &pipeline{project: project, stagesKnown: true, entries: map[string]entry{}}
	p.merge(GitLab.File(), own, false)
	others := p.runsOnMergeRequests()
	job.OnMergeRequests, job.Unread = others != no, p.unread

	// In the last stage, no job waits for ours.
	stages := slices.DeleteFunc(p.stages, func(name string) bool { return name == ".pre" || name == ".post" })
	switch {
	case !p.stagesKnown || others == maybe:
		job.Stage = ".post"
	case len(stages) == 0:
		job.Stage = "deploy"
	default:
		job.Stage = stages[len(stages)-1]
	}
}

// merge adds one file: first what it includes, then its own keys, which replace theirs.
func (p *pipeline) merge(name, text string, conditional bool) {
	var keys map[string]yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&keys)
	if _, hasHeader := keys["spec"]; hasHeader && len(keys) == 1 {
		keys = nil
		err = decoder.Decode(&keys)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		p.leaveUnread(name)
		return
	}
	for _, include := range items(keys["include"]) {
		p.include(include, conditional)
	}
	for key, value := range keys {
		if key == "stages" {
			p.stages = texts(value)
			p.stagesKnown = !conditional && !strings.Contains(strings.Join(p.stages, ""), "$[[")
		} else if e := p.entries[key]; key != "include" && value.Decode(&e) == nil {
			e.conditional = conditional
			p.entries[key] = e
		}
	}
}

func (p *pipeline) include(node yaml.Node, conditional bool) {
	var include struct {
		Local, Remote, Project, Template, Component string
		Rules                                       []yaml.Node
	}
	if node.Decode(&include) != nil {
		include.Local = node.Value // the short form
	}
	// In GitLab's patterns, ** matches across folders even inside a name.
	pattern := strings.ReplaceAll(path.Clean("/" + include.Local)[1:], "**.", "**/*.")
	files, _ := doublestar.Glob(p.project, pattern, doublestar.WithFilesOnly())
	if len(files) == 0 {
		p.leaveUnread(include.Local + include.Remote + include.Project + include.Template + include.Component)
	}
	slices.Sort(files)
	for _, file := range files {
		if slices.Contains(p.read, file) {
			continue
		}
		p.read = append(p.read, file)
		text, err := disk.ReadText(p.project, file)
		if err != nil || len(p.read) > maxIncludes {
			p.leaveUnread(file)
			continue
		}
		p.merge(file, text, conditional || include.Rules != nil)
	}
}

func (p *pipeline) leaveUnread(name string) {
	p.unread, p.stagesKnown = append(p.unread, name), false
}

// runsOnMergeRequests says whether our job needs a rule to join the project's own jobs in a merge request's pipeline.
func (p *pipeline) runsOnMergeRequests() answer {
	if workflow := p.entries["workflow"]; !workflow.Rules.IsZero() {
		if workflow.conditional {
			return maybe
		}
		return no // with a workflow's rules, a job that has none runs in every pipeline
	}
	runs := no
	if len(p.unread) > 0 {
		runs = maybe
	}
	for name, job := range p.entries {
		if strings.HasPrefix(name, ".") || slices.Contains([]string{"default", "variables"}, name) {
			continue
		}
		one := p.jobRuns(p.extended(job, 0))
		if job.conditional {
			one = min(one, maybe)
		}
		runs = max(runs, one)
	}
	return runs
}

// maxDepth ends a circle of extends or references. GitLab allows eleven levels.
const maxDepth = 11

// extended fills in the keys that a job takes from its templates, of which the last one counts.
func (p *pipeline) extended(job entry, depth int) entry {
	for _, name := range slices.Backward(texts(job.Extends)) {
		if depth == maxDepth || !job.Only.IsZero() || !job.Rules.IsZero() {
			break
		}
		template := p.extended(p.entries[name], depth+1)
		job.Only, job.Rules = template.Only, template.Rules
	}
	return job
}

func (p *pipeline) jobRuns(job entry) answer {
	only := struct{ Refs, Changes, Variables yaml.Node }{Refs: job.Only}
	_ = job.Only.Decode(&only) // a plain list is the refs
	if slices.Contains(texts(only.Refs), "merge_requests") {
		if only.Changes.IsZero() && only.Variables.IsZero() {
			return yes
		}
		return maybe
	}
	// The first rule that matches decides, so they are taken from the last to the first.
	runs := no
	for _, r := range slices.Backward(p.rules(job.Rules, 0)) {
		outcome := yes
		if r.When == "never" {
			outcome = no
		}
		if matches := r.matches(); matches == yes {
			runs = outcome
		} else if matches == maybe && runs != outcome {
			runs = maybe
		}
	}
	return runs
}

// rule is one of a job's rules.
type rule struct {
	If, When        string
	Changes, Exists yaml.Node
}

func (r rule) matches() answer {
	matches := yes
	if r.If != "" {
		matches = onMergeRequest(r.If)
	}
	if !r.Changes.IsZero() || !r.Exists.IsZero() {
		return min(matches, maybe)
	}
	return matches
}

// rules reads a list of rules, which may hold other lists and "!reference [.template, rules]".
func (p *pipeline) rules(node yaml.Node, depth int) []rule {
	var rules []rule
	for _, item := range items(node) {
		var r rule
		switch names := texts(item); {
		case item.Tag == "!reference" && len(names) == 2 && names[1] == "rules" && depth < maxDepth:
			rules = append(rules, p.rules(p.entries[names[0]].Rules, depth+1)...)
		case item.Decode(&r) == nil:
			rules = append(rules, r)
		default:
			rules = append(rules, rule{If: "$UNKNOWN"})
		}
	}
	return rules
}

// items gives the values of a key that takes one value or a list, with aliases followed and inner lists flattened.
func items(node yaml.Node) []yaml.Node {
	// Decoding refuses an alias that contains itself or that multiplies without bound.
	var whole any
	if node.IsZero() || node.Decode(&whole) != nil || whole == nil {
		return nil
	}
	if node.Alias != nil {
		node = *node.Alias
	}
	if node.Kind != yaml.SequenceNode || node.Tag == "!reference" {
		return []yaml.Node{node}
	}
	var all []yaml.Node
	for _, item := range node.Content {
		all = append(all, items(*item)...)
	}
	return all
}

func texts(node yaml.Node) []string {
	node.Tag = strings.TrimPrefix(node.Tag, "!reference")
	var all []string
	for _, item := range items(node) {
		all = append(all, item.Value)
	}
	return all
}
