package report

import (
	"context"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/gate/branch"
	"parecer/internal/gate/coverage"
	"parecer/internal/text/diff"
	"parecer/internal/text/msg"
)

// rules are one version of a repository's settings.
type rules struct {
	paths    gate.Paths // exempts a file only where both do
	own      config.Config
	judge    config.Config // own, or the policy's nearest version where own is looser than all
	loosened bool
}

// rulesAt gives the rules for work that starts from a commit, so that a later
// change of settings rewrites no history. nil is the empty tree.
func (a *analysis) rulesAt(ctx context.Context, base *coverage.Node) (*rules, error) {
	if base == nil {
		base = &coverage.Node{}
	}
	if known := a.rules[base.Settings]; known != nil {
		return known, nil
	}
	cfg, err := branch.PastSettings(ctx, a.repo, base.ID)
	if err != nil {
		return nil, err
	}
	r := &rules{own: cfg, judge: cfg}
	if a.course != nil {
		nearest, looser := a.course.nearest(cfg, a.branchNames())
		if len(looser) > 0 {
			r.judge, r.loosened = nearest, true
		}
	}
	r.paths = branch.PathsOf(cfg)
	if r.loosened {
		r.paths.Exempt = func(file string) bool { return r.own.Gate.Exempt.Match(file) && r.judge.Gate.Exempt.Match(file) }
	}
	a.rules[base.Settings] = r
	return r, nil
}

func (a *analysis) branchNames() []string {
	var names []string
	for _, ref := range a.branches() {
		names = append(names, ref.Branch())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// gateFiles are those without which the gate no longer runs.
var gateFiles = []string{config.Path, ".github/workflows/parecer.yml"}

// flagSettings flags each loosening once, on the first commit that has it, even if it was put back or force-pushed away.
func (a *analysis) flagSettings(ctx context.Context) error {
	flagged := map[string]bool{}
	for _, n := range a.history.Commits() {
		if a.Policy.hasCommit(n.ID) {
			continue
		}
		for _, change := range n.Own {
			if !slices.Contains(gateFiles, change.Path) {
				continue
			}
			if !change.New.Exists() && !flagged[change.Path] {
				flagged[change.Path] = true
				a.flag(GateLoosened, n, msg.FlagGateRemoved(change.Path))
			}
			if change.Path != config.Path || !change.New.Exists() {
				continue
			}
			if err := a.flagLooser(ctx, n, change, flagged); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *analysis) flagLooser(ctx context.Context, n *coverage.Node, change diff.Change, flagged map[string]bool) error {
	now, err := a.rulesAt(ctx, n)
	if err != nil {
		return err
	}
	// With no policy, the settings that a repository starts with stand for the course's, and each later version is compared with the one before.
	strict := now.judge
	if a.course == nil && change.Old.Exists() {
		before, err := a.rulesAt(ctx, n.First())
		if err != nil {
			return err
		}
		strict = before.own
	}
	looser := slices.DeleteFunc(now.own.Looser(strict, a.branchNames()), func(setting string) bool { return flagged[setting] })
	if len(looser) == 0 {
		return nil
	}
	for _, setting := range looser {
		flagged[setting] = true
	}
	sentence := msg.FlagLooserForATime(strings.Join(looser, ", "))
	for _, tip := range a.tips() {
		last, err := a.rulesAt(ctx, tip)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(last.own.Looser(strict, a.branchNames()), func(setting string) bool { return slices.Contains(looser, setting) }) {
			sentence = msg.FlagLooser(strings.Join(looser, ", "))
			break
		}
	}
	f := a.flag(GateLoosened, n, sentence)
	for _, setting := range looser {
		key, _, _ := strings.Cut(setting, " ")
		if compared := (Comparison{key, settingIn(strict, key), settingIn(now.own, key)}); !slices.Contains(f.Compared, compared) {
			f.Compared = append(f.Compared, compared)
		}
	}
	return nil
}

// settingIn spells the value of a dotted key, as config.toml would.
func settingIn(cfg config.Config, key string) string {
	var value any
	data, _ := toml.Marshal(cfg) // Settings that were read from TOML can be written as TOML.
	_ = toml.Unmarshal(data, &value)
	for name := range strings.SplitSeq(key, ".") {
		table, _ := value.(map[string]any)
		value = table[name]
	}
	data, _ = toml.Marshal(map[string]any{key[strings.LastIndex(key, ".")+1:]: value})
	return strings.TrimSpace(string(data))
}
