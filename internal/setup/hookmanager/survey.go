package hookmanager

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
)

// Use is what a project's lefthook configs ask of one hook.
type Use struct {
	// Jobs names the jobs besides the gate. Where only lefthook can tell, it names the file or key that may hold some.
	Jobs           []string
	RC, MinVersion string
	// Which of lefthook's lists of files the jobs take: {push_files}, or any other.
	PushFiles, OtherFiles bool
}

// ReadUse reads the shared config and the local one.
func ReadUse(project fs.FS, hook string) Use {
	var use Use
	if chosen := os.Getenv("LEFTHOOK_CONFIG"); chosen != "" {
		use.Jobs = append(use.Jobs, chosen)
	}
	for _, file := range []string{FindConfig(project), findConfig(project, "lefthook-local")} {
		if file == "" {
			continue
		}
		config, err := readConfig(project, file)
		if err != nil {
			use.Jobs = append(use.Jobs, file)
			continue
		}
		use.add(config, hook)
	}
	return use
}

func (u *Use) add(config table, name string) {
	hook, _ := withoutGate(config, name)
	u.Jobs = append(u.Jobs, jobNames(hook)...)
	for _, key := range []string{"extends", "remotes"} {
		if config[key] != nil {
			u.Jobs = append(u.Jobs, key)
		}
	}
	rc, _ := config["rc"].(string)
	minVersion, _ := config["min_version"].(string)
	u.RC, u.MinVersion = cmp.Or(rc, u.RC), cmp.Or(minVersion, u.MinVersion)

	everything := fmt.Sprint(hook)
	u.PushFiles = u.PushFiles || strings.Contains(everything, "{push_files}")
	u.OtherFiles = u.OtherFiles || strings.Contains(everything, "{all_files}") || strings.Contains(everything, "{files}")
}

func jobNames(hook table) []string {
	var names []string
	if hook["setup"] != nil {
		names = append(names, "setup")
	}
	jobs, _ := hook["jobs"].([]any)
	for _, job := range jobs {
		fields, _ := job.(table)
		name, _ := fields["name"].(string)
		run, _ := fields["run"].(string)
		script, _ := fields["script"].(string)
		names = append(names, cmp.Or(name, run, script, "group"))
	}
	for _, key := range []string{"commands", "scripts"} {
		named, _ := hook[key].(table)
		names = append(names, slices.Sorted(maps.Keys(named))...)
	}
	return names
}
