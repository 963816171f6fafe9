package backend

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"parecer/internal/config"
	"parecer/internal/record"
)

func TestACommandRunsInTheCopyFromTheRealRepositorysFiles(t *testing.T) {
	b := newBench(t)
	script := b.write(b.home, "review.js", "ours")
	b.write(b.copy, "review.js", "theirs")
	b.play("-- exit --\n0\n-- stdout --\nLGTM\n")
	prompt := strings.Repeat("a line. ", 1<<17)
	c := b.call(b.backend("mine", config.Backend{Command: []string{"own-script", "review.js", "--fast"}}), prompt)
	if c.Stdin != prompt || c.Dir != b.copy || !slices.Equal(c.Args, []string{script, "--fast"}) || c.variable(RoleVariable) != "logic" {
		t.Errorf("%d bytes, in %s, with %q", len(c.Stdin), c.Dir, c.Args)
	}
}

func TestACommandsFailures(t *testing.T) {
	b := newBench(t)
	backend := b.backend("mine", config.Backend{Command: []string{"own-script"}})
	for _, c := range []struct {
		exit   int
		stderr string
		class  record.Class
		says   string
	}{
		{10, "", record.Login, "exit status 10"},
		{16, "quota exceeded", record.TooLarge, "quota exceeded"},
		{17, "quota exceeded", record.Other, "quota exceeded"},
		{1, "quota exceeded", record.Quota, "quota exceeded"},
		{1, "\x1b[2Jno\nluck", record.Other, ": [2Jno luck"},
		{1, "\x1b[91mError: \x1b[0mno luck", record.Other, ": Error: no luck"},
		{0, "", record.Unreadable, "reviewer.empty"},
	} {
		b.play(fmt.Sprintf("-- exit --\n%d\n-- stderr --\n%s", c.exit, c.stderr))
		_, err := b.run(backend, "Review.")
		wantFailure(t, err, c.class, c.says)
	}
}

func TestAScriptThatCannotRunIsNamed(t *testing.T) {
	b := newBench(t)
	backend := b.backend("mine", config.Backend{Command: []string{"./scripts/review.sh"}})
	wantFailure(t, backend.Check(t.Context()), record.Other, "reviewer.missing")
	if runtime.GOOS != "windows" {
		b.write(b.home, "scripts/review.sh", "echo LGTM")
		wantFailure(t, backend.Check(t.Context()), record.Other, "reviewer.not-executable")
	}
}
