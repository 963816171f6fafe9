package hookmanager

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"parecer/internal/sys/disk"
)

// GateJob is the name of the gate in a lefthook config.
const GateJob = "parecer"

// FindConfig names the file that lefthook would load; "" when there is none.
func FindConfig(project fs.FS) string { return findConfig(project, "lefthook") }

func findConfig(project fs.FS, name string) string {
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, prefix := range []string{"", ".", ".config/"} {
			if _, err := fs.Lstat(project, prefix+name+extension); err == nil {
				return prefix + name + extension
			}
		}
	}
	return ""
}

// table is a lefthook config, or a part of one, whose schema is lefthook's to know.
type table = map[string]any

// decodeLefthook reads any of lefthook's formats into the values that JSON has.
func decodeLefthook(file, text string) (table, error) {
	config, err := decodeFormat(file, disk.Text([]byte(text)))
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	var plain table
	err = json.Unmarshal(data, &plain)
	return plain, err
}

func decodeFormat(file, text string) (config table, err error) {
	if err := disk.CheckNesting(file, text); err != nil {
		return nil, err
	}
	data := []byte(text)
	switch filepath.Ext(file) {
	case ".toml":
		err = toml.Unmarshal(data, &config)
	case ".json", ".jsonc":
		data, err = hujson.Standardize(data)
		if err != nil {
			return nil, err
		}
		err = json.Unmarshal(data, &config)
	default:
		err = yaml.Unmarshal(data, &config)
	}
	return config, err
}

func readConfig(project fs.FS, file string) (table, error) {
	data, err := fs.ReadFile(project, file)
	if err != nil {
		return nil, err
	}
	return decodeLefthook(file, string(data))
}

func hasGate(config table, hook string) bool {
	_, listed := withoutGate(config, hook)
	return listed
}

// ListsGate reports whether the project's config has the gate among a hook's jobs.
func ListsGate(project fs.FS, hook string) bool {
	config, _ := readConfig(project, FindConfig(project)) // a config that cannot be read lists nothing
	return hasGate(config, hook)
}

// withoutGate is a hook's table less our job and whatever is empty, and whether our job was in it.
func withoutGate(config table, name string) (hook table, hadGate bool) {
	all, _ := config[name].(table)
	hook = table{}
	for key, value := range all {
		if jobs, ok := value.([]any); ok && key == "jobs" {
			others := slices.DeleteFunc(slices.Clone(jobs), isOurs)
			hadGate, value = slices.ContainsFunc(jobs, isGate), others
			if len(others) == 0 {
				continue
			}
		}
		if value != nil {
			hook[key] = value
		}
	}
	return hook, hadGate
}

func isOurs(job any) bool { return isGate(job) || runs(job, StagedFile) }
func isGate(job any) bool { return runs(job, "parecer hook") }

// runs reports whether a job has the gate's name, and these words in its command.
func runs(job any, words string) bool {
	fields, _ := job.(table)
	run, _ := fields["run"].(string)
	return fields["name"] == GateJob && strings.Contains(run, words)
}
