package connect

import (
	"slices"

	"parecer/internal/backend"
	"parecer/internal/backend/keyring"
	"parecer/internal/config"
)

// Entry is one back end that the settings name, or that this machine offers.
type Entry struct {
	Name    string
	Backend *backend.Backend // nil where its settings are wrong or missing
	Ready   bool
	InUse   bool   // the project's rounds may ask it
	KeyEnv  string // the variable that its key comes from now
	Key     keyring.Place
}

// List gives the project's back ends in their order, then the others on this machine. It calls none of them.
func List(p Project) ([]Entry, error) {
	inUse := p.Config.BackendNames()
	machine, err := backend.Discover(p.Config, p.Root)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, name := range inUse {
		entries = append(entries, describe(name, p.Config, p.Root, true))
	}
	for _, name := range machine.Review.Backends {
		if !slices.Contains(inUse, name) {
			entries = append(entries, describe(name, machine, p.Root, false))
		}
	}
	return entries, nil
}

func describe(name string, cfg config.Config, root string, inUse bool) Entry {
	settings := cfg.Backends[name]
	entry := Entry{Name: name, InUse: inUse, Ready: backend.Ready(name, cfg, root)}
	entry.Backend, _ = backend.New(name, settings, root) // doctor says what is wrong with it
	account, isEndpoint := backend.AccountOf(name, settings)
	switch {
	case isEndpoint && !settings.KeyEnvWithheld && backend.KeyFromVariable(settings.KeyEnv) != "":
		entry.KeyEnv = settings.KeyEnv
	case isEndpoint:
		entry.Key, _ = keyring.Find(account)
	}
	return entry
}
