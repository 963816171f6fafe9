package scaffold

import (
	"slices"

	"parecer/internal/config"
	"parecer/internal/setup/ci"
	"parecer/internal/sys/disk"
)

// AddTool plans one more tool, with its back end, and gives the new settings.
func AddTool(root, id string) (*Job, config.Config, error) {
	return changeTools(root, func(_ *Job, cfg *config.Config) error {
		switchTo(cfg, id, true)
		return nil
	})
}

// SwitchTool leaves one tool. The other back ends stay, since a reviewer of
// another family is worth more than the author's own.
func SwitchTool(root, id string) (*Job, config.Config, error) {
	return changeTools(root, func(_ *Job, cfg *config.Config) error {
		switchTo(cfg, id, false)
		return nil
	})
}

func switchTo(cfg *config.Config, id string, keepOthers bool) {
	if !keepOthers {
		cfg.Tools = nil
	}
	if !slices.Contains(cfg.Tools, id) {
		cfg.Tools = append(slices.Clone(cfg.Tools), id)
	}
	addBackend(cfg, id)
}

// RemoveTool takes a tool's shell away, and leaves its back end.
func RemoveTool(root, id string) (*Job, config.Config, error) {
	return changeTools(root, func(_ *Job, cfg *config.Config) error {
		cfg.Tools = slices.DeleteFunc(slices.Clone(cfg.Tools), func(other string) bool { return other == id })
		return nil
	})
}

// changeTools works on config.toml alone, so that no local override leaks into it.
func changeTools(root string, change func(*Job, *config.Config) error) (*Job, config.Config, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, config.Config{}, err
	}
	content, _, err := j.tree.read(config.Path)
	if err != nil {
		return nil, config.Config{}, err
	}
	was, err := config.Parse(disk.Text(content))
	if err != nil {
		return nil, was, err
	}
	cfg := was
	if err := change(j, &cfg); err != nil {
		return nil, cfg, err
	}
	if j.templatePicksBackends() {
		cfg.Review.Backends = was.Review.Backends
	}
	if err := j.saveConfig(content, was, cfg); err != nil {
		return nil, cfg, err
	}
	// The shells will be this release's, so the set-up files are renewed with them.
	if j.IsAnotherReleases() {
		if err := j.planSetup(cfg, ci.None, false); err != nil {
			return nil, cfg, err
		}
	}
	return j, cfg, j.planShells(cfg, false)
}
