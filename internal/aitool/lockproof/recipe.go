package lockproof

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/fakemodel"
)

// recipe says how to run some versions of a tool: it is one [[release]] of its proof.toml. Its texts may hold {url},
// {home} and {dir}, the project.
type recipe struct {
	Pattern     *regexp.Regexp // for the output of --version; absent matches all
	Copy        []string       // the shells that make up the lock
	Permissions []string       // JSON settings, of which only agents and permissions are copied
	Args        []string
	RoleArgs    []string `toml:"role_args"` // run a role as the main agent; absent where the tool cannot
	Env         map[string]string
	Home        map[string]string // files of the scratch HOME
	Calls       calls
}

// calls are the tool's own names for what a model can do.
type calls struct {
	Read, Write, Edit, Shell, MCP, Spawn fakemodel.Call
	Wait                                 fakemodel.Call // for a subagent, where those run in the background
	General                              string         // the built-in subagent, which has every tool
}

const recipeFile = "proof.toml"

type recipes struct{ Release []recipe }

// Possible reports whether the tool can be run against a scripted model.
func Possible(t aitool.Tool) bool {
	return !errors.Is(aitool.Decode(t, recipeFile, &recipes{}), fs.ErrNotExist)
}

func recipeFor(t aitool.Tool, version []byte) (recipe, error) {
	var file recipes
	if err := aitool.Decode(t, recipeFile, &file); err != nil {
		return recipe{}, err
	}
	for _, r := range file.Release {
		if r.Pattern == nil || r.Pattern.Match(bytes.TrimSpace(version)) {
			return r, nil
		}
	}
	return recipe{}, fmt.Errorf("%s of %s: no release matches %q", recipeFile, t.ID, version)
}

// quoting fills placeholders that stand inside double quotes, from name, value pairs.
func quoting(pairs ...string) *strings.Replacer {
	filled := make([]string, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		quoted := fakemodel.Quote(pairs[i+1])
		filled[i], filled[i+1] = pairs[i], quoted[1:len(quoted)-1]
	}
	return strings.NewReplacer(filled...)
}

func fill(call fakemodel.Call, pairs ...string) fakemodel.Call {
	call.Input = quoting(pairs...).Replace(call.Input)
	return call
}
