package backend

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"parecer/internal/aitool"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
	"parecer/internal/text/msg"
)

// environment is what a reviewer's process starts with. OpenCode believes PWD
// over its real folder, and npm's launchers need a PATH that has node.
func environment(r Request, dir string) []string {
	return proc.CleanEnv(
		RoleVariable+"="+r.Role, KindVariable+"="+string(r.Kind), "PWD="+dir, "OLDPWD="+dir,
		"PATH="+strings.Join(aitool.SearchPath(), string(os.PathListSeparator)),
	)
}

func without(env []string, names []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(names, name)
	})
}

// overlay lays one JSON object's members over another's, so that a provider
// that the user defines in a variable survives our settings in the same one.
// Anything that is not a pair of objects is simply replaced.
func overlay(under, over string) string {
	var merged, top map[string]json.RawMessage
	if err := readJSON([]byte(under), &merged); err != nil {
		return over
	}
	if err := json.Unmarshal([]byte(over), &top); err != nil {
		return over
	}
	if merged == nil {
		return over // it was null
	}
	maps.Copy(merged, top)
	text, err := json.Marshal(merged)
	if err != nil {
		return over
	}
	return string(text)
}

// readJSON decodes JSON that may have comments and trailing commas.
func readJSON[T any](data []byte, into *T) error {
	standard, err := hujson.Standardize(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(standard, into)
}

// checkNetwork fails at once inside a calling tool's sandbox, where a back end would retry for minutes.
func checkNetwork() error {
	for _, t := range aitool.All() {
		if t.Offline != "" && os.Getenv(t.Offline) != "" {
			return advised(record.Network, msg.ReviewerSandboxed(t.Name))
		}
	}
	return nil
}

// errorOutput is what a program that failed said about it.
func errorOutput(result proc.Result) string {
	for _, output := range [][]byte{result.Stderr, result.Stdout} {
		if text := strings.TrimSpace(string(output)); text != "" {
			return text
		}
	}
	return "exit status " + strconv.Itoa(result.Code)
}
