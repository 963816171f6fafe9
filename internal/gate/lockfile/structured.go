package lockfile

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"parecer/internal/text/nesting"
)

// The formats in JSON, YAML and TOML differ in their keys and agree in their shape, so one walk reads them all.

var errFormat = errors.New("lockfile: the text is not of the file's format")

// packageLists are the keys under which the formats list packages: by name, or as records with a name.
var packageLists = []string{
	"packages", "packages-dev", "package", "dependencies", "devdependencies", "optionaldependencies", "snapshots",
	"pins", "nodes", "default", "develop", "npm", "jsr", "specifiers", "external sources", "checkout options",
}

// sourceKeys name a place, even with a value that does not look like an address.
var sourceKeys = []string{
	"resolved", "tarball", "url", "path", "directory", "editable", "git", ":git", ":path", "location", "registry", "index",
	"host", "owner", "repo", "repository", "remotehost", "remoteusername", "remoterepo", "remoteurl",
}

// describingKeys hold addresses from which nothing is fetched.
var describingKeys = []string{"funding", "homepage", "support", "authors", "deprecated", "license", "notification-url", "_readme", "bin", "purls", "bugreports"}

func readJSON(text string) ([]source, error) {
	return readWith(".json", text, func(data []byte, into any) error {
		plain, err := hujson.Standardize(data) // Bun writes trailing commas
		return errors.Join(err, json.Unmarshal(plain, into))
	})
}

func readYAML(text string) ([]source, error) { return readWith(".yaml", text, yaml.Unmarshal) }
func readTOML(text string) ([]source, error) { return readWith(".toml", text, toml.Unmarshal) }

func readWith(ending, text string, unmarshal func([]byte, any) error) ([]source, error) {
	if nesting.TooDeep(ending, text) > 0 {
		return nil, errFormat
	}
	var top map[string]any
	if err := unmarshal([]byte(text), &top); err != nil {
		return nil, err
	}
	var w walk
	if _, isYarn := top["__metadata"]; isYarn { // its packages are at the top
		delete(top, "__metadata")
		w.list(top, "")
	} else {
		w.value(top, "", "")
	}
	return w.found, nil
}

// walk collects the sources of a decoded file.
type walk struct{ found []source }

// list visits a list of packages. within is the package that holds the list.
func (w *walk) list(list any, within string) {
	switch list := list.(type) {
	case map[string]any:
		for key, entry := range list {
			name := packageName(key)
			if request, versioned := strings.CutPrefix(key, name+"@"); versioned || address().MatchString(key) {
				w.text(request, name, "") // the key itself may hold an address, as in "left@https://..."
			}
			w.value(entry, name, "")
		}
	case []any:
		for _, entry := range list {
			w.value(entry, nameOf(entry, within), "")
		}
	case []map[string]any: // as TOML decodes a list of tables
		for _, entry := range list {
			w.value(entry, nameOf(entry, within), "")
		}
	default:
		w.value(list, within, "")
	}
}

// value visits what stands under a key of the named package.
func (w *walk) value(value any, name, key string) {
	switch value := value.(type) {
	case string:
		w.text(value, name, key)
	case []any:
		for _, item := range value {
			w.value(item, requirementName(item, name), key)
		}
	case []map[string]any: // as TOML decodes a list of tables
		for _, item := range value {
			w.value(item, requirementName(item, name), key)
		}
	case map[any]any: // as YAML decodes a table with a key that is no text
		for inner, item := range value {
			text, _ := inner.(string)
			w.field(item, name, text)
		}
	case map[string]any:
		for inner, item := range value {
			w.field(item, name, inner)
		}
	}
}

func (w *walk) field(value any, name, key string) {
	lower := strings.ToLower(key)
	switch {
	case slices.Contains(describingKeys, lower):
	case slices.Contains(packageLists, lower):
		w.list(value, name)
	default:
		w.text(key, name, "") // Deno and CocoaPods have addresses as keys
		w.value(value, name, lower)
	}
}

var (
	// address matches a URL, an SSH address, and the short forms that package managers take for a place.
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?i:[a-z+]+://|https?:|git@|(github|gitlab|bitbucket|gist|git|ssh|file|link|portal|patch|exec):|\.{1,2}/)`)
	})
	// versioned matches "left@1.0.0", "npm:left@^1" and "left@npm:1.0.0".
	versioned = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:npm:|jsr:|/)?(@?[\w.~/-]+)@(.+)$`) })
)

// text notes a value that says where the named package comes from.
func (w *walk) text(value, name, key string) {
	if key == "description" || value == "" {
		return
	}
	// These keys may hold the short name of a registry, such as "pypi" or "CRAN", which serves any package.
	if (key == "index" || key == "repository") && !strings.ContainsAny(value, "/:.") {
		name = ""
	}
	isPlace := address().MatchString(value) || slices.Contains(sourceKeys, key) && !isVersion(value)
	if isPlace || key == "name" && name != "" && !strings.EqualFold(value, name) {
		w.found = append(w.found, source{name, value})
		return
	}
	if parts := versioned().FindStringSubmatch(value); parts != nil && parts[1] != name {
		w.found = append(w.found, source{name, parts[1] + "@"}) // another package is installed under this name
	} else if parts != nil {
		w.text(parts[2], name, "")
	}
}

// isVersion is for NuGet, whose "resolved" is a version.
func isVersion(value string) bool {
	return '0' <= value[0] && value[0] <= '9' && !strings.ContainsAny(value, "/:")
}

// packageName reads a key such as "node_modules/a/node_modules/@b/c", "/left@1.0.0" or "left@npm:^1, left@npm:^1.1".
func packageName(key string) string {
	if at := strings.LastIndex(key, "node_modules/"); at >= 0 {
		return key[at+len("node_modules/"):]
	}
	if parts := versioned().FindStringSubmatch(key); parts != nil {
		return parts[1]
	}
	return key
}

// nameOf is the name of an item in a list of packages.
func nameOf(entry any, otherwise string) string {
	if text, ok := entry.(string); ok {
		return packageName(text)
	}
	record, _ := entry.(map[string]any)
	for _, key := range []string{"name", "identity", "package"} {
		if name, ok := record[key].(string); ok {
			return name
		}
	}
	// pixi names a conda package only in its file's name, which is NAME-VERSION-BUILD.
	if url, ok := record["conda"].(string); ok {
		parts := strings.Split(url[strings.LastIndexByte(url, '/')+1:], "-")
		return strings.Join(parts[:max(0, len(parts)-2)], "-")
	}
	return otherwise
}

// requirementName is nameOf for an item of any other list. One that names a package and no file is a requirement, as uv lists them.
func requirementName(item any, otherwise string) string {
	if record, _ := item.(map[string]any); record != nil && record["url"] == nil {
		return nameOf(record, otherwise)
	}
	return otherwise
}
