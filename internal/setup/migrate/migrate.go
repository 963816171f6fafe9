// Package migrate makes a repository of the UTF-SDD course work with the gate. The course's own texts tell the
// agent to call the reviewers and save their replies, which parecer now does. A migration replaces just those parts.
package migrate

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"parecer/internal/config"
	"parecer/internal/setup/agents"
	"parecer/internal/setup/builtin"
	"parecer/internal/text/frontmatter"
	"parecer/internal/text/msg"
)

// KeptDir holds a copy of each file that a migration replaces.
const KeptDir = agents.Dir + "/replaced"

// Edit is a file's new text.
type Edit struct{ Path, Text string }

// Migration is what a course repository needs. The zero value is one that needs nothing.
type Migration struct {
	Edits   []Edit
	Branch  string // the pattern of its stories' branches, where that is not the default
	Rounds  int    // its cap on the rounds of a task; 0 where it has none
	Dropped []Dropped
}

// project is the course's texts in a repository.
type project struct {
	agents.Layout
	files []string
	texts map[string]string // by path
}

// open reads nothing of a project that has none of the built-in roles.
// It passes over what cannot be read, which sync reports.
func open(fsys fs.FS) project {
	p := project{texts: map[string]string{}}
	for _, folder := range []string{agents.WorkflowsDir, agents.RolesDir, agents.RulesDir} {
		files, _ := agents.Files(fsys, folder)
		p.files = append(p.files, files...)
	}
	p.Layout = agents.LayoutOf(p.files)
	if p.Language() == "" {
		return project{}
	}
	for _, file := range p.files {
		if text, err := agents.ReadText(fsys, file); err == nil {
			p.texts[file] = text
		}
	}
	return p
}

// Faults names each text that cannot work with the gate until it is migrated.
func Faults(fsys fs.FS) []msg.Message {
	p := open(fsys)
	var faults []msg.Message
	for _, step := range []string{"task", "issue"} {
		for _, file := range p.ownWorkflows(p.Prefix(), step) {
			faults = append(faults, msg.CourseWorkflow(file))
		}
	}
	for _, file := range p.ownFormats() {
		faults = append(faults, msg.CourseFormat(file))
	}
	for _, file := range slices.Concat(p.ownWorkflows(p.Prefix(), "tutor"), p.ownTutors(p.Prefix())) {
		faults = append(faults, msg.CourseTutor(file))
	}
	return faults
}

// isCourse reports whether the project came from the course: it runs its own reviews, or was migrated before.
func (p project) isCourse(prefix string) bool {
	return slices.Contains(p.files, gateRule(prefix)) || len(p.ownWorkflows(prefix, "task"))+len(p.ownWorkflows(prefix, "issue"))+len(p.ownFormats()) > 0
}

func gateRule(prefix string) string { return agents.RulesDir + "/" + prefix + "-gate.md" }

// ownTutors lists the tutor's role where it is told to run a command.
func (p project) ownTutors(prefix string) []string {
	return p.find(agents.RolesDir, []string{config.Roles(p.Language()).Tutor}, func(text string) bool {
		return p.isCourse(prefix) && namesCommand(frontmatter.Split(text).Body)
	})
}

// ownWorkflows lists the workflows of one step that do what only parecer does now: run the reviews, or get the tutor its diff.
func (p project) ownWorkflows(prefix, step string) []string {
	if step == "tutor" {
		return p.find(agents.WorkflowsDir, agents.NamesOf(prefix, step), func(text string) bool {
			return p.isCourse(prefix) && !runsParecer(text) && namesCommand(text)
		})
	}
	roles := config.Roles(p.Language())
	return p.find(agents.WorkflowsDir, agents.NamesOf(prefix, step), func(text string) bool {
		reviews := slices.ContainsFunc([]string{"reviews/", roles.Conformance, roles.Code, roles.Auditor}, func(sign string) bool {
			return strings.Contains(text, sign)
		})
		return reviews && !runsParecer(text)
	})
}

// runsParecer looks for a command, since in Portuguese "parecer" is also the word for a verdict.
func runsParecer(text string) bool {
	return slices.ContainsFunc([]string{"review", "status", "task", "explain"}, func(command string) bool { return strings.Contains(text, "parecer "+command) })
}

// ownFormats lists the reviewers that ask for the course's reply format.
func (p project) ownFormats() []string {
	roles := config.Roles(p.Language())
	return p.find(agents.RolesDir, []string{roles.Conformance, roles.Code, roles.Auditor}, asksForVerdict)
}

func (p project) find(folder string, names []string, matches func(text string) bool) []string {
	return slices.DeleteFunc(slices.Clone(p.files), func(file string) bool {
		return agents.FolderOf(file) != folder || !slices.Contains(names, agents.NameOf(file)) || !matches(p.texts[file])
	})
}

// Plan works out the migration. The team's rules, other workflows and old verdicts are no part of it.
func Plan(fsys fs.FS, prefix string) (Migration, error) {
	p := open(fsys)
	var failed error
	builtIn := func(name string) string {
		text, err := builtin.Read(p.Language(), name, prefix)
		failed = cmp.Or(failed, err)
		return text
	}
	var m Migration
	for _, step := range []string{"task", "issue", "tutor"} {
		// The built-in workflow goes under the team's command name. A file with a former name
		// becomes a pointer to it, since the team's rules and other workflows still name that file.
		files, name := p.ownWorkflows(prefix, step), prefix+"-"+step
		if len(files) > 0 && !slices.Contains(p.Workflows, name) {
			m.Edits = append(m.Edits, Edit{agents.WorkflowsDir + "/" + name + ".md", builtIn("workflows/" + step + ".md")})
		}
		for _, file := range files {
			text := "migration/former-" + step + ".md"
			if agents.NameOf(file) == name {
				text = "workflows/" + step + ".md"
			}
			m.Edits = append(m.Edits, Edit{file, builtIn(text)})
			m.Dropped = append(m.Dropped, Dropped{file, stepsOf(p.texts[file])})
		}
	}
	for _, file := range p.ownFormats() {
		m.Edits = append(m.Edits, Edit{file, withoutFormat(p.texts[file]) + "\n\n" + builtIn("migration/reviewer.md")})
	}
	for _, file := range p.ownTutors(prefix) {
		kept, dropped := withoutCommands(p.texts[file])
		m.Edits = append(m.Edits, Edit{file, kept + "\n\n" + builtIn("migration/tutor.md")})
		m.Dropped = append(m.Dropped, Dropped{file, stepsOf(dropped)})
	}
	if len(m.Edits) == 0 {
		return m, nil
	}
	m.Branch, m.Rounds, m.Edits = p.branchPattern(), p.roundCap(), append(skeletons(fsys), m.Edits...)
	// The course's rules also say to save verdicts. They stay word for word, and this one says what holds instead.
	// It is written first, so that a run which stops halfway still finds the rest to do.
	if rule := gateRule(prefix); !slices.Contains(p.files, rule) {
		m.Edits = slices.Insert(m.Edits, 0, Edit{rule, builtIn("migration/rule.md")})
	}
	return m, failed
}

// KeptAt is where the copy of a replaced file goes. The first dot is dropped, so that no tool finds a folder of its own there.
func KeptAt(file string) string { return path.Join(KeptDir, strings.TrimPrefix(file, ".")) }
