package roster

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// forges are the hosts whose web pages we know, since students often paste the address of a page.
var forges = []string{"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"}

// cloneAddress turns the address of a repository's web page into one that git can clone.
func cloneAddress(address string) string {
	host, _, _ := strings.Cut(address, "/")
	if isForge(host) {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") {
		return address // Git has other forms, such as host:path, and those name no web page.
	}
	// GitLab puts a repository's pages after "/-/", on any host. Its groups nest, so its paths cannot be cut after two
	// parts.
	u.Path, _, _ = strings.Cut(u.Path, "/-/")
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if isForge(u.Host) && !strings.Contains(strings.ToLower(u.Host), "gitlab") {
		parts = parts[:min(2, len(parts))]
	}
	u.Path, u.RawQuery, u.Fragment = "/"+strings.Join(parts, "/"), "", ""
	return u.String()
}

func isForge(host string) bool {
	return slices.Contains(forges, strings.TrimPrefix(strings.ToLower(host), "www."))
}

// Key is what all the addresses of one repository share: over HTTPS or SSH, with a login or ".git" or without.
func Key(address string) string {
	host, place := split(address)
	place = strings.TrimSuffix(strings.TrimRight(place, "/"), "/.git")
	if host == "" {
		return place
	}
	return strings.ToLower(strings.TrimPrefix(host, "www.") + "/" + strings.TrimSuffix(strings.TrimLeft(place, "/"), ".git"))
}

// split cuts an address into its host and its path. A folder has no host.
func split(address string) (host, place string) {
	if filepath.IsAbs(address) {
		return "", filepath.ToSlash(address)
	}
	u, err := url.Parse(address)
	if err == nil && strings.Contains(address, "://") {
		return u.Hostname(), u.Path
	}
	login, place, isSSH := strings.Cut(address, ":")
	if !isSSH {
		return "", filepath.ToSlash(address)
	}
	return login[strings.LastIndex(login, "@")+1:], place
}

// Shown is an address without the password or token that it may hold.
func Shown(address string) string {
	scheme, rest, isURL := strings.Cut(address, "://")
	if !isURL {
		return address
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}

// addressesIn gives the repositories that a cell names: a folder, the links in its text, or else the cell as it is.
func addressesIn(cell, rosterDir string) []string {
	if isPlaceholder(cell) {
		return nil
	}
	for _, place := range []string{filepath.Join(rosterDir, cell), cell} {
		info, statErr := os.Stat(place)
		if absolute, err := filepath.Abs(place); statErr == nil && err == nil && info.IsDir() {
			return []string{absolute}
		}
	}
	if links := linksIn(cell); len(links) > 0 {
		return links
	}
	return []string{cell}
}

// linksIn finds the different repositories that a text links to. Where some are on a forge, the others are taken for a demo or a design.
func linksIn(text string) (links []string) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(` <>()[]"“”,;`, r) }) {
		// A label may be glued to the link, as in "link:https://".
		if scheme := strings.Index(word, "://"); scheme > 0 {
			word = word[strings.LastIndexAny(word[:scheme], ":=")+1:]
		}
		link := cloneAddress(strings.TrimRight(word, ".!?'"))
		isNew := !slices.ContainsFunc(links, func(other string) bool { return Key(other) == Key(link) })
		if isNew && (strings.Contains(link, "://") || strings.HasPrefix(link, "git@")) {
			links = append(links, link)
		}
	}
	elsewhere := func(link string) bool {
		host, _ := split(link)
		return !isForge(host) && !strings.HasSuffix(link, ".git")
	}
	if onForges := slices.DeleteFunc(slices.Clone(links), elsewhere); len(onForges) > 0 {
		return onForges
	}
	return links
}
