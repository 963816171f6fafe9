package gate_test

import (
	"testing"

	"pgregory.net/rapid"

	"parecer/internal/gate"
)

// status asks as Verify does, so this is why a push takes whatever status calls ready.
func TestEachStageAsksNoLessThanTheOneBefore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := rapid.Make[gate.Work]().Draw(t, "work")
		w.Free, w.Carried, w.Protected, w.Reverts = false, false, false, false
		allowed := func(stage gate.Stage) bool { return gate.Decide(stage, w) == gate.Allowed }
		if allowed(gate.Verify) && !allowed(gate.Push) || allowed(gate.Push) && !allowed(gate.Commit) {
			t.Fatal("a later stage allows what an earlier one refuses")
		}
		if !w.Reviewed && allowed(gate.Push) {
			t.Fatal("unreviewed work is pushed")
		}
	})
}

func TestWhenAnAuditIsDue(t *testing.T) {
	story := gate.Work{HasSpec: true, HasCode: true}
	with := func(change func(*gate.Work)) gate.Work {
		w := story
		change(&w)
		return w
	}
	for name, c := range map[string]struct {
		work         gate.Work
		push, verify bool
	}{
		"being built":     {story, false, true},
		"finished":        {with(func(w *gate.Work) { w.Finished = true }), true, true},
		"no spec":         {with(func(w *gate.Work) { w.Finished, w.HasSpec = true, false }), false, false},
		"no auditor":      {with(func(w *gate.Work) { w.Finished, w.NoAuditor = true, true }), false, false},
		"only a spec yet": {with(func(w *gate.Work) { w.HasCode = false }), false, false},
	} {
		for stage, want := range map[gate.Stage]bool{gate.Commit: false, gate.Push: c.push, gate.Verify: c.verify} {
			if gate.AuditDue(stage, c.work) != want {
				t.Errorf("%s, at %s: want %v", name, stage, want)
			}
		}
	}
}
