// Package ci decides what the generated CI job of a forge must be like in one project.
package ci

import (
	_ "embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"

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
	Review        bool     // whether it runs "verify --review"
	Keys          []string // the variables that hold the back ends' keys
	RecordsBranch string   // which a fork has its own copy of

	Stage           string   // GitLab's
	OnMergeRequests bool     // whether GitLab needs a rule to run it there
	Unread          []string // the includes of .gitlab-ci.yml that could not be read
}

// NewJob takes the shared settings, the project's files, and its own part of .gitlab-ci.yml.
func NewJob(cfg config.Config, project fs.FS, pipeline string) Job {
	job := Job{Review: cfg.CI.Review, RecordsBranch: cfg.Gate.RecordsBranch}
	if job.Review {
		job.Keys = keys(cfg)
	}
	job.place(project, pipeline)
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

// fetchScript leaves the binary in $INTO/bin, or its source in $INTO/source.
// Each forge's job gives it $INTO, $BASE and a function named fail.
//
//go:embed fetch.sh
var fetchScript string

// Fetch is that script, indented for a YAML block.
func (Job) Fetch(indent int) string {
	margin := strings.Repeat(" ", indent)
	return margin + strings.ReplaceAll(strings.TrimSpace(fetchScript), "\n", "\n"+margin)
}

// NoKey is what the job says when a round is due and no back end would let it in. It goes between single quotes.
func (j Job) NoKey() string {
	secret := "the key"
	if len(j.Keys) > 0 {
		secret = strings.Join(j.Keys, " or ")
	}
	return "This branch has no review, and this run has no key for one. A run from a fork gets no secrets: " +
		`check the branch out and run "parecer push". Otherwise add ` + secret + " to the secrets of the project."
}
