package template

import (
	"context"
	"os"
	"path/filepath"

	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// Merger merges with git. It looks for the version of a text that the project was handed in the
// template's history, then in this clone's own copies, then in the project's history. t and h are nil
// for the built-in texts.
func Merger(ctx context.Context, project *git.Repo, t *Template, manifest reconcile.Manifest, h *handover.Rendered) handover.Merger {
	answers := []map[string]string{manifest.Source.Answers}
	if h != nil {
		answers = append(answers, h.Source.Answers)
	}
	return handover.Merger{
		Versions: []func(string) ([][]byte, error){
			func(path string) ([][]byte, error) { return t.earlier(ctx, path, answers...) },
			func(path string) ([][]byte, error) { return copies(project, manifest.Templates[path]), nil },
			func(path string) ([][]byte, error) { return project.Versions(ctx, path) },
		},
		Lines: func(base, ours, theirs string) (string, bool, error) { return git.MergeText(ctx, base, ours, theirs) },
	}
}

func copiesDir(project *git.Repo) string {
	return filepath.Join(project.CommonDir, "parecer", "handed")
}

// KeepCopies saves the texts of a template that has no history to find them in later.
func KeepCopies(project *git.Repo, h *handover.Rendered) error {
	if h == nil || h.Source.Commit != "" {
		return nil
	}
	root, err := disk.Create(copiesDir(project))
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range h.Files {
		if err := root.Write(reconcile.Sum(file.Content), file.Content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func copies(project *git.Repo, entry reconcile.Entry) [][]byte {
	var found [][]byte
	for _, sum := range entry.Sums {
		if content, err := disk.Read(os.DirFS(copiesDir(project)), sum); err == nil {
			found = append(found, content)
		}
	}
	return found
}

// earlier lists what a project's file would have been at each commit of the template, under each set of answers.
func (t *Template) earlier(ctx context.Context, path string, answers ...map[string]string) ([][]byte, error) {
	if t == nil || t.Commit == "" {
		return nil, nil
	}
	versions, err := t.repo.Versions(ctx, path)
	if err != nil {
		return nil, err
	}
	sources, err := t.repo.Versions(ctx, path+Suffix)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		for _, set := range answers {
			// A version that does not render with these answers was not handed over with them.
			if text, err := Render(path+Suffix, source, set); err == nil {
				versions = append(versions, text)
			}
		}
	}
	return versions, nil
}
