// Package ci decides what the generated CI job of a forge must be like in one project.
package ci

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"parecer/internal/config"
)

// Forge is a service that init can write a job for.
type Forge string

// The forges.
const (
	None   Forge = ""
	GitHub Forge = "github"
	GitLab Forge = "gitlab"
)

// Forges lists them all.
func Forges() []Forge { return []Forge{GitHub, GitLab} }

// File is where a forge's job is written. GitLab's is a block in the project's own file.
func (f Forge) File() string {
	switch f {
	case GitHub:
		return ".github/workflows/parecer.yml"
	case GitLab:
		return ".gitlab-ci.yml"
	}
	return ""
}

// Job fills in a forge's template.
type Job struct {
	Review bool     // whether it runs "verify --review"
	Keys   []string // the variables that hold the back ends' keys

	Stage           string // GitLab's
	OnMergeRequests bool   // whether GitLab needs a rule to run it there
}

// NewJob takes the shared settings, and the project's own part of .gitlab-ci.yml.
func NewJob(cfg config.Config, pipeline string) Job {
	job := Job{Review: cfg.CI.Review}
	if job.Review {
		job.Keys = keys(cfg)
	}
	job.Stage, job.OnMergeRequests = fit(pipeline)
	return job
}

// keys leaves out a name that no forge would take for a secret, and that YAML might read as more than a name.
func keys(cfg config.Config) []string {
	plain := regexp.MustCompile(`^[A-Za-z_]\w*$`)
	var names []string
	for _, backend := range cfg.Backends {
		if plain.MatchString(backend.KeyEnv) {
			names = append(names, backend.KeyEnv)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fit puts the job in the pipelines that the project has, and starts no other. A rule for merge
// requests would start a second pipeline without the jobs that have no rules, and GitLab would
// judge the merge by that one alone. So the job has such a rule only where other jobs have one.
// With a workflow's rules it needs none, since those decide for every job.
func fit(pipeline string) (stage string, onMergeRequests bool) {
	var own struct {
		Stages   []string
		Workflow struct{ Rules []yaml.Node }
	}
	// GitLab will name the fault in a file that cannot be read. Until then its defaults serve.
	_ = yaml.Unmarshal([]byte(pipeline), &own)
	settings := regexp.MustCompile(`(?m)(^|\s)#.*$`).ReplaceAllString(pipeline, "")
	onMergeRequests = len(own.Workflow.Rules) == 0 && strings.Contains(strings.ToLower(settings), "merge_request")

	// In the last stage, no job waits for ours. GitLab starts no pipeline for .pre and .post alone.
	stages := slices.DeleteFunc(own.Stages, func(name string) bool { return name == ".pre" || name == ".post" })
	if len(stages) == 0 {
		return "deploy", onMergeRequests
	}
	return stages[len(stages)-1], onMergeRequests
}
