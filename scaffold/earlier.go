package scaffold

import (
	"text/template"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/setup/builtin"
)

// isAsItsReleaseLeftIt reports whether the release that last wrote the shells would find nothing to change.
func isAsItsReleaseLeftIt(root string, cfg config.Config) bool {
	j, err := newJob(root, false)
	if err != nil {
		return false
	}
	return j.planEarlierShells(cfg) == nil && len(j.Changes()) == 0
}

func (j *Job) planEarlierShells(cfg config.Config) error {
	files, err := builtin.Templates(max(j.stored.Edition, 1))
	if err != nil {
		return err
	}
	src, err := readSource(j.tree, cfg.Writers)
	if err != nil {
		return err
	}
	for _, id := range cfg.Tools {
		shells, err := loadShells(files, "tools/"+id+"/files")
		if err != nil {
			return err
		}
		src.shells = append(src.shells, shells...)
	}
	phrases, err := template.New("").Funcs(functions()).ParseFS(files, "project/shared.tmpl", "project/"+string(cfg.Language)+"/phrases.tmpl")
	if err != nil {
		return err
	}
	rendered, err := renderer{phrases}.shells(src)
	if err != nil {
		return err
	}
	j.during.Shells, j.after.Shells = j.own(rendered.wanted, credible(j.stored.Shells, aitool.IsShell), false)
	return nil
}
