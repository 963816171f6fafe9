package report

import (
	"cmp"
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
	own      config.Config // as the repository has them
	enforced config.Config // the same, unless they are looser than every version of the policy; then its nearest version
	paths    gate.Paths    // exempts a file only if both of those do
}

// readRules reads every version of the settings that the history has. Work is judged by the version that it started
// from, so that a later change of the settings does not change the report on earlier work.
func (a *analysis) readRules(ctx context.Context, trunk *coverage.Node) error {
	a.rules = map[string]*rules{}
	noCommit := &coverage.Node{}
	for _, n := range append([]*coverage.Node{cmp.Or(trunk, noCommit), noCommit}, a.history.Commits()...) {
		if a.rules[n.Settings] != nil {
			continue
		}
		own, err := branch.PastSettings(ctx, a.repo, n.ID)
		if err != nil {
			return err
		}
		r := &rules{own: own, enforced: own, paths: branch.PathsOf(own)}
		a.rules[n.Settings] = r
		if a.course == nil {
			continue
		}
		if nearest, looser := a.course.nearest(own, a.branchNames()); len(looser) > 0 {
			r.enforced = nearest
			r.paths.Exempt = func(file string) bool { return own.Gate.Exempt.Match(file) && nearest.Gate.Exempt.Match(file) }
		}
	}
	return nil
}

// rulesAt gives the rules for work that starts from a commit. For nil, they are the defaults.
func (a *analysis) rulesAt(n *coverage.Node) *rules {
	if n == nil {
		return a.rules[""]
	}
	return a.rules[n.Settings]
}

func (a *analysis) branchNames() []string {
	var names []string
	for _, ref := range a.branches() {
		names = append(names, ref.Branch())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// workflowFile runs the gate in CI.
const workflowFile = ".github/workflows/parecer.yml"

// flagSettings flags each way in which the gate was loosened or removed. Each is flagged once, on the first commit that
// has it, even if it was undone or force-pushed away since.
func (a *analysis) flagSettings() {
	flagged := map[string]bool{} // the files that were removed, and the settings that were loosened
	for n, change := range ownChanges(a.studentCommits(a.history.Commits())) {
		switch {
		case change.Path == config.Path && change.New.Exists():
			a.flagLooser(n, change, flagged)
		case (change.Path == config.Path || change.Path == workflowFile) && !change.New.Exists() && !flagged[change.Path]:
			flagged[change.Path] = true
			a.flag(GateLoosened, n, msg.FlagGateRemoved(change.Path))
		}
	}
}

func (a *analysis) flagLooser(n *coverage.Node, change diff.Change, flagged map[string]bool) {
	now, strict := a.rulesAt(n).own, a.rulesAt(n).enforced
	// With no policy, the first settings are taken for the course's, and each later version is compared with the one before.
	if a.course == nil && change.Old.Exists() {
		strict = a.rulesAt(n.First()).own
	}
	branchNames := a.branchNames()
	looser := slices.DeleteFunc(now.Looser(strict, branchNames), func(setting string) bool { return flagged[setting] })
	if len(looser) == 0 {
		return
	}
	isStillLooser := func(tip *coverage.Node) bool {
		return slices.ContainsFunc(a.rulesAt(tip).own.Looser(strict, branchNames), func(setting string) bool { return slices.Contains(looser, setting) })
	}
	sentence := msg.FlagLooserForATime
	if slices.ContainsFunc(a.tips(), isStillLooser) {
		sentence = msg.FlagLooser
	}
	f := a.flag(GateLoosened, n, sentence(strings.Join(looser, ", ")))
	for _, setting := range looser {
		flagged[setting] = true
		key, _, _ := strings.Cut(setting, " ")
		if compared := (Comparison{key, settingIn(strict, key), settingIn(now, key)}); !slices.Contains(f.Compared, compared) {
			f.Compared = append(f.Compared, compared)
		}
	}
}

// settingIn gives the line of config.toml that sets a dotted key to its value in cfg.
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
