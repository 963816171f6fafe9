//go:build unix

package cmd

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The oracle of TestOneAnswer knows nothing of commits. Each edit writes a token that is never
// used again, and a branch is ready just when a passing round that it holds has seen all its tokens.
type tokens map[string]bool

// strand is the oracle's view of a branch.
type strand struct {
	name      string
	unseen    tokens // written, and seen by no passing round
	seen      tokens
	merged    bool // it holds a merge, so rebasing it would make other changes than those reviewed
	rewritten bool // a reviewed commit is gone, so what it held may be sent again
}

func (b *strand) fork(name string) *strand {
	return &strand{name, maps.Clone(b.unseen), maps.Clone(b.seen), b.merged, b.rewritten}
}

func (b *strand) take(other *strand) {
	maps.Copy(b.seen, other.seen)
	maps.Copy(b.unseen, other.unseen)
	maps.DeleteFunc(b.unseen, func(token string, _ bool) bool { return b.seen[token] })
	b.rewritten = b.rewritten || other.rewritten
}

// team is two people's branches, under settings drawn at random.
type team struct {
	site
	random *rand.Rand
	clock  clock
	log    []string

	trunk                 string
	strict, notes, waives bool // Medium blocks; notes/ is exempt; waivers count
	apart                 bool // the records go to a branch of their own
	here, other           *strand
	count                 int
	slots                 []int // the lines of app.py that no edit has taken
}

const slotCount = 120

// A clock dates the commits of each step. Git lists unrelated commits by their dates, so with the
// machine's own clock a seed would give another history on a faster machine.
type clock func() time.Time

// newClock gives one of three: a clock that runs, one that stands still, and one that is a day behind at random steps.
// With the last, a seed can meet the limit of git's own walk, which git.Range describes.
func newClock(seed int) clock {
	now, random := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(uint64(seed), 2))
	return func() time.Time {
		switch seed % 3 {
		case 0:
			now = now.Add(time.Minute)
		case 1:
			// Every commit is made in the same second, as a script or a rebase makes them.
		case 2:
			now = now.Add(time.Minute)
			if random.IntN(4) == 0 {
				return now.AddDate(0, 0, -1)
			}
		}
		return now
	}
}

func newTeam(t *testing.T, seed int, apart bool) *team {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	flip := func() bool { return random.IntN(2) == 0 }
	m := &team{site: newSite(t), random: random, apart: apart, trunk: "main", strict: flip(), notes: flip(), waives: flip(), slots: random.Perm(slotCount)}
	m.clock = newClock(seed)
	settings := fmt.Sprintf(`s/^waivers = .*/waivers = %v/; s/^code = .*/code = 99/`, m.waives)
	if flip() {
		m.trunk = "dev"
	}
	flags := ""
	if apart {
		// Only a push of the checked-out branch sends its records, and that push must not review it.
		flags, settings = "--records-branch parecer/reviews", settings+`; s/^pre_push = .*/pre_push = "check"/`
	}
	if m.strict {
		settings += `; s/^block_on = .*/block_on = "medium"/`
	}
	if m.notes {
		settings += `; s|^exempt = .*|exempt = ["notes/**"]|`
	}
	m.do(`git init -q --bare -b %s ../remote.git && git init -q -b %[1]s && git remote add origin ../remote.git
		for i in $(seq 0 %d); do printf 'slot%%d\n\n}\n' $i; done >app.py
		parecer init --yes --tools opencode %s && printf '%%s' "$FAKE_CONFIG" >.agents/config.local.toml
		edit .agents/config.toml '%s' && parecer sync && save Start && git push -qu origin %[1]s
		git branch fix/other && git switch -qc fix/here`, m.trunk, slotCount, flags, settings)
	m.here, m.other = m.strand("fix/here"), m.strand("fix/other")
	return m
}

func (m *team) strand(name string) *strand {
	return &strand{name: name, unseen: tokens{}, seen: tokens{}}
}

func (m *team) do(format string, args ...any) string {
	m.t.Helper()
	script := fmt.Sprintf(format, args...)
	script = fmt.Sprintf(`export GIT_COMMITTER_DATE='%d +0000' GIT_AUTHOR_DATE='%[1]d +0000'; %s`, m.clock().Unix(), script)
	m.log = append(m.log, script)
	return m.must(m.story(), helpers+saveIfAny+script)
}

// saveIfAny replaces save, since a round leaves nothing to commit where the records are apart.
const saveIfAny = `save() { git add -A; git diff --cached --quiet || git commit -q --no-verify -m "${1:-Change}"; }
`

func (m *team) story() string { return "after\n" + strings.Join(m.log, "\n") + "\n" }

func (m *team) token() string {
	m.count++
	return "token" + strconv.Itoa(m.count)
}

// write puts a new token in the work tree: mostly in the one file that everybody edits.
func (m *team) write(b *strand) {
	token := m.token()
	b.unseen[token] = true
	slot := m.slots[m.count]
	switch m.random.IntN(4) {
	case 0:
		m.do(`echo %s >%[1]s.py`, token)
	case 1:
		m.do(`edit app.py 's/^slot%d$/&\n%s/'`, slot, token)
	default:
		m.do(`edit app.py 's/^slot%d$/%s/'`, slot, token)
	}
}

var addedToken = regexp.MustCompile(`(?m)^(?:\s*\d+ )?\+(token\d+)$`)

// review runs a passing round, and holds what it was sent to the oracle in both directions.
func (m *team) review(b *strand) {
	prompt := m.do(`rm -f "$FAKE/last.code-reviewer" && parecer review >/dev/null 2>&1 && cat "$FAKE/last.code-reviewer" 2>/dev/null || true`)
	sent := tokens{}
	for _, match := range addedToken.FindAllStringSubmatch(prompt, -1) {
		sent[match[1]] = true
	}
	for token := range b.unseen {
		if !sent[token] {
			m.t.Fatalf("%s%s was never sent to a reviewer", m.story(), token)
		}
	}
	for token := range sent {
		if !b.unseen[token] && (!b.rewritten || len(b.unseen) == 0) {
			m.t.Fatalf("%s%s was sent again", m.story(), token)
		}
	}
	maps.Copy(b.seen, b.unseen)
	clear(b.unseen)
}

// work makes a reviewed change, with its record in the same commit or in the next.
func (m *team) work(b *strand) {
	m.write(b)
	if m.random.IntN(2) == 0 {
		m.do(`save`)
	}
	m.review(b)
	m.do(`save`)
}

// onBranch does something on a new branch, and comes back.
func (m *team) onBranch(from string, do func(*strand)) *strand {
	b := m.strand("fix/" + m.token())
	m.do(`git switch -qc %s %s`, b.name, from)
	do(b)
	m.do(`git switch -q %s`, m.here.name)
	return b
}

func (m *team) moveTrunk() {
	m.do(`git switch -q %s`, m.trunk)
	m.write(m.strand(m.trunk))
	m.do(`save && git push -q --no-verify && git switch -q -`)
}

func (m *team) merge(other *strand) {
	m.do(`git merge -q --no-edit %s`, other.name)
	m.here.take(other)
	m.here.merged = true
}

var teamMoves = map[string]func(*team){
	"edit":   func(m *team) { m.write(m.here); m.do(`save`) },
	"work":   func(m *team) { m.work(m.here) },
	"review": func(m *team) { m.review(m.here); m.do(`[ -z "$(git status --porcelain)" ] || save`) },
	"switch": func(m *team) {
		m.here, m.other = m.other, m.here
		m.do(`git switch -q %s`, m.here.name)
		m.work(m.here)
	},
	"merge":                   func(m *team) { m.merge(m.other) },
	"merge a reviewed branch": func(m *team) { m.merge(m.onBranch(m.trunk, m.work)) },
	"merge the trunk":         func(m *team) { m.moveTrunk(); m.merge(m.strand(m.trunk)) },
	"rebase": func(m *team) {
		m.moveTrunk()
		if !m.here.merged {
			m.do(`git rebase -q %s`, m.trunk)
		}
	},
	"squash": func(m *team) {
		m.work(m.here)
		m.do(`git reset -q --soft $(git merge-base %s HEAD) && save Squashed`, m.trunk)
	},
	"cherry-pick": func(m *team) {
		fix := m.onBranch(m.trunk, m.work)
		m.do(`git cherry-pick %s..%s`, m.trunk, fix.name)
		m.here.take(fix)
	},
	"restack": func(m *team) {
		parent := m.here
		m.work(parent)
		child := parent.fork("fix/" + m.token())
		m.do(`git switch -qc %s`, child.name)
		for range 1 + m.random.IntN(2) {
			m.work(child)
		}
		m.do(`git switch -q %s`, parent.name)
		m.write(parent)
		m.do(`git add -A && git commit -q --amend --no-verify --no-edit`)
		parent.rewritten = true
		m.review(parent)
		m.do(`save && git rebase -q --onto %s %[1]s@{2} %s`, parent.name, child.name)
		child.take(parent)
		m.here = child
	},
	"edit inside a merge": func(m *team) {
		fix := m.onBranch(m.trunk, m.work)
		m.do(`git merge -q --no-ff --no-commit %s`, fix.name)
		m.here.take(fix)
		m.here.merged = true
		m.write(m.here)
		m.do(`save`)
	},
	"resolve a conflict": func(m *team) {
		file := m.token() + ".py"
		clash := func(b *strand) {
			token := m.token()
			b.unseen[token] = true
			m.do(`echo %s >%s`, token, file)
			m.review(b)
			m.do(`save`)
		}
		clash(m.here)
		rival := m.onBranch(m.trunk, clash)
		resolution := m.token()
		m.do(`! git merge -q %s && echo %s >%s && save`, rival.name, resolution, file)
		m.here.take(rival)
		m.here.unseen[resolution], m.here.merged = true, true
	},
	"revert": func(m *team) {
		landed := m.onBranch(m.trunk, m.work)
		m.do(`git switch -q %s && git merge -q --no-ff --no-edit %s && git push -q --no-verify`, m.trunk, landed.name)
		m.onBranch(m.trunk, func(b *strand) {
			m.do(`git revert --no-edit -m 1 HEAD`)
			m.check(b)
		})
	},
	"a Medium finding": func(m *team) {
		m.write(m.here)
		m.do(`echo 'Medium | app.py:1 | wrong | right' >"$FAKE/reply" && { parecer review || true; } && rm "$FAKE/reply" && save`)
		if m.strict {
			m.check(m.here)
			m.write(m.here) // the same content would only get the same answer
			m.do(`save`)
			return
		}
		maps.Copy(m.here.seen, m.here.unseen)
		clear(m.here.unseen)
	},
	"waive": func(m *team) {
		m.write(m.here)
		m.do(`{ parecer waive --reason outage || true; } && save`)
		if m.waives {
			maps.Copy(m.here.seen, m.here.unseen)
			clear(m.here.unseen)
		}
	},
	"write a note": func(m *team) {
		token := m.token()
		m.do(`mkdir -p notes && echo %s >notes/%[1]s.md && save`, token)
		if !m.notes {
			m.here.unseen[token] = true
		}
	},
}

// check asks status, pr and the pre-push hook here, and verify and report in a clone that has only what was pushed.
func (m *team) check(b *strand) {
	ready := len(b.unseen) == 0
	ask := func(script string) (string, bool) {
		out, err := m.command(script).CombinedOutput()
		return string(out), err == nil
	}
	expect := func(who string, got bool, said string) {
		if got != ready {
			m.t.Fatalf("%sthe unreviewed lines are %v, and %s said\n%s", m.story(), slices.Sorted(maps.Keys(b.unseen)), who, said)
		}
	}
	said, _ := ask(`parecer status --json`)
	expect("status", strings.Contains(said, `"reviewed": true`) && !strings.Contains(said, `"step": "review"`), said)
	said, _ = ask(`parecer pr`)
	expect("pr", !strings.Contains(said, "parecer push"), said)
	push, reason := `git push --dry-run --force origin HEAD~0:refs/heads/`+b.name, "no committed passing review"
	if m.apart {
		push, reason = `git push --force origin HEAD`, "parecer review"
	}
	said, passed := ask(push)
	expect("the hook", passed || !strings.Contains(said, reason) && !strings.Contains(said, "a finding blocks"), said)
	expect("the hook", passed, said)

	m.clone(b.name)
	said, passed = ask(`cd ../ci; parecer verify --branch ` + b.name)
	expect("verify", passed || !strings.Contains(said, "no passing review"), said)
	expect("verify", passed, said)

	own, _ := ask(fmt.Sprintf(`git rev-list %s..HEAD`, m.trunk))
	counted, flagged := m.doubts(own)
	expect("report's count", len(counted) == 0, fmt.Sprint(counted))
	if ready { // A draft raises no flag.
		expect("report's flags", len(flagged) == 0, fmt.Sprint(flagged))
	}
}

// clone makes ../ci, which has just the trunk, one branch and the records that were pushed.
func (m *team) clone(branchName string) {
	m.must("cloning", fmt.Sprintf(`rm -rf ../ci && git init -q ../ci && cd ../ci
		git fetch -q ../remote.git 'refs/heads/parecer/*:refs/remotes/origin/parecer/*' || true
		git fetch -q ../repo %s:refs/remotes/origin/%[1]s %s:refs/remotes/origin/%[2]s && git switch -q --detach origin/%[2]s`, m.trunk, branchName))
}

func TestOneAnswer(t *testing.T) {
	t.Parallel()
	seeds, steps := []int{0, 1}, 6
	switch seed, err := strconv.Atoi(os.Getenv("PARECER_SEED")); {
	case err == nil:
		seeds, steps = []int{seed}, 14
	case thorough():
		seeds, steps = rand.New(rand.NewPCG(0, 0)).Perm(24), 14
	case testing.Short():
		seeds, steps = seeds[:1], 3
	}
	names := slices.Sorted(maps.Keys(teamMoves))
	for _, seed := range seeds {
		for _, apart := range []bool{false, true} {
			t.Run(fmt.Sprintf("seed %d apart %v", seed, apart), func(t *testing.T) {
				t.Parallel()
				m := newTeam(t, seed, apart)
				for range steps {
					name := cmp.Or(os.Getenv("PARECER_MOVE"), names[m.random.IntN(len(names))])
					m.log = append(m.log, "# "+name)
					teamMoves[name](m)
					m.check(m.here)
				}
			})
		}
	}
}
