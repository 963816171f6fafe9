package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/backend"
	"parecer/internal/gate/branch"
	"parecer/internal/record"
	"parecer/internal/review/panel"
	"parecer/internal/text/msg"
)

// member is one reviewer of the round, and the back ends to try for it, in order.
type member struct {
	reviewer panel.Reviewer
	backends []candidate
}

// candidate is a back end with what this round knows of it.
type candidate struct {
	*backend.Backend
	installed bool
	seesFiles bool // it can open the reviewed files by itself
}

func (c candidate) isEndpoint() bool {
	return c.Kind == record.ByEndpoint || c.Kind == record.ByLocalEndpoint
}

// needsCopy reports whether some reviewer's first choice is a back end that runs in a copy of the files.
func (b Brief) needsCopy() bool {
	return slices.ContainsFunc(b.panel, func(m member) bool {
		installed := usable(m.backends)
		return len(installed) > 0 && !installed[0].isEndpoint()
	})
}

func usable(backends []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(backends), func(c candidate) bool { return !c.installed })
}

// choosePanel finds the reviewers, and gives each its back ends.
func (b *Brief) choosePanel(by sources) error {
	reviewers, err := b.reviewers(by.source)
	if err != nil {
		return err
	}
	b.challenger, b.challenged, err = by.source.Challenger()
	if err != nil {
		return err
	}
	common, err := b.candidates(b.Config.Review.Backends, by)
	if err != nil {
		return err
	}
	turns, turn := usable(common), 0
	for _, reviewer := range reviewers {
		backends := common
		if pinned := b.Config.Reviewers[reviewer.Name].Backends; len(pinned) > 0 {
			backends, err = b.candidates(pinned, by)
			if err != nil {
				return err
			}
		} else if b.Config.Review.Spread && len(turns) > 0 {
			// Each reviewer starts with the next installed back end, and has the others to fall back on.
			first := slices.Index(common, turns[turn%len(turns)])
			backends = slices.Concat(common[first:first+1], common[:first], common[first+1:])
			turn++
		}
		b.panel = append(b.panel, member{reviewer, backends})
		b.noteOverruled(reviewer.Overruled...)
	}
	return nil
}

// installedBackends lists each back end that the round may ask, once, in the order of trying.
func (b Brief) installedBackends() []candidate {
	var all []candidate
	for _, m := range b.panel {
		for _, c := range usable(m.backends) {
			if !slices.ContainsFunc(all, func(other candidate) bool { return other.Name == c.Name }) {
				all = append(all, c)
			}
		}
	}
	return all
}

func (b *Brief) reviewers(source panel.Source) ([]panel.Reviewer, error) {
	change := panel.ChangeOf(b.Round)
	reviewers, err := source.Reviewers(change)
	switch {
	case err != nil:
		return nil, err
	case len(reviewers) > 0:
		return reviewers, nil
	case source.LacksSpec(change):
		return nil, msg.Usage(msg.ReviewNeedsSpec(b.story.Folder))
	}
	return nil, msg.Usage(msg.ReviewNoReviewer("review." + string(b.kind().Series())))
}

func (b *Brief) noteOverruled(files ...string) {
	for _, file := range files {
		if !slices.Contains(b.Round.JudgeChanged, file) {
			b.Round.JudgeChanged = append(b.Round.JudgeChanged, file)
		}
	}
}

// candidates builds the named back ends, those of another family than the author's first.
func (b *Brief) candidates(names []string, by sources) ([]candidate, error) {
	var list []candidate
	for _, name := range names {
		made, err := backend.New(name, b.Config.Backends[name], by.root)
		if err != nil {
			return nil, err
		}
		awayFromFiles := by.blind && made.Kind == record.ByCommand
		list = append(list, candidate{Backend: made, installed: made.Installed(), seesFiles: made.HasTools && !awayFromFiles})
	}
	slices.SortStableFunc(list, func(x, y candidate) int { return b.authorRank(x) - b.authorRank(y) })
	return list, nil
}

// authorRank says how likely it is that a back end wrote the code: 0 for unlikely, 1 for unknown, 2 for likely.
func (b *Brief) authorRank(c candidate) int {
	author := b.Round.Author
	own, builtIn := aitool.OfBackend(c.Name)
	switch {
	case author == "" && builtIn && slices.Contains(b.Config.Tools, own.ID):
		return 2 // one of the project's own tools probably wrote the code
	case author != "" && c.Family == author:
		return 2
	case author != "" && c.Family == "":
		return 1
	}
	return 0
}

// authorOf is the model family that wrote the code; "" when nothing tells.
func authorOf(ctx context.Context, state branch.State, stated string) (string, error) {
	caller, _ := aitool.CallerOf(ctx)()
	if family := cmp.Or(familyNamed(stated), caller.OnlyFamily()); family != "" {
		return family, nil
	}
	trailers, err := state.Repo.CoAuthors(ctx, state.Base, state.Head)
	if err != nil {
		return "", err
	}
	for _, trailer := range trailers {
		if family := aitool.FamilyOf(trailer); family != "" {
			return family, nil
		}
	}
	// A tool that serves several families gives only a guess, so the setting outranks it.
	return cmp.Or(familyNamed(state.Config.Author), caller.Family), nil
}

// familyNamed takes a user's word for a family that we do not know.
func familyNamed(name string) string {
	return cmp.Or(aitool.FamilyOf(name), strings.ToLower(strings.TrimSpace(name)))
}

// withoutBackend is the first reviewer that has no back end installed.
func (b Brief) withoutBackend() (member, bool) {
	i := slices.IndexFunc(b.panel, func(m member) bool { return len(usable(m.backends)) == 0 })
	if i < 0 {
		return member{}, false
	}
	return b.panel[i], true
}

// absent lists that reviewer's back ends as failures.
func (b Brief) absent() []record.Failure {
	var failures []record.Failure
	m, _ := b.withoutBackend()
	for _, c := range m.backends {
		failures = append(failures, record.Failure{Role: m.reviewer.Name, Backend: c.Name, Class: record.Other})
	}
	return failures
}

// checkPanel refuses, before anything is spent, a round that could not be finished or stored.
func (b Brief) checkPanel() error {
	if m, lacking := b.withoutBackend(); lacking {
		var names []string
		for _, c := range m.backends {
			names = append(names, c.Name)
		}
		listed := "[" + strings.Join(names, ", ") + "]"
		if !b.stores() {
			return msg.Other(msg.ReviewNobodyToAsk(strings.Join(names, ", ")))
		}
		return msg.Other(msg.ReviewNoBackend(listed, b.command))
	}
	if !b.stores() || !b.state.Policy().Independent {
		return nil
	}
	mayDiffer := slices.ContainsFunc(b.panel, func(m member) bool {
		return slices.ContainsFunc(usable(m.backends), func(c candidate) bool { return c.Family != b.Round.Author })
	})
	if b.Round.Author == "" || !mayDiffer {
		return b.notIndependent()
	}
	return nil
}

func (b Brief) notIndependent() error {
	if b.Round.Author == "" {
		return msg.Person(msg.ReviewAuthorUnknown(b.command))
	}
	return msg.Person(msg.ReviewNotIndependent(b.Round.Author))
}
