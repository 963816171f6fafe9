package scaffold

import "parecer/internal/setup/importer"

// movable names the instruction files that hold the user's own rules.
func (t *tree) movable() []string {
	// What cannot be read is not offered, and the move itself names it. Status asks too, so no git is started.
	found, _ := importer.FindRootRules(importer.Request{Project: project{t, func() map[string]bool { return nil }}})
	var files []string
	for _, original := range found.Originals {
		files = append(files, original.Path)
	}
	return files
}

// moveRules turns the text of each instruction file into a rule, which every tool gets.
func (j *Job) moveRules() error {
	found, err := importer.FindRootRules(importer.Request{Project: newProject(j.tree), Manifest: j.stored})
	if err != nil {
		return err
	}
	for _, item := range found.Items {
		j.warnings = append(j.warnings, item.Notes...)
	}
	return j.planImport(found)
}
