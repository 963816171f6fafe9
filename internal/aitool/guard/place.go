package guard

import (
	"path"
	"slices"
	"strings"

	"parecer/internal/text/msg"
)

// zone is the kind of protected place that a path is in.
type zone int

const (
	elsewhere zone = iota
	record
	setting
	roleText
	gitHook
	specFile
	parentFolder // a folder with records or settings inside
)

// place is a path inside a project that parecer has set up.
type place struct {
	zone zone
	path string // absolute
	name string // from the project's root
}

// places gives the protected places that a path, as an agent wrote it, may stand for. The project's root is looked for
// along the path itself. So another work tree is protected too, while a specs/ folder outside any project is not.
func (j judge) places(dir, written string) []place {
	abs := join(dir, written)
	var found []place
	for _, p := range append([]string{abs}, j.disk.Meanings(abs)...) {
		parts := strings.Split(p, "/")
		lower := strings.Split(strings.ToLower(p), "/")
		for i := 1; i < len(parts); i++ {
			z := zoneOf(lower[i:])
			if z != elsewhere && j.disk.Exists(strings.Join(parts[:i], "/")+"/.agents/config.toml") {
				found = append(found, place{z, p, strings.Join(parts[i:], "/")})
				break
			}
		}
	}
	return found
}

// zoneOf classifies the lower-case segments of a path from a project's root.
func zoneOf(parts []string) zone {
	under := func(patterns ...string) bool {
		return len(parts) >= len(patterns) && slices.EqualFunc(patterns, parts[:len(patterns)], func(pattern, part string) bool {
			matched, _ := path.Match(pattern, part)
			return matched
		})
	}
	switch {
	case under("specs", "*", "reviews"), under(".git", "parecer", "rounds"):
		return record
	case under("specs", "*", "spec.md"):
		return specFile
	case under(".agents", "config*.toml"):
		return setting
	case under(".agents", "agents"), under(".agents", "reviewers"):
		return roleText
	case under(".git", "hooks"), under(".git", "config"):
		return gitHook
	case under("specs") && len(parts) <= 2, under(".agents") && len(parts) == 1:
		return parentFolder
	default:
		return elsewhere
	}
}

// refusal is the reason why no agent may write to a place, if there is one.
func (p place) refusal() error {
	switch p.zone {
	case record:
		return deny(msg.GuardRecord(p.name))
	case setting:
		return deny(msg.GuardSetting(p.name))
	case roleText:
		return deny(msg.GuardRoleText(p.name))
	case gitHook:
		return deny(msg.GuardSkipsHooks(p.name))
	default:
		return nil
	}
}

// writes judges a command that writes these paths with content that we cannot see.
func (j judge) writes(dir string, paths ...string) error {
	for _, written := range paths {
		for _, p := range j.places(dir, written) {
			if p.zone == specFile && slices.ContainsFunc(strings.Split(j.line, "\n"), aboutApproval) {
				return deny(msg.GuardSpecStatus(p.name))
			}
			if err := p.refusal(); err != nil {
				return err
			}
		}
	}
	return nil
}

// removes judges a command that deletes these paths with all that is in them.
func (j judge) removes(dir string, paths ...string) error {
	for _, written := range paths {
		for _, p := range j.places(dir, written) {
			if p.zone != parentFolder {
				continue
			}
			inside := append(j.disk.Meanings(p.path+"/*/reviews"), p.path+"/reviews", p.path+"/config.toml")
			if err := j.writes(dir, slices.DeleteFunc(inside, func(name string) bool { return !j.disk.Exists(name) })...); err != nil {
				return err
			}
		}
	}
	return j.writes(dir, paths...)
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// join resolves a Unix or Windows path against a folder.
func join(dir, name string) string {
	name = slashed(name)
	if path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/" {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}
