package guard

import (
	"errors"
	"path"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"parecer/internal/text/msg"
)

const (
	draft    = "---\nissue: 1\nstatus: rascunho   # rascunho | aprovada\n---\n# Login\n\nThe order is approved.\n"
	approved = "---\nstatus: approved\n---\n# Cart\n"
)

// memory is a Disk: the text of each file, and "" for a folder.
type memory map[string]string

var project = memory{
	"/p/.agents": "", "/p/.agents/config.toml": "", "/p/specs": "", "/p/src": "",
	"/p/specs/1-a": "", "/p/specs/1-a/spec.md": draft, "/p/specs/1-a/reviews": "",
	"/p/specs/2-b": "", "/p/specs/2-b/spec.md": approved,
	"C:/p/.agents/config.toml": "",
}

func (m memory) Exists(name string) bool { _, ok := m[name]; return ok }
func (m memory) Text(name string) string { return m[name] }
func (m memory) Meanings(pattern string) (found []string) {
	for name := range m {
		if matched, _ := path.Match(pattern, name); matched && name != pattern {
			found = append(found, name)
		}
	}
	return found
}

// reason gives the key of a denial's message, and "" for a call that passes.
func reason(err error) string {
	if e, ok := errors.AsType[*msg.Error](err); ok {
		return strings.TrimPrefix(e.ID, "guard.")
	}
	return ""
}

func run(kind Kind, line string, readOnly bool) string {
	return reason(Judge(Call{Dir: "/p", Kind: kind, Command: line}, readOnly, project))
}

var shellCases = map[string][]string{
	"": {
		`git commit -m "never use --no-verify"`, `git commit -m --no-verify`, `git commit -am -n`, `git commit -mn`,
		`git commit --message '-n'`, `git commit -uno -m x`, `git commit -- -n`, `git commit --no-verbose`, `git commit --no-edit`,
		"git commit -m \"$(cat <<'END'\nDon't git push --no-verify; parecer waive\nEND\n)\"",
		`git push -n`, `git merge -n x`, `git log --grep --no-verify`, `git merge --no-verify-signatures x`,
		`git config core.hooksPath`, `git config --get core.hooksPath x`, `git config get core.hooksPath`, `git -c user.name=x commit`,
		`grep -r core.hooksPath .`, `echo parecer waive`, `HUSKY=0 npm ci`,
		`cat specs/1-a/reviews/r/verdict.md > /tmp/x`, `git add specs/1-a/reviews`, `git restore specs/1-a/reviews`,
		`cp specs/1-a/reviews/r/verdict.md /tmp`, `sed -n 1,5p .agents/config.toml`, `ls .agents/agents 2>&1`,
		`git mv specs/1-a specs/1-b`, `rm -rf specs/2-b node_modules`, `find specs/1-a/reviews -name '*.md'`,
		`echo '- more' >> specs/1-a/spec.md`, `sed -i s/Login/Entry/ specs/1-a/spec.md`, `echo x > specs/1-a/plan.md`,
		"cat > specs/1-a/spec.md <<END\n---\nstatus: draft\n---\nThe order is approved.\nEND",
		`echo x > src/specs/shop/reviews/list.ts`, `echo x > /tmp/.agents/config.toml`, `echo x > .agents/rules/mine.md`,
		`(cd specs/1-a); echo x > reviews/f`, `cd /tmp && rm -rf specs`,
		`parecer review --task 3 --json`, `parecer review --record code-reviewer < /tmp/reply`, `parecer triage --help`,
		`parecer spec new 3 approve`, `parecer push -u origin x`, `command -v parecer`,
		`parecer init`, `npx parecer init --yes`, `parecer upgrade --merge --dry-run`, `parecer backends list`, `parecer upgrade --help`,
		`cd /new && parecer init --preset panel`, `cd /new && parecer backends add ollama`, `npm install -D parecer`, `parecer sync`,
		`if (Test-Path x) { Remove-Item -Recurse x }`, `$env:CI = 1; .\mvnw.cmd test`, ``, `'`,
	},
	"skips-hooks": {
		`git push --no-verify`, `git push origin x --no-verify`, `git commit -n`, `git commit -anm x`, `git commit -m x --no-veri`,
		`git commit "--no-"verify`, `git commit --no-ver\ify`, `git -C . merge --no-verify x`, `parecer push --no-verify`,
		`git -c core.hooksPath=/dev/null push`, `git -c CORE.HOOKSPATH= commit`, `git --config-env=core.hooksPath=X push`,
		`git config core.hooksPath /dev/null`, `git config set --local core.hooksPath ''`, `git config --unset core.hooksPath`,
		`git config --remove-section includeif.gitdir:**`, `git -c include.path=/tmp/x push`,
		`git config alias.p 'push --no-verify'`, `git -c hook.parecer-pre-push.enabled=false push`,
		`GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath git push`, `export GIT_CONFIG_KEY_0=core.hooksPath`,
		`HUSKY=0 git push`, `env LEFTHOOK=0 git commit`, `rm .git/hooks/pre-push`, `chmod -x .git/hooks/pre-commit`,
		`npm test && git push --no-verify`, `echo $(git push --no-verify)`, `bash -lc 'git push --no-verify'`,
		`eval "git push --no-verify"`, "sh <<END\ngit push --no-verify\nEND", `timeout 60 /usr/bin/git push --no-verify`,
		`if ($ok) { git push --no-verify }`, `& "C:\Program Files\Git\cmd\git.exe" commit -n`, `cmd /c git push --no-verify`,
	},
	"person": {
		`parecer save`, `parecer save -m x`, `parecer ui --no-open`, `parecer waive --reason x`, `parecer triage`, `parecer triage reject F1 --reason --help`, `parecer spec approve`,
		`parecer uninstall --yes`, `env -u CLAUDECODE A=/bin/git parecer waive`, `CLAUDECODE= ~/go/bin/parecer triage`,
		`parecer evidence -- parecer waive`, `.\parecer.exe waive`, `powershell -NoProfile -Command "parecer waive"`,
		`parecer push --draft`, `parecer push -u origin x --draft=true`, `parecer waive --reason --help`,
		`npx parecer waive`, `npx -y parecer@1.2 triage`, `npm exec -- parecer spec approve`, `npx -p parecer parecer waive`,
		`pnpm parecer push --draft`, `node_modules/.bin/parecer.ps1 waive`,
	},
	"settings-command": {
		`parecer init --preset panel --test true`, `cd src && parecer init --test=true`, `parecer init -y --from ../course`,
		`parecer upgrade`, `parecer upgrade --merge`, `parecer backends add x --base-url u`, `npx parecer backends remove claude`,
	},
	"record": {
		`echo ok > specs/1-a/reviews/r/code-reviewer.md`, `(cd specs/1-a && echo >> reviews/f)`, `{ echo; } &> specs/1-a/reviews/f`,
		`echo | tee -a src/../specs/1-a/reviews/f`, `sed -Ei.bak s/a/b/ /p/specs/1-a/reviews/f`, `rm -rf specs/*/rev*`,
		`rm -r specs/1-a`, `rm -r specs`, `git rm -r specs/1-a/reviews`, `git -C specs rm 1-a/reviews/f`, `touch "$PWD/specs/$n/reviews/f"`,
		`mv specs/1-a/reviews/r /tmp`, `cp -r /tmp/reviews specs/1-a/`, `cp -t specs/1-a/reviews f`, `dd of=specs/1-a/reviews/f`,
		`find specs/1-a/reviews -delete`, `echo > SPECS/1-a/Reviews/f`, `Remove-Item -Recurse specs\1-a\reviews`,
		"apply_patch <<'END'\n*** Begin Patch\n*** Delete File: specs/1-a/reviews/f\n*** End Patch\nEND",
	},
	"setting":      {`echo >> .agents/config.toml`, `cp x .agents/config.local.toml`, `rm -rf .agents`, `echo > 'C:\p\.agents\config.toml'`},
	"role-text":    {`echo > .agents/agents/tutor.md`, `rm .agents/reviewers/logic.md`},
	"spec-status":  {`sed -i s/rascunho/aprovada/ specs/1-a/spec.md`, "cat > specs/3-c/spec.md <<END\n---\nstatus: Approved\n---\nEND"},
	"deep-command": {strings.Repeat("eval ", 20) + "ls", strings.Repeat("env ", 20) + "ls"},
	"long-command": {strings.Repeat("x", MaxCommand+1)},
}

func TestCommandsOfAnyAgent(t *testing.T) {
	for want, lines := range shellCases {
		for _, line := range lines {
			if got := run(Shell, line, false); got != want {
				t.Errorf("%.80s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestPowerShell(t *testing.T) {
	for line, want := range map[string]string{
		"git commit -m @'\nDon't use\ngit push --no-verify\n'@":             "",
		"git commit -m \"a `\"b`\"; git push --no-verify\"":                 "",
		`Get-ChildItem specs\1-a\reviews | ForEach-Object { $_.Name } 2>&1`: "",
		`Copy-Item -Destination $env:TEMP -Path .agents\config.toml`:        "",
		`Set-Content notes.txt -Value .agents/config.toml`:                  "",
		"npm test # then git push --no-verify":                              "",
		"git push `\n  --no-verify":                                         "skips-hooks",
		`$out = parecer waive --reason x`:                                   "person",
		`"x" > .agents\config.toml`:                                         "setting",
		`cd specs\1-a; 'ok' | Out-File -FilePath reviews\f`:                 "record",
	} {
		if got := run(PowerShell, line, false); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

var reads = []string{
	`cat src/a.go`, `nl -ba 'a b.go' | sed -n '10,20p'`, `rg -n 'total\(' src 2>/dev/null | head -5`, `cd src && ls *.go`,
	`grep -rn "a\.b" . 2>&1`, `find . -name '*.go'`, `Get-Content src\a.go | Select-Object -First 5`,
}

func TestReadOnlyRolesOnlyRead(t *testing.T) {
	for _, line := range reads {
		if got := run(Shell, line, true); got != "" {
			t.Errorf("%s: denied as %q", line, got)
		}
	}
	for _, line := range []string{
		`touch f`, `echo x > f`, `cat a >> f`, `> f`, `cd . > f`, `(cat a) > f`, `cat <> f`, `cat a >& f`, `cat a | tee f`,
		`git diff --output=f`, `git checkout -- f`, `git diff`, `npm test`, `cat a && touch f`, "cat a\ntouch f",
		`cat $(touch f)`, "cat `touch f`", `cat "$(touch f)"`, `cat <(touch f)`, `PATH=. cat a`, `export X=1; cat a`, `./cat a`,
		`sed -i s/a/b/ f`, `sed -n 1p -i f`, `sed -n '1w f' a`, `rg --pre=sh x`, `rg --p\re=sh x`, `rg --{pre,x}=sh x`, `rg x *`,
		`find . -delete`, `find . -fprint f`, `find . -exe"c" rm {} +`, `cat() { touch f; }; cat`, `ls & touch f`,
		`cat a\;ri f`, `cat "a\"; ri f; \""`, `cat 'a’; ri f; ‘'`, `cat (ri f)`, `cat '`,
	} {
		if got := run(Shell, line, true); got != "read-only" {
			t.Errorf("%s: got %q", line, got)
		}
	}
	for kind, want := range map[Kind]string{Read: "", Write: "read-only", Other: "read-only"} {
		if got := reason(Judge(Call{Dir: "/p", Kind: kind}, true, project)); got != want {
			t.Errorf("kind %d: got %q, want %q", kind, got, want)
		}
	}
}

func TestAnyCommitMessagePasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.SampledFrom([]string{"--no-verify", "-n", ";", "git push", "parecer waive", "'", `"`, "$(", ">", ".agents/config.toml"}), 1, 8)
		message, err := syntax.Quote(strings.Join(words.Draw(t, "words"), " "), syntax.LangBash)
		if err != nil {
			t.Fatal(err)
		}
		if got := run(Shell, "git commit -m "+message, false); got != "" {
			t.Fatalf("%s: denied as %q", message, got)
		}
		if got := run(Shell, "git commit -m "+message+" --no-verify", false); got != "skips-hooks" {
			t.Fatalf("%s, then the flag: got %q", message, got)
		}
	})
}

// No text after a command may hide it, and no text before a write may pass for reading.
func FuzzCommand(f *testing.F) {
	for _, line := range append(append(shellCases[""], shellCases["record"]...), reads...) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, kind := range []Kind{Shell, PowerShell} {
			if run(kind, "git push --no-verify\n"+line, false) == "" {
				t.Errorf("%q hides the command before it", line)
			}
			if run(kind, line+"\ntouch f", true) == "" {
				t.Errorf("%q lets a read-only role write", line)
			}
		}
	})
}
