package backend

import (
	"cmp"
	"net"
	"net/url"
	"slices"
	"strings"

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
	if err != nil || base.Host == "" {
		return "", ""
	}
	return endpointKind(base), base.Host
}

func endpointKind(base *url.URL) record.ReviewerKind {
	if isLocal(base) {
		return record.ByLocalEndpoint
	}
	return record.ByEndpoint
}

// ParseAddress reads a base_url. People often copy it with "/chat/completions" at the end, so that is dropped.
func ParseAddress(text string) (*url.URL, bool) {
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(text, "/"), "/chat/completions"))
	if err != nil {
		return nil, false
	}
	return base, base.Host != "" && (base.Scheme == "http" || base.Scheme == "https")
}

// origin is the scheme, host and port of an address, written the same way however the settings have them.
func origin(base *url.URL) string {
	usualPort := "443"
	if base.Scheme == "http" {
		usualPort = "80"
	}
	return base.Scheme + "://" + net.JoinHostPort(strings.ToLower(base.Hostname()), cmp.Or(base.Port(), usualPort))
}

// isLocal reports an address on the user's own machine or network, where the user decides what answers.
func isLocal(base *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(base.Hostname()), ".")
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified() || ip.IsLinkLocalUnicast()
	}
	ownDomain := func(suffix string) bool { return strings.HasSuffix(host, suffix) }
	return !strings.Contains(host, ".") || slices.ContainsFunc([]string{".localhost", ".local", ".internal"}, ownDomain)
}

// IsLoopback reports an address on this very machine.
func IsLoopback(base *url.URL) bool {
	return strings.EqualFold(base.Hostname(), "localhost") || net.ParseIP(base.Hostname()).IsLoopback()
}
