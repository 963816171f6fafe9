package branch

import (
	"context"

	"parecer/internal/gate/coverage"
)

// DamageAt is what has been done to the records that a tip's history held.
func (p *Project) DamageAt(ctx context.Context, graph *coverage.Graph, tip *coverage.Node) (Damage, error) {
	h := newHistory(p.Repo, p.Repo.Tree(ctx, tip.ID))
	for i, contained := range graph.Ancestry(tip) {
		if contained {
			for _, change := range graph.Commits()[i].Own {
				h.note(change, "", graph.Commits()[i].ID)
			}
		}
	}
	damage, err := h.damage(ctx)
	return damage.without(graph.RemovedByReverts()), err
}
