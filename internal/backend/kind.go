package backend

import (
	"net/url"

	"parecer/internal/config"
	"parecer/internal/record"
)

// KindOf says what sort of back end a table of settings makes, and an endpoint's
// host, without opening it. The kind is empty where the table does not show it.
func KindOf(settings config.Backend) (kind record.ReviewerKind, host string) {
	if len(settings.Command) > 0 {
		return record.ByCommand, ""
	}
	base, err := url.Parse(settings.BaseURL)
	if err != nil {
		return "", ""
	}
	if base.Host == "" {
		return "", ""
	}
	if isLocal(base) {
		return record.ByLocalEndpoint, base.Host
	}
	return record.ByEndpoint, base.Host
}
