package report

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/class/roster"
	"parecer/internal/config"
	"parecer/internal/setup/agents"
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
	blobs    map[[2]string]bool // the path and id of every file, so that starter code is nobody's work
	files    []policyFile       // the versions of its settings, rules and reviewers' texts, newest first
	fixed    *course            // nil where a file is a .tmpl, which depends on each student's answers
}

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
	p := &Policy{commits: map[git.ID]bool{}, blobs: map[[2]string]bool{}}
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
	return p != nil && v.Exists() && p.blobs[[2]string{file, v.ID}]
}

func (p *Policy) hasCommit(id git.ID) bool { return p != nil && p.commits[id] }

func (p *Policy) add(ctx context.Context, tree git.Tree, change diff.Change) error {
	p.blobs[[2]string{change.Path, change.New.ID}] = true
	target := strings.TrimSuffix(change.Path, template.Suffix)
	if !change.New.Exists() || target != config.Path && !agents.IsReviewerText(target) && !isGuidance(target) {
		return ctx.Err()
	}
	text, err := agents.ReadText(tree, change.Path)
	// parecer refused these settings at the time too, so no student can have worked under them.
	unreadable := msg.ExitOf(err) == msg.ExitUsage || !change.New.IsFile() && err != nil
	if unreadable {
		return nil
	}
	if err != nil {
		return err
	}
	p.files = append(p.files, policyFile{change.Path, []byte(text)})
	return nil
}

// course is what a policy hands to a student who gave certain answers.
type course struct {
	settings []config.Config     // newest first; never empty
	texts    map[string][]string // the digests of each reviewer's texts
	newest   map[string]string   // the last version of each text, by a reviewer's name or a rule's path
	guidance map[string]bool     // each line of its rules and instructions
}

func (p *Policy) courseFor(answers map[string]string) *course {
	s := &course{texts: map[string][]string{}, newest: map[string]string{}, guidance: map[string]bool{}}
	for _, f := range p.files {
		target, text, ok := f.render(answers)
		if !ok {
			continue
		}
		if isGuidance(target) {
			addLines(s.guidance, text)
			s.newest[target] = cmp.Or(s.newest[target], bodyOf(target, text))
			continue
		}
		if target != config.Path {
			name := agents.NameOf(target)
			s.newest[name] = cmp.Or(s.newest[name], bodyOf(target, text))
			s.texts[name] = append(s.texts[name], digestOf(target, text))
			continue
		}
		cfg, err := config.Parse(text)
		if err == nil {
			s.settings = append(s.settings, cfg)
		}
	}
	// For a template with no settings, init writes the defaults.
	if len(s.settings) == 0 {
		s.settings = []config.Config{config.Initial(config.English)}
	}
	return s
}

// render fails for a version that asks what this student never answered.
func (f policyFile) render(answers map[string]string) (target, text string, ok bool) {
	target, isTemplate := strings.CutSuffix(f.path, template.Suffix)
	if !isTemplate {
		return target, string(f.text), true
	}
	rendered, err := template.Render(f.path, f.text, answers)
	return target, disk.Text(rendered), err == nil
}

// nearest finds the version of the course's settings that is closest to a student's. It also lists where the student's are
// looser.
func (s *course) nearest(cfg config.Config, branchNames []string) (config.Config, []string) {
	best, least := s.settings[0], cfg.Looser(s.settings[0], branchNames)
	for _, version := range s.settings[1:] {
		looser := cfg.Looser(version, branchNames)
		if len(looser) < len(least) {
			best, least = version, looser
		}
	}
	return best, least
}

// knows reports whether a reviewer's text is one that the course handed out. Where the course has none, the built-in text
// counts.
func (s *course) knows(name, digest string) bool {
	if len(s.texts[name]) == 0 {
		return builtInTexts()[name+" "+digest]
	}
	return slices.Contains(s.texts[name], digest)
}

func (s *course) hasReviewer(name string) bool {
	return slices.ContainsFunc(s.settings, func(cfg config.Config) bool { return hasReviewer(cfg, name) })
}
