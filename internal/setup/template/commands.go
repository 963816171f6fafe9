package template

import (
	"maps"
	"path"
	"slices"
	"strings"

	"parecer/internal/aitool"
	"parecer/internal/aitool/mcp"
	"parecer/internal/config"
	"parecer/internal/setup/handover"
	"parecer/internal/sys/disk"
	"parecer/internal/sys/proc"
)

// Commands lists what a template's settings and MCP servers will have this machine run later.
func Commands(files []handover.File) []string {
	var commands []string
	for _, file := range files {
		switch file.Path {
		case config.Path, config.LocalPath:
			commands = append(commands, settingsCommands(disk.Text(file.Content))...)
		case mcp.Path:
			commands = append(commands, serverCommands(file.Content)...)
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" })
}

func settingsCommands(text string) []string {
	cfg, _ := config.Parse(text) // broken settings run nothing
	commands := []string{cfg.Project.Test}
	for _, rule := range cfg.Paths {
		commands = append(commands, rule.Test)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Backends)) {
		commands = append(commands, proc.CommandLine(cfg.Backends[name].Command))
	}
	return commands
}

func serverCommands(content []byte) []string {
	// Sync refuses a file that cannot be read, so none of its servers starts.
	var servers []mcp.Server
	if text, err := disk.UserText(mcp.Path, content); err == nil {
		servers, _ = mcp.ReadSource(text)
	}
	var commands []string
	for _, server := range servers {
		if server.Command != "" {
			commands = append(commands, proc.CommandLine(append([]string{server.Command}, server.Args...)))
		}
	}
	return commands
}

// Runners lists a template's files that git's hooks or an AI tool read commands from.
func Runners(files []handover.File) []string {
	var names []string
	for _, file := range files {
		isToolHook := aitool.IsShell(file.Path) && !strings.HasPrefix(path.Ext(file.Path), ".md") && !strings.Contains(file.Path, "/skills/")
		isGitHook := strings.Contains(file.Path, "lefthook") || strings.HasPrefix(file.Path, ".husky/") || strings.HasPrefix(file.Path, ".githooks/")
		if isToolHook || isGitHook {
			names = append(names, file.Path)
		}
	}
	return names
}
