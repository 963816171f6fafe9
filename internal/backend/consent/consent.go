// Package consent keeps a repository's settings from using a person's machine and keys before the person has agreed.
//
// Anyone can write settings: the author of a repository that you clone, or of a branch that you check out. So there are two rules:
//
//   - Until init has run in a clone, no command of its settings runs, and nothing goes to an address that only they name.
//   - A variable goes to an address only after a person's command has named that pair in this clone.
//
// What was agreed is kept in the git directory, where no commit can put anything.
package consent

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"parecer/internal/backend"
	"parecer/internal/config"
	"parecer/internal/setup/hookmanager"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/git"
)

// agreedDir, in the git directory, has one file for each pair. So two commands at once cannot lose one.
const agreedDir = "parecer/variables"

// Pair is a variable and the address that its value is sent to.
type Pair struct{ Variable, Address string }

// PairOf gives a back end's variable and address. It reports false for a back end that sends no variable.
func PairOf(b config.Backend) (Pair, bool) {
	return Pair{b.KeyEnv, strings.TrimRight(b.BaseURL, "/")}, b.KeyEnv != "" && b.BaseURL != "" && len(b.Command) == 0
}

// Pairs lists the pairs of some settings.
func Pairs(cfg config.Config) []Pair {
	var pairs []Pair
	for _, name := range slices.Sorted(maps.Keys(cfg.Backends)) {
		if pair, ok := PairOf(cfg.Backends[name]); ok && !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (p Pair) String() string { return fmt.Sprintf("%q %q\n", p.Variable, p.Address) }

func (p Pair) file() string {
	return fmt.Sprintf("%s/%.16x", agreedDir, sha256.Sum256([]byte(p.String())))
}

// Agreed reports whether the variable may be sent. A known service's usual variable may always go to that service.
func (p Pair) Agreed(repo *git.Repo) bool {
	return p.Variable == backend.UsualVariable(p.Address) || exists(filepath.Join(repo.CommonDir, p.file()))
}

// Agree lets the variable be sent from this clone. The caller has shown the pair to a person.
func (p Pair) Agree(repo *git.Repo) error {
	if p.Agreed(repo) {
		return nil
	}
	root, err := disk.Open(repo.CommonDir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Write(p.file(), []byte(p.String()), 0o666)
}

// Initialised reports whether init has run in this clone. The sign is the script, written by init, through which the hooks start parecer.
func Initialised(repo *git.Repo) bool {
	return exists(filepath.Join(repo.CommonDir, hookmanager.LaunchDir, "parecer"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Restrict marks what the person has not agreed to in a clone's settings.
func Restrict(repo *git.Repo, cfg config.Config) config.Config {
	cfg.Uninitialised = !Initialised(repo)
	var own config.Backends
	if cfg.Uninitialised {
		own, _ = config.ReadUserBackends() // if the file cannot be read, none of its addresses count as the person's own
	}
	cfg.Backends = maps.Clone(cfg.Backends)
	for name, b := range cfg.Backends {
		pair, sendsVariable := PairOf(b)
		b.KeyEnvWithheld = sendsVariable && !pair.Agreed(repo)
		b.Withheld = cfg.Uninitialised && (len(b.Command) > 0 || b.BaseURL != "" && !isFamiliar(pair.Address, own))
		cfg.Backends[name] = b
	}
	return cfg
}

// isFamiliar reports an address that is a known service's own, or one that the person has added.
func isFamiliar(address string, own config.Backends) bool {
	for _, b := range own.Tables {
		if strings.TrimRight(b.BaseURL, "/") == address {
			return true
		}
	}
	return slices.ContainsFunc(backend.Services(), func(s backend.Service) bool { return s.BaseURL == address })
}
