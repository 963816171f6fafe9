package doctor

import (
	"context"

	"parecer/internal/aitool"
	"parecer/internal/config"
	"parecer/internal/record/store"
	"parecer/internal/sys/git"
)

// lastReviews is how much of this machine's log a bug report gets.
const lastReviews = 5

// About is what a bug report needs besides the checks. It holds no code and no reply.
type About struct {
	Caller      string           `json:"caller"` // the AI tool that ran the command
	Branch      string           `json:"branch"`
	Language    config.Language  `json:"language"`
	Tools       []string         `json:"tools"`
	Backends    []string         `json:"backends"`
	LastReviews []store.LogEntry `json:"last_reviews"`
}

// Describe gathers what it can: a bug report is most needed where something cannot be read, and the checks say what.
func Describe(ctx context.Context) About {
	caller, _ := aitool.CallerOf(ctx)()
	about := About{Caller: caller.ID, Tools: []string{}, Backends: []string{}, LastReviews: []store.LogEntry{}}
	repo, err := git.Open(ctx, ".")
	if err != nil {
		return about
	}
	defer repo.Close()
	about.Branch, _ = repo.Branch(ctx)
	entries, _, _ := store.ReadLog(repo.CommonDir)
	about.LastReviews = append(about.LastReviews, entries[max(0, len(entries)-lastReviews):]...)

	cfg, err := config.Load(repo.Root)
	if err != nil {
		return about
	}
	about.Language = cfg.Language
	about.Tools = append(about.Tools, cfg.Tools...)
	about.Backends = append(about.Backends, cfg.BackendNames()...)
	return about
}
