package report

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"parecer/internal/class/roster"
	"parecer/internal/config"
	"parecer/internal/review/panel"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/setup/template"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// Policy is the instructor's repository, in every version that its history has.
type Policy struct {
	Repository string // its origin's address, or else its folder's name
	Commit     git.ID // the newest of its trunk

	versions template.Versions
	commits  map[git.ID]bool
	blobs    map[fileVersion]bool // every version of every file, so that starter code counts as nobody's work
	files    []policyFile         // every version of its settings, guidance and reviewers' texts, newest first
	fixed    *course              // what all students get; nil if a file is a .tmpl, which depends on each one's answers
}

type fileVersion struct{ path, blob string }

type policyFile struct {
	path string
	text []byte
}

// LoadPolicy reads the history of a clone, bare or not.
func LoadPolicy(ctx context.Context, dir string) (*Policy, error) {
	refusal := msg.Usage(msg.ReportNoPolicy(dir))
	repo, err := Isolate(ctx, dir)
	if msg.ExitOf(err) == msg.ExitUsage {
		return nil, refusal
	}
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	t, err := readTimeline(ctx, repo, "")
	if err != nil {
		return nil, err
	}
	commits, err := repo.Changing(ctx, git.Range{Heads: t.ends()})
	if err != nil {
		return nil, err
	}
	p := &Policy{commits: map[git.ID]bool{}, blobs: map[fileVersion]bool{}}
	p.Repository, p.Commit = cmp.Or(roster.Shown(git.OriginOf(dir)), filepath.Base(absolute(dir))), t.trunk.ID
	isTemplate := false
	for _, commit := range slices.Backward(commits) {
		p.commits[commit.ID] = true
		for _, change := range commit.Changes {
			isTemplate = isTemplate || strings.HasPrefix(change.Path, agents.Dir+"/")
			if err := p.add(ctx, repo.Tree(ctx, commit.ID), change); err != nil {
				return nil, err
			}
		}
	}
	if !isTemplate {
		return nil, refusal
	}
	if !slices.ContainsFunc(p.files, func(f policyFile) bool { return strings.HasSuffix(f.path, template.Suffix) }) {
		p.fixed = p.courseFor(nil)
	}
	p.versions, err = template.VersionsOf(ctx, repo, p.Commit)
	return p, err
}

// has reports whether some version of the policy had a file. A nil policy has none.
func (p *Policy) has(file string, v diff.Version) bool {
	return p != nil && v.Exists() && p.blobs[fileVersion{file, v.ID}]
}

// add notes one version of a file, and keeps its text if reviews depend on it.
func (p *Policy) add(ctx context.Context, tree git.Tree, change diff.Change) error {
	p.blobs[fileVersion{change.Path, change.New.ID}] = true
	target := strings.TrimSuffix(change.Path, template.Suffix)
	if !change.New.Exists() || target != config.Path && !agents.IsReviewerText(target) && !isGuidance(target) {
		return ctx.Err()
	}
	text, err := agents.ReadText(tree, change.Path)
	// parecer refused to read this version at the time too, so no student can have worked under it.
	if msg.ExitOf(err) == msg.ExitUsage || err != nil && !change.New.IsFile() {
		return nil
	}
	if err != nil {
		return err
	}
	p.files = append(p.files, policyFile{change.Path, []byte(text)})
	return nil
}

// course is the settings and texts that a student was given, in all their versions.
type course struct {
	settings []config.Config     // newest first
	digests  map[string][]string // of each reviewer's texts, by the reviewer's name
	guidance map[string]bool     // each line of its guidance
	newest   map[string]string   // the last version of each text, by a reviewer's name or by the path of some guidance
}

func newCourse() *course {
	return &course{digests: map[string][]string{}, guidance: map[string]bool{}, newest: map[string]string{}}
}

// builtIn holds the texts of every release of parecer.
var builtIn = sync.OnceValue(func() *course {
	c := newCourse()
	texts, _ := builtin.EveryText("parecer") // They are embedded, and no reviewer's text names the prefix.
	for _, text := range texts {
		c.add(text.Path, string(text.Content))
	}
	return c
})

// courseFor is what the policy hands to a student who gave certain answers to its template's questions.
func (p *Policy) courseFor(answers map[string]string) *course {
	if p.fixed != nil {
		return p.fixed
	}
	c := newCourse()
	for _, f := range p.files {
		if target, isTemplate := strings.CutSuffix(f.path, template.Suffix); !isTemplate {
			c.add(target, string(f.text))
		} else if text, err := template.Render(f.path, f.text, answers); err == nil {
			c.add(target, disk.Text(text)) // A version that asks what this student never answered is left out.
		}
	}
	// For a template with no settings, init writes the defaults.
	if len(c.settings) == 0 {
		c.settings = []config.Config{config.Initial(config.English)}
	}
	return c
}

// add takes one version of a file. Newer versions must be added first.
func (c *course) add(file, text string) {
	switch {
	case isGuidance(file):
		c.addGuidance(text)
		c.newest[file] = cmp.Or(c.newest[file], bodyOf(file, text))
	case agents.IsReviewerText(file):
		name, body := agents.NameOf(file), bodyOf(file, text)
		c.newest[name] = cmp.Or(c.newest[name], body)
		c.digests[name] = append(c.digests[name], panel.Digest(body))
	case file == config.Path:
		if cfg, err := config.Parse(text); err == nil {
			c.settings = append(c.settings, cfg)
		}
	}
}

func (c *course) addGuidance(text string) {
	for line := range strings.Lines(text) {
		c.guidance[strings.TrimSpace(line)] = true
	}
}

// nearest finds the version of the course's settings that is closest to a student's. It also lists where the student's are
// looser.
func (c *course) nearest(cfg config.Config, branchNames []string) (config.Config, []string) {
	best, least := c.settings[0], cfg.Looser(c.settings[0], branchNames)
	for _, version := range c.settings[1:] {
		looser := cfg.Looser(version, branchNames)
		if len(looser) < len(least) {
			best, least = version, looser
		}
	}
	return best, least
}

// knows reports whether a reviewer's text is one that the course handed out. Where the course has none for that reviewer,
// the built-in texts count.
func (c *course) knows(name, digest string) bool {
	if len(c.digests[name]) == 0 {
		c = builtIn()
	}
	return slices.Contains(c.digests[name], digest)
}

func (c *course) hasReviewer(name string) bool {
	return slices.ContainsFunc(c.settings, func(cfg config.Config) bool { return hasReviewer(cfg, name) })
}

// bodyOf is a file's text without its header, which is what a reviewer is sent.
func bodyOf(file, text string) string {
	document, err := config.ParseDocument(file, text)
	if err != nil {
		return text
	}
	return document.Body
}
