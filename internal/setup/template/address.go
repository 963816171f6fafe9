package template

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"parecer/internal/setup/reconcile"
)

// Address is where a template is, as the user gave it: it may hold credentials.
type Address struct {
	Location string // a git URL, or the absolute path of a folder
	Ref      string
	shown    string
}

// ParseAddress reads URL[#REF] or FOLDER[#REF], as typed in the working directory of the project at root.
func ParseAddress(text, root string) Address {
	a := Address{Location: text}
	if at := strings.LastIndexByte(text, '#'); at >= 0 && !exists(text) { // a folder may be called C#
		a.Location, a.Ref = text[:at], text[at+1:]
	}
	a.shown = WithoutCredentials(a.Location)
	if isURL(a.Location) || filepath.IsAbs(a.Location) {
		return a
	}
	// A relative folder is recorded from the project's root, so that it holds in a clone beside this one.
	a.Location = realPath(a.Location)
	a.shown = a.Location
	if relative, err := filepath.Rel(realPath(root), a.Location); err == nil {
		a.shown = filepath.ToSlash(relative)
	}
	return a
}

// Recorded is the address that the project at root follows.
func Recorded(source reconcile.Source, root string) Address {
	a := Address{Location: source.URL, Ref: source.Ref, shown: WithoutCredentials(source.URL)}
	if !isURL(a.Location) && !filepath.IsAbs(a.Location) {
		a.Location = filepath.Join(realPath(root), a.Location)
	}
	return a
}

// String is the location as it may be shown and recorded.
func (a Address) String() string { return a.shown }

// isURL is git's own test: a colon before any slash, unless that is a Windows drive.
func isURL(location string) bool {
	start, _, hasColon := strings.Cut(location, ":")
	return hasColon && !strings.ContainsAny(start, `/\`) && filepath.VolumeName(location) == ""
}

// WithoutCredentials keeps only ssh's user, which is part of the address and no secret.
// It cuts the text itself, since a password with odd characters would stop a URL parser.
func WithoutCredentials(location string) string {
	scheme, rest, ok := strings.Cut(location, "://")
	if !ok || scheme == "file" {
		return location
	}
	hostEnd := len(rest)
	if parsed, err := url.Parse(location); err == nil && parsed.Host != "" {
		hostEnd = strings.IndexByte(rest+"/", '/')
	}
	user := ""
	if at := strings.LastIndexByte(rest[:hostEnd], '@'); at >= 0 {
		if strings.Contains(scheme, "ssh") {
			name, _, _ := strings.Cut(rest[:at], ":")
			user = name + "@"
		}
		rest = rest[at+1:]
	}
	rest, _, _ = strings.Cut(rest, "?") // some hosts take a token there
	return scheme + "://" + user + rest
}

func realPath(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	return name
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
