package branch

import (
	"context"

	"parecer/internal/gate/coverage"
	"parecer/internal/gate/integrity"
)

// DamageAt is what has been done to the records that a tip's history held.
func (p *Project) DamageAt(ctx context.Context, graph *coverage.Graph, tip *coverage.Node) (integrity.Damage, error) {
	h := integrity.NewHistory(p.Repo, p.Repo.Tree(ctx, tip.ID))
	for i, contained := range graph.Ancestry(tip) {
		if contained {
			h.Note(graph.Commits()[i].Own, "", graph.Commits()[i].ID)
		}
	}
	damage, err := h.Damage(ctx)
	return damage.Without(graph.RemovedByReverts()), err
}
