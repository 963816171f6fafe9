package cmd

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"parecer/internal/config"
)

// TestReleasedNamesRemain fails when a command, flag or config key of the first release is gone,
// or has another type. The scripts in testdata/script/released hold the JSON fields and CSV
// columns, but for those that only real AI tools fill.
func TestReleasedNamesRemain(t *testing.T) {
	now := slices.Concat(
		commandNames(wholeRoot()),
		taggedNames("config ", "toml", reflect.TypeFor[config.Config]()),
		taggedNames("doctor --json ", "json", reflect.TypeFor[checkJSON]()),
		taggedNames("doctor --prove --json ", "json", reflect.TypeFor[proveJSON]()),
	)
	released := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(releasedDir, "names.txt"))), "\n")
	for _, loss := range missingFrom(released, now) {
		t.Error(loss)
	}
}

func commandNames(c *cobra.Command) []string {
	names := []string{c.CommandPath()}
	c.LocalFlags().VisitAll(func(f *pflag.Flag) {
		names = append(names, c.CommandPath()+" --"+f.Name+" "+f.Value.Type())
	})
	for _, sub := range c.Commands() {
		names = append(names, commandNames(sub)...)
	}
	return names
}

// taggedNames lists the keys that a type has in a file format.
func taggedNames(prefix, format string, t reflect.Type) (names []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return taggedNames(prefix, format, t.Elem())
	case reflect.Map:
		return taggedNames(prefix+"NAME.", format, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get(format), ",")
			names = append(append(names, prefix+key), taggedNames(prefix+key+".", format, field.Type)...)
		}
	}
	return names
}
