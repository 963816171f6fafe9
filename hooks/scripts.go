package hooks

import (
	"fmt"
	"slices"
	"strings"

	"parecer/internal/setup/hookmanager"
)

// scriptMark is the second line of our hook files.
const scriptMark = "# Written by parecer."

// findBinary sets $parecer or blocks. It starts no process on the usual path.
// A project's own npm package comes before PATH, where npm puts a wrapper that needs Node.
const findBinary = `parecer=%s
[ -f "$parecer" ] || for parecer in node_modules/parecer-*/bin/parecer* node_modules/.pnpm/node_modules/parecer-*/bin/parecer*; do
	[ -f "$parecer" ] && [ -x "$parecer" ] && break
done
[ -f "$parecer" ] && [ -x "$parecer" ] ||
	parecer=$(PATH=$PATH:$HOME/go/bin:$HOME/.local/bin:/opt/homebrew/bin; command -v parecer) || {
	echo 'error: parecer not found. Install it again, then run "parecer init".' >&2
	echo 'erro: parecer não encontrado. Instale-o de novo e execute "parecer init".' >&2
	exit 1
}
`

// hookScript is the hook file. Lefthook refuses to install over a foreign hook when
// NAME.old is taken, unless the hook holds its name in capitals.
func hookScript(binary, name string, oldIsTaken bool) string {
	text := "#!/bin/sh\n" + scriptMark + "\n# Do not edit: " + name + earlierSuffix + ", if there is one, runs first.\n"
	if oldIsTaken {
		text += "# LEFTHOOK may replace this file.\n"
	}
	return text + fmt.Sprintf(findBinary, quote(binary)) + `exec "$parecer" hook ` + name + ` --via=file "$0" "$@"` + "\n"
}

func launcher(binary string) string {
	return "#!/bin/sh\n" + scriptMark + "\nPATH=${PATH#*/" + hookmanager.LaunchDir + ":}\n" +
		fmt.Sprintf(findBinary, quote(binary)) + `exec "$parecer" "$@"` + "\n"
}

// forwarder runs the hook that git would run without our redirect. It asks for core.hooksPath each
// time, since a hook manager may have changed it. Lefthook's own file for one of our two hooks is
// skipped, because parecer runs those jobs itself. The brackets keep this file from matching that search.
func forwarder(name string) string {
	text := `#!/bin/sh
dir=${0%/*}/../../hooks
set -f; IFS='
'
for value in $(git config --type=path --get-all core.hooksPath); do
	case $value in */` + redirectDir + `) ;; *) dir=$value ;; esac
done
hook=$dir/` + quote(name) + `
[ -x "$hook" ] || exit 0
`
	if slices.Contains(Names(), name) {
		text += `! grep -q -e 'call_lefthoo[k] run' -e '^# Written by parece[r]' "$hook" || exit 0` + "\n"
	}
	return text + `exec "$hook" "$@"` + "\n"
}

// configCommand is the hook in git's config. It does nothing when git is about
// to run our hook file. Git adds the arguments to its last word.
func configCommand(name string) string {
	return `gate() { f=$(git rev-parse --git-path hooks/` + name + `); ` +
		`[ -x "$f" ] && { read -r l; read -r l; } <"$f" && [ "$l" = '` + scriptMark + `' ] || ` +
		hookmanager.ViaLauncher + ` hook ` + name + ` --via=config "$@"; }; gate`
}

// quote makes one word of any text, for sh.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
