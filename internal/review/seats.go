package review

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/msg"
	"parecer/internal/record"
	"parecer/internal/tool"
)

// seat is a reviewer and the back ends to try for it, in order.
type seat struct {
	role     role
	backends []*candidate
}

// candidate is a back end with what this round knows of it.
type candidate struct {
	*backend.Backend
	installed bool
	layout    *layout
}

// seat decides who is asked, runs the tests, and fits the context to each back end.
func (j *job) seat(ctx context.Context) ([]seat, error) {
	roles, err := j.roles()
	if err != nil {
		return nil, err
	}
	if j.round.Author, err = j.author(ctx); err != nil {
		return nil, err
	}
	seats, err := j.deal(roles)
	if err != nil {
		return nil, err
	}
	if err := j.runTests(ctx); err != nil {
		return nil, err
	}
	if err := j.checkSeats(seats); err != nil {
		return nil, err
	}
	sections, err := j.sections(ctx)
	if err != nil {
		return nil, err
	}
	layouts := map[int]*layout{}
	for _, s := range seats {
		for _, b := range s.usable() {
			if layouts[b.MaxInput] == nil {
				layouts[b.MaxInput] = j.lay(sections, roles, b.MaxInput)
			}
			b.layout = layouts[b.MaxInput]
		}
	}
	return seats, j.checkCost(ctx, seats)
}

func (s seat) usable() []*candidate {
	return slices.DeleteFunc(slices.Clone(s.backends), func(b *candidate) bool { return !b.installed })
}

// author is the model family that wrote the code; "" when nothing tells.
func (j *job) author(ctx context.Context) (string, error) {
	caller, _ := tool.Calling(os.Getenv)
	if family := cmp.Or(familyNamed(j.Author), caller.Family); family != "" {
		return family, nil
	}
	trailers, err := j.State.Repo.CoAuthors(ctx, j.State.Base, j.State.Head)
	for _, trailer := range trailers {
		if family := tool.FamilyOf(trailer); family != "" {
			return family, nil
		}
	}
	return familyNamed(j.State.Config.Author), err
}

// familyNamed takes a user's word for a family that we do not know.
func familyNamed(name string) string {
	return cmp.Or(tool.FamilyOf(name), strings.ToLower(strings.TrimSpace(name)))
}

// deal gives each role its back ends.
func (j *job) deal(roles []role) ([]seat, error) {
	cfg := j.State.Config
	common, err := j.backends(cfg.Review.Backends)
	if err != nil {
		return nil, err
	}
	turns := seat{backends: common}.usable()
	seats, turn := make([]seat, len(roles)), 0
	for i, r := range roles {
		seats[i] = seat{r, common}
		if pinned := cfg.Reviewers[r.name].Backends; len(pinned) > 0 {
			if seats[i].backends, err = j.backends(pinned); err != nil {
				return nil, err
			}
		} else if cfg.Review.Spread && len(turns) > 0 {
			first := slices.Index(common, turns[turn%len(turns)])
			seats[i].backends = slices.Concat(common[first:first+1], common[:first], common[first+1:])
			turn++
		}
	}
	return seats, nil
}

// backends builds the named back ends, those of another family than the author's first.
func (j *job) backends(names []string) ([]*candidate, error) {
	cfg := j.State.Config
	var list []*candidate
	for _, name := range names {
		b, err := backend.New(name, cfg.Backends[name], j.State.Repo.Root)
		if err != nil {
			return nil, err
		}
		list = append(list, &candidate{Backend: b, installed: b.Installed()})
	}
	slices.SortStableFunc(list, func(a, b *candidate) int { return kinship(cfg, j.round.Author, a) - kinship(cfg, j.round.Author, b) })
	return list, nil
}

// kinship is how likely a back end is to be the author: 0, 1 or 2.
func kinship(cfg config.Config, author string, b *candidate) int {
	own, builtIn := tool.OfBackend(b.Name)
	switch {
	case author == "" && builtIn && slices.Contains(cfg.Tools, own.ID), author != "" && b.Family == author:
		return 2
	case author != "" && b.Family == "":
		return 1
	}
	return 0
}

// checkSeats refuses, before anything is spent, a round that could not be stored.
func (j *job) checkSeats(seats []seat) error {
	mayDiffer := false
	for _, s := range seats {
		if len(s.usable()) == 0 {
			var names []string
			for _, b := range s.backends {
				names = append(names, b.Name)
				j.round.Failures = append(j.round.Failures, record.Failure{Role: s.role.name, Backend: b.Name, Class: record.Other})
			}
			return msg.Other(msg.ReviewNoBackend("["+strings.Join(names, ", ")+"]", j.Command()))
		}
		mayDiffer = mayDiffer || slices.ContainsFunc(s.usable(), func(b *candidate) bool { return b.Family != j.round.Author })
	}
	if j.State.Policy().Independent && (j.round.Author == "" || !mayDiffer) {
		return j.notIndependent()
	}
	return nil
}

func (j *job) notIndependent() error {
	if j.round.Author == "" {
		return msg.Person(msg.ReviewAuthorUnknown(j.Command()))
	}
	return msg.Person(msg.ReviewNotIndependent(j.round.Author))
}

func (j *job) maxParts() int {
	if j.InHook {
		return MaxHookParts
	}
	return MaxParts
}

// checkCost refuses a change that no back end of some reviewer can take in few enough parts.
func (j *job) checkCost(ctx context.Context, seats []seat) error {
	parts, calls := 0, 0
	for _, s := range seats {
		fewest := 0
		for _, b := range s.usable() {
			if n := len(b.layout.chunks); n > 0 && (fewest == 0 || n < fewest) {
				fewest = n
			}
		}
		parts, calls = max(parts, fewest), calls+fewest
	}
	switch {
	case parts > MaxParts:
		return j.tooLarge(ctx, msg.Usage(msg.ReviewTooManyParts(MaxParts, parts)), j.scope)
	case parts > j.maxParts():
		return msg.Blocked(msg.ReviewTooDear(calls, j.Command(), parts))
	}
	return nil
}
