// Package instructions finds the files that an AI tool or a reviewer loads as instructions.
// Such a file steers the models that write and review the code, so no setting exempts it from review.
//
// A tool loads some files for their name or folder, such as docs/GEMINI.md (see IsNamed). Those can
// bring in any other file, through a symbolic link, an import or a tool's settings (see Find).
package instructions

import (
	"path"
	"slices"
	"strings"
)

// fileNames are loaded from any folder.
var fileNames = []string{
	"AGENTS.md", "AGENTS.override.md", "AGENT.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "REVIEW.md", "SKILL.md",
	"opencode.json", "opencode.jsonc", ".mcp.json", ".cursorrules", ".windsurfrules",
}

// toolFolders are loaded with all that they hold. A tool that is started in a subfolder looks for them there.
var toolFolders = []string{
	".agents", ".agent", ".claude", ".codex", ".cursor", ".gemini", ".opencode", ".windsurf", ".clinerules",
	".github/agents", ".github/chatmodes", ".github/hooks", ".github/instructions", ".github/prompts", ".github/skills",
	".github/copilot-instructions.md", ".github/mcp.json", ".vscode/mcp.json",
}

// HasFileName reports whether a file is called exactly as one that the tools load from any folder.
func HasFileName(file string) bool { return slices.Contains(fileNames, path.Base(file)) }

// IsNamed reports whether a tool loads a file for its name or its folder.
// Letter case does not count, since the file systems of Windows and macOS ignore it.
func IsNamed(file string) bool {
	base := path.Base(file)
	if slices.ContainsFunc(fileNames, func(name string) bool { return strings.EqualFold(name, base) }) {
		return true
	}
	if !strings.HasPrefix(file, ".") && !strings.Contains(file, "/.") {
		return false // this settles nearly every file of a large repository at once
	}
	enclosed := "/" + strings.ToLower(file) + "/"
	// .github is only listed as a file where it is a link to a folder, which may hold any of those above.
	return base == ".github" || slices.ContainsFunc(toolFolders, func(folder string) bool { return strings.Contains(enclosed, "/"+folder+"/") })
}
