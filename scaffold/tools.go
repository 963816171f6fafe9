package scaffold

import (
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/ci"
	"parecer/internal/sys/disk"
	"parecer/internal/text/msg"
)

// ToolChange is an edit to the project's list of AI tools.
type ToolChange func(*config.Config)

// AddTool adds a tool, with its back end.
func AddTool(id string) ToolChange {
	return func(cfg *config.Config) {
		if !slices.Contains(cfg.Tools, id) {
			cfg.Tools = append(slices.Clone(cfg.Tools), id)
		}
		addBackend(cfg, id)
	}
}

// SwitchTool leaves only one tool. The other back ends stay, since a reviewer of
// another family is worth more than the author's own.
func SwitchTool(id string) ToolChange {
	return func(cfg *config.Config) {
		cfg.Tools = []string{id}
		addBackend(cfg, id)
	}
}

// RemoveTool takes a tool away, and leaves its back end.
func RemoveTool(id string) ToolChange {
	return func(cfg *config.Config) {
		cfg.Tools = slices.DeleteFunc(slices.Clone(cfg.Tools), func(other string) bool { return other == id })
	}
}

// ChangeTools plans a change of tools, and the shells that follow from it.
func ChangeTools(root string, change ToolChange) (*Job, error) {
	return changeSettings(root, func(_ *Job, cfg *config.Config) error {
		change(cfg)
		return nil
	})
}

// changeSettings works on config.toml alone, so that no local override leaks into it.
func changeSettings(root string, change func(*Job, *config.Config) error) (*Job, error) {
	j, err := newJob(root, false)
	if err != nil {
		return nil, err
	}
	content, _, err := j.tree.read(config.Path)
	if err != nil {
		return nil, err
	}
	was, err := config.Parse(disk.Text(content))
	if err != nil {
		return nil, err
	}
	cfg := was
	if err := change(j, &cfg); err != nil {
		return nil, err
	}
	if j.templatePicksBackends() {
		cfg.Review.Backends = was.Review.Backends
	}
	if err := j.saveConfig(content, was, cfg); err != nil {
		return nil, err
	}
	if err := j.configure(cfg); err != nil {
		return nil, err
	}
	// The shells will be this release's, so the set-up files are renewed with them.
	if j.IsAnotherReleases() {
		if err := j.planSetup(ci.None, false); err != nil {
			return nil, err
		}
	}
	return j, j.planShells(false)
}

// FindTool finds a tool by its id, in any letter case.
func FindTool(name string) (aitool.Tool, error) {
	for _, t := range aitool.All() {
		if strings.EqualFold(name, t.ID) {
			return t, nil
		}
	}
	return aitool.Tool{}, msg.Usage(msg.ToolsUnknown(strings.Join(ToolIDs(), ", "), name))
}

// ToolIDs lists the tools that have a shell.
func ToolIDs() []string {
	var ids []string
	for _, t := range aitool.All() {
		ids = append(ids, t.ID)
	}
	return ids
}
