package lockfile

import (
	"regexp"
	"strings"
)

// These formats have no parser at hand. Each line must have one of the shapes that the package manager
// writes, since anything else could be code: Elixir, for one, evaluates mix.lock.

// eachLine hands take the groups of each line that is not blank or a comment, and fails at a line of another shape.
func eachLine(text, shape string, take func(groups []string)) error {
	pattern := regexp.MustCompile(`^(?:` + shape + `)$`)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		if line == "" || line[0] == '#' {
			continue
		}
		groups := pattern.FindStringSubmatch(line)
		if groups == nil {
			return errFormat
		}
		take(groups)
	}
	return nil
}

// readYarn reads Yarn 1's own format. Later versions write YAML.
func readYarn(text string) ([]source, error) {
	if strings.Contains(text, "__metadata:") {
		return readYAML(text)
	}
	var w walk
	var names []string // an entry may serve several requests
	err := eachLine(text, `(\S.*):|  (\w+):|( {2}| {4})"?([^" ]+)"? "?([^"]*)"?`, func(groups []string) {
		if header := groups[1]; header != "" {
			names = nil
			for request := range strings.SplitSeq(strings.ReplaceAll(header, `"`, ""), ", ") {
				names = append(names, packageName(request))
			}
		}
		for _, name := range names {
			if groups[3] == "  " {
				w.text(groups[5], name, groups[4])
			}
		}
		if groups[3] == "    " { // a dependency
			w.text(groups[5], groups[4], "")
		}
	})
	return w.found, err
}

// readRemotes reads Bundler's and Paket's files, which list packages under the remote that they come from.
func readRemotes(text string) ([]source, error) {
	var found []source
	remote := ""
	err := eachLine(text, `[A-Z][\w :=<>.&|()-]*| +remote: (\S+)| {4}([\w./-]+) \(.*\).*| +[\w./-]+[\w ():!<>=~.,+&|/*-]*`, func(groups []string) {
		if groups[1] != "" {
			remote = groups[1]
			found = append(found, source{"", remote})
		}
		if groups[2] != "" {
			found = append(found, source{groups[2], remote})
		}
	})
	return found, err
}

// readGoSum gives each module's host. A module's name is its address, so it cannot come under another.
func readGoSum(text string) ([]source, error) {
	var found []source
	err := eachLine(text, `([\w.-]+)\S* v\S+ h1:\S+`, func(groups []string) { found = append(found, source{"", groups[1]}) })
	return found, err
}

func readMix(text string) ([]source, error) {
	const (
		word   = `"[^"#\\]*"` // with no interpolation
		values = `(?:` + word + `|:\w+|\w+:|true|false|nil|[][{}, ])*`
		hex    = `:hex, :(\w+), ` + values + `\], (` + word + `)(?:, ` + word + `)?`
		git    = `:git, "([^"#\\]*)"` + values
	)
	var found []source
	err := eachLine(text, `%\{|\}|%\{\}|(?:%\{|\s*)"(\w+)": \{(?:`+hex+`|`+git+`)\}[,}]?`, func(groups []string) {
		name, fetched, registry, repository := groups[1], groups[2], groups[3], groups[4]
		switch {
		case repository != "":
			found = append(found, source{name, repository})
		case fetched != name:
			found = append(found, source{name, ":" + fetched})
		}
		if registry != "" {
			found = append(found, source{"", registry})
		}
	})
	return found, err
}

// readGradle finds no source, since the build script names the repositories.
func readGradle(text string) ([]source, error) {
	return nil, eachLine(text, `(?:empty|[\w.-]+:[\w.-]+:[\w.+-]+)=[\w,.-]*`, func([]string) {})
}

// readTerraform gives each provider's host. As in Go, its name is its address.
func readTerraform(text string) ([]source, error) {
	var found []source
	err := eachLine(text, `provider "([\w.-]+)/[\w/-]+" \{| +\w+ += (?:"[^"]*"|\[)| +"[\w:+/=]+",| *[]}]`, func(groups []string) {
		if groups[1] != "" {
			found = append(found, source{"", groups[1]})
		}
	})
	return found, err
}
