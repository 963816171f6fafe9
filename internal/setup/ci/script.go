package ci

import (
	_ "embed"
	"strings"
)

// fetchScript leaves the binary in $INTO/bin, or its source in $INTO/source.
// Each forge's job gives it $INTO, $BASE and a function named fail.
//
//go:embed fetch.sh
var fetchScript string

// Fetch is that script, indented for a YAML block.
func (Job) Fetch(indent int) string {
	margin := strings.Repeat(" ", indent)
	return margin + strings.ReplaceAll(strings.TrimSpace(fetchScript), "\n", "\n"+margin)
}

// NoKey is what the job says when a round is due and no back end would let it in. It goes between single quotes.
func (j Job) NoKey() string {
	secret := "the key"
	if len(j.Keys) > 0 {
		secret = strings.Join(j.Keys, " or ")
	}
	return "This branch has no review, and this run has no key for one. A run from a fork gets no secrets: " +
		`check the branch out and run "parecer push". Otherwise add ` + secret + " to the secrets of the project."
}
