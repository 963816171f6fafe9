package git

import (
	"strings"
	"testing"
)

func TestParsePush(t *testing.T) {
	for line, want := range map[string]PushArgs{
		"-u origin HEAD":                 {Remote: "origin"},
		"-nu origin":                     {Remote: "origin", DryRun: true},
		"../fork.git -fqn":               {Remote: "../fork.git", DryRun: true},
		"--dry":                          {DryRun: true},
		"-n --no-dry-run":                {},
		"-o -n -onotify origin":          {Remote: "origin"},
		"-no ci.skip":                    {DryRun: true},
		"--push-option -n --repo mirror": {Remote: "mirror"},
		"--force-with-lease=x -- -n":     {Remote: "-n"},
	} {
		if got := ParsePush(strings.Fields(line)); got != want {
			t.Errorf("%s: read as %+v", line, got)
		}
	}
}
