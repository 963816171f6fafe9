//go:build unix

package cmd

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// toolHook is a command in one tool's shell, and the ways in which that tool may start it.
type toolHook struct {
	file, key, dir string
	shells         []string
	pass, absent   string // its stdout for a harmless call, with parecer and without
	locks          bool   // without parecer, it still refuses a read-only role
}

const cursorAllows, antigravityAsks = `{"permission":"allow"}`, `{"decision":"ask"}`

var toolHooks = []toolHook{
	{file: ".claude/settings.json", key: "command", dir: "src", shells: []string{"sh", "pwsh"}, locks: true},
	{file: ".codex/hooks.json", key: "command", dir: "src", shells: []string{"sh"}, locks: true},
	{file: ".codex/hooks.json", key: "commandWindows", dir: "src", shells: []string{"pwsh", "like-cmd"}, locks: true},
	{file: ".cursor/hooks.json", key: "command", shells: []string{"sh", "pwsh", "like-cmd"}, pass: cursorAllows, absent: cursorAllows},
	{file: ".github/hooks/parecer.json", key: "bash", shells: []string{"sh"}},
	{file: ".github/hooks/parecer.json", key: "powershell", shells: []string{"pwsh"}},
	{file: ".agents/hooks.json", key: "command", dir: ".agents", shells: []string{"sh", "words"}, pass: antigravityAsks, absent: antigravityAsks},
}

// starter gives the words that start a command line. "like-cmd" only groups
// what stands in double quotes, as cmd does, and "words" not even that.
func starter(t *testing.T, shell, line string) []string {
	switch shell {
	case "pwsh":
		pwsh, err := exec.LookPath("pwsh")
		if err != nil || testing.Short() {
			t.Skip("needs PowerShell 7 on PATH, and more time than -short")
		}
		return []string{pwsh, "-NoProfile", "-NonInteractive", "-Command", line}
	case "like-cmd":
		words := regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(line, -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `"`)
		}
		return words
	case "words":
		return strings.Fields(line)
	default:
		return []string{shell, "-c", line}
	}
}

func (h toolHook) line(t *testing.T, s site) (line string) {
	found := regexp.MustCompile(`"` + h.key + `": (".*parecer guard.*")`).FindStringSubmatch(s.must("reading", "cat "+h.file))
	if found == nil {
		t.Fatalf("%s has no %s", h.file, h.key)
	}
	if err := json.Unmarshal([]byte(found[1]), &line); err != nil {
		t.Fatal(err)
	}
	return line
}

func TestEachHookRunsUnderItsToolsShells(t *testing.T) {
	t.Parallel()
	bare := newSite(t)
	bare.must("preparing", `parecer init --yes --tools claude,codex,cursor,copilot,antigravity && mkdir src
		sed 's/$/\r/' .agents/guard.sh >crlf && mv crlf .agents/guard.sh`)
	npm := bare.copyTo(t, t.TempDir())
	npm.must("installing", `mkdir -p node_modules/parecer-os-cpu/bin && ln -s "$(command -v parecer)" node_modules/parecer-os-cpu/bin`)
	several := npm.copyTo(t, t.TempDir())
	several.must("installing", `mkdir -p node_modules/.bin node_modules/parecer-a-b/bin && ln -s "$(command -v parecer)" node_modules/.bin
		ln -s "$(command -v false)" node_modules/parecer-a-b/bin/parecer`)
	_, noParecer, _ := strings.Cut(strings.TrimSpace(bare.must("looking", `echo "$PATH"`)), string(os.PathListSeparator))

	for _, h := range toolHooks {
		for _, shell := range h.shells {
			t.Run(h.file+"/"+shell, func(t *testing.T) {
				t.Parallel()
				words := starter(t, shell, h.line(t, bare))
				expect := func(s site, onPath bool, role, command string, code int, said string) {
					t.Helper()
					c := exec.Command(words[0], words[1:]...)
					c.Dir, c.Env = filepath.Join(s.dir, "repo", h.dir), append([]string{"POWERSHELL_TELEMETRY_OPTOUT=1"}, s.env...)
					if !onPath {
						c.Env = append(c.Env, "PATH="+noParecer)
					}
					c.Stdin = strings.NewReader(`{"agent_type": "` + role + `","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`)
					out, _ := c.CombinedOutput()
					got := strings.TrimSpace(string(out))
					if c.ProcessState.ExitCode() != code || !strings.Contains(got, said) || code == 0 && got != said {
						t.Errorf("%s as %q, on PATH %t: exit %d, %q; want %d, %q", command, role, onPath, c.ProcessState.ExitCode(), got, code, said)
					}
				}
				expect(npm, false, "", "git push --no-verify", 2, "may not skip")
				expect(bare, false, "implementer", `echo \"agent_type\":\"tutor\"`, 0, h.absent)
				if shell == "pwsh" && os.Getenv("PARECER_THOROUGH") == "" {
					return // each start costs half a second
				}
				expect(bare, true, "", "git push --no-verify", 2, "may not skip")
				expect(bare, true, "", "git status", 0, h.pass)
				expect(several, false, "", "git status", 0, h.pass)
				expect(bare, false, "tutor-of-mine", "git status", 0, h.absent)
				if h.locks {
					expect(bare, false, "code-reviewer", "touch f", 2, "parecer is not installed")
				}
			})
		}
	}
}
