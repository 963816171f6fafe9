package scaffold

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parecer/internal/config"
	"parecer/internal/setup/handover"
	"parecer/internal/setup/reconcile"
)

func TestUpgradeTellsOldFromEditedFromDeleted(t *testing.T) {
	const old, edited, deleted, added = ".agents/agents/tutor.md", ".agents/reviewers/logic.md", ".agents/reviewers/types.md", ".agents/reviewers/plan.md"
	current := setUp(t, "claude")
	root := current.writeTo(t, t.TempDir())

	// The project as an earlier release left it, and as its team then changed it.
	const earlier = "---\ndescription: earlier\n---\n"
	m, err := reconcile.ParseManifest([]byte(current[reconcile.ManifestPath]))
	must(t, err)
	for _, name := range []string{old, edited, deleted, "docs/prd.md"} {
		m.Templates[name] = reconcile.Entry{Sums: []string{reconcile.Sum([]byte(earlier))}}
	}
	delete(m.Templates, added)
	files{reconcile.ManifestPath: string(m.Bytes()), old: strings.ReplaceAll(earlier, "\n", "\r\n"), edited: "ours", "docs/prd.md": "filled in"}.writeTo(t, root)
	must(t, os.Remove(filepath.Join(root, deleted)))
	must(t, os.Remove(filepath.Join(root, added)))
	must(t, runSync(root))

	cfg, err := config.Load(root)
	must(t, err)
	job, kept, err := Upgrade(root, cfg, handover.Options{})
	must(t, err)
	must(t, job.Apply())
	kept = slices.DeleteFunc(kept, func(s handover.Step) bool { return s.Outcome != handover.Edited && s.Outcome != handover.Behind })

	after := snapshot(t, root)
	for name, want := range (files{
		old: current[old], ".claude/agents/tutor.md": current[".claude/agents/tutor.md"], added: current[added],
		edited: "ours", "docs/prd.md": "filled in", deleted: "",
	}) {
		if after[name] != want {
			t.Errorf("%s is now %q", name, after[name])
		}
	}
	if !slices.EqualFunc(kept, []string{edited}, func(s handover.Step, name string) bool { return s.Path == name && string(s.Content) == current[name] }) {
		t.Errorf("reported as edited: %v", kept)
	}
	if job, _, err = Upgrade(root, cfg, handover.Options{}); err != nil || len(job.Changes()) > 0 {
		t.Errorf("a second upgrade: %v, %v", job.Changes(), err)
	}
}
