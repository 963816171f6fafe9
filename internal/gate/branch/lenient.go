package branch

import (
	"context"
	"slices"

	"parecer/internal/config"
	"parecer/internal/gate"
	"parecer/internal/record"
	"parecer/internal/record/verdict"
)

// This file keeps work that passed under looser settings from counting under stricter ones.

// Tighten makes the project's settings at least as strict as those on the trunk,
// which verify will go by. It lists the project's own settings that it set aside.
func (p *Project) Tighten(ctx context.Context) []string {
	if len(p.Tips) == 0 {
		return nil
	}
	trunk, err := config.Read(p.Repo.Tree(ctx, p.TrunkFirst()[0].ID))
	if err != nil {
		return nil // A trunk with no readable settings has none to hold a branch to.
	}
	own := p.Config
	p.Config = own.Tightened(trunk)
	return own.Looser(p.Config, []string{trunk.Gate.Trunk})
}

// BuildsOn says how lenient the settings must be for the branch's earlier rounds to pass, such as whether one is a waiver. A
// new round stores that, since it vouches for their content too. repays names the waivers that it settles. The result is nil
// where no round has passed.
func (state State) BuildsOn(ctx context.Context, repays []string) (*record.Leniency, error) {
	rounds, err := state.Rounds().Fresh(ctx, "")
	if err != nil {
		return nil, err
	}
	passing := slices.DeleteFunc(slices.Clone(rounds), func(r record.Round) bool { return !state.vouches(r) })
	if len(passing) == 0 {
		return nil, nil
	}
	var needed record.Leniency
	for _, round := range passing {
		needed = needed.Join(gate.LeniencyOf(round))
	}
	// What a waiver let through has been read once the waiver is repaid.
	if slices.ContainsFunc(passing, func(r record.Round) bool { return r.Waiver != nil }) {
		open := verdict.OpenWaivers(rounds, state.Config.Gate.BlockOn)
		needed.Waiver = slices.ContainsFunc(open, func(w record.Round) bool { return !slices.Contains(repays, w.Name()) })
	}
	return &needed, nil
}
