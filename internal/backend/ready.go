package backend

import (
	"maps"
	"slices"

	"parecer/internal/aitool"
	"parecer/internal/config"
)

// LacksModel reports whether the back end is a tool that is never started until a model is chosen for it.
func (b *Backend) LacksModel() bool {
	c, ok := b.via.(*cli)
	return ok && c.spec.NeedsModel && c.model == ""
}

// Ready reports whether the named back end could be asked now. It starts nothing and sends nothing, so a login may still fail.
func Ready(name string, cfg config.Config, root string) bool {
	b, err := New(name, cfg.Backends[name], root)
	return err == nil && !b.withheld && b.Installed() && !b.LacksModel()
}

// Discover gives cfg with the back ends that this machine offers in review.backends:
// those that the user has added, newest first, then the installed tools. The tables that cfg has stay.
func Discover(cfg config.Config, root string) (config.Config, error) {
	stored, err := config.ReadUserBackends()
	if err != nil {
		return cfg, err
	}
	tables := map[string]config.Backend{}
	maps.Copy(tables, stored.Tables)
	maps.Copy(tables, cfg.Backends)
	cfg.Backends = tables

	names := stored.Order
	for _, t := range aitool.All() {
		if !slices.Contains(names, t.Backend) {
			names = append(names, t.Backend)
		}
	}
	cfg.Review.Backends = slices.DeleteFunc(names, func(name string) bool { return !Ready(name, cfg, root) })
	return cfg, nil
}

// Own gives cfg with the person's own back ends in place of all that the project says about back ends.
func Own(cfg config.Config, root string) (config.Config, error) {
	cfg.Backends, cfg.Reviewers = nil, nil
	return Discover(cfg, root)
}
