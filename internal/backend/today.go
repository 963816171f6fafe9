package backend

import (
	"cmp"
	"time"

	"parecer/internal/backend/usage"
	"parecer/internal/config"
	"parecer/internal/sys/debug"
)

// Today is how many requests parecer has sent to one back end in the service's current day. Its JSON is public interface.
type Today struct {
	Backend string `json:"backend"`
	Used    int    `json:"used"`
	Limit   int    `json:"limit,omitempty"` // of a known service's free plan
}

// RequestsToday counts the requests to each back end of the settings, from all of the person's projects.
func RequestsToday(cfg config.Config) []Today {
	now := time.Now()
	recent := usage.Since(now.Add(-25 * time.Hour)) // the longest that a day can be
	counts := []Today{}
	for _, name := range cfg.BackendNames() {
		e, err := newEndpoint(name, cfg.Backends[name])
		isEndpoint := err == nil && len(cfg.Backends[name].Command) == 0
		today, host, service := Today{Backend: name}, "", Service{}
		if isEndpoint {
			today.Limit, host, service = e.limits.daily, e.host(), e.service
		}
		zone := cmp.Or(service.dayZone, time.Local)
		for _, entry := range recent {
			sameQuota := entry.Backend == name && entry.Host == host && (!service.quotaByModel || entry.Model == e.model)
			if sameQuota && entry.Time.In(zone).YearDay() == now.In(zone).YearDay() {
				today.Used += entry.Requests
			}
		}
		counts = append(counts, today)
	}
	return counts
}

// noteSpent adds a try to the list of requests. That list only informs, so a review goes on if it cannot be written.
func (b *Backend) noteSpent(spent usage.Spent) {
	if spent.Requests == 0 {
		return
	}
	entry := usage.Entry{Time: time.Now().UTC(), Project: b.root, Backend: b.Name, Host: b.Host, Model: b.Model, Spent: spent}
	if err := usage.Append(entry); err != nil {
		debug.Logf(debug.Request, "the request to %s was not counted: %v", b.Name, err)
	}
}
