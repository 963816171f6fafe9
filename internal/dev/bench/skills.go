//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const skills, servers = 20, 5

// skillRows times a project that also has skills and MCP servers. rulesync copies each
// skill for each tool; of these three, only Claude Code needs a copy from parecer.
func skillRows(l *lab) []row {
	project := l.project(small, "course", "0s")
	twin := rulesyncTwin(project)
	var entries []string
	for n := range servers {
		entries = append(entries, fmt.Sprintf(`"server%d": {"type": "stdio", "command": "npx", "args": ["-y", "server%[1]d"], "env": {"TOKEN": "${TOKEN}"}}`, n))
	}
	for p, source := range map[place]string{project: ".agents", twin: ".rulesync"} {
		p.write(source+"/mcp.json", `{"mcpServers": {`+strings.Join(entries, ",")+"}}\n")
		for n := range skills {
			name := fmt.Sprintf("skill-%d", n)
			p.write(source+"/skills/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: Does one thing.\n---\n"+strings.Repeat("Take the next step.\n", 100))
			p.write(source+"/skills/"+name+"/scripts/run.js", code(n, 40))
		}
	}
	ours := project.job("parecer", "sync")
	theirs := twin.job("rulesync", "generate", "--targets", "claudecode,cursor,opencode", "--features", "rules,commands,subagents,skills,mcp")
	times := race(l.runs, ours, theirs)
	for _, p := range []place{project, twin} {
		for _, name := range []string{".claude/skills/skill-19/scripts/run.js", ".mcp.json", ".cursor/mcp.json"} {
			_, err := os.Stat(filepath.Join(p.path, name))
			p.check(err)
		}
	}
	return []row{{"`sync` with 20 skills and 5 MCP servers", times[0], "`rulesync generate`", times[1], 0.033}}
}
