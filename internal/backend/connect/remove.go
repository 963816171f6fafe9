package connect

import (
	"context"
	"maps"
	"slices"

	"parecer/internal/aitool"
	"parecer/internal/backend/keyring"
	"parecer/internal/config"
	"parecer/internal/text/msg"
)

// Removed is what a removal did.
type Removed struct {
	Changed      []string // paths
	KeyDeleted   bool
	TeamStillHas bool // config.toml names the back end, and was left alone
}

// Remove takes a back end out of the user's settings, with shared also out of the team's, and deletes its keys.
func Remove(ctx context.Context, p Project, name string, shared bool) (Removed, error) {
	unlock, err := config.LockUserFile(ctx, config.UserBackends)
	if err != nil {
		return Removed{}, err
	}
	defer unlock()
	all, err := openFiles(p)
	if err != nil {
		return Removed{}, err
	}
	if err := all.user.drop(name, nil); err != nil {
		return Removed{}, err
	}
	var done Removed
	if p.exists() {
		if err := all.dropFromProject(p, name, shared); err != nil {
			return Removed{}, err
		}
		done.TeamStillHas = !shared && all.shared.names(name)
	}
	// The keys are deleted first. If the keyring refuses, the settings stay, so that the user can try again.
	done.KeyDeleted, err = keyring.Delete(ctx, name)
	if err != nil {
		return Removed{}, err
	}
	done.Changed, err = all.save()
	if err != nil {
		return Removed{}, err
	}
	if done.Changed == nil && !done.KeyDeleted && !done.TeamStillHas {
		return Removed{}, msg.Usage(msg.BackendsNotThere(name))
	}
	return done, nil
}

func (all files) dropFromProject(p Project, name string, shared bool) error {
	_, isTool := aitool.OfBackend(name)
	_, teamDefines := all.shared.Tables[name]
	staysDefined := isTool || teamDefines && !shared
	for _, role := range slices.Sorted(maps.Keys(p.Config.Reviewers)) {
		if !staysDefined && slices.Contains(p.Config.Reviewers[role].Backends, name) {
			return msg.Usage(msg.BackendsPinned(name, role))
		}
	}
	team := all.shared.Order
	if shared {
		if err := all.shared.drop(name, nil); err != nil {
			return err
		}
		team = without(name, team)
	}
	if !all.local.Orders {
		all.local.Order = team
	}
	return all.local.drop(name, team)
}

func (f *file) names(name string) bool {
	_, defined := f.Tables[name]
	return defined || slices.Contains(f.Order, name)
}

// drop takes a back end out of a file. fallback is the order that applies without the file.
func (f *file) drop(name string, fallback []string) error {
	if !f.names(name) {
		return nil
	}
	if err := f.RemoveTable(name); err != nil {
		return err
	}
	if slices.Contains(f.Order, name) {
		if err := f.SetOrder(without(name, f.Order)); err != nil {
			return err
		}
	}
	// A file that only repeats the team's order would keep the user from following its later changes, so it is emptied.
	var onlyOrder config.BackendFile
	if err := onlyOrder.SetOrder(fallback); err != nil {
		return err
	}
	if f.Text == onlyOrder.Text && f.name != config.Path {
		f.Text = ""
	}
	return nil
}
