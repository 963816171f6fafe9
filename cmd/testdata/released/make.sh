#!/bin/sh
# Usage: sh make.sh BINARY
#
# Has the first release (commit f3bd265) work through a small project with scripted replies, and keeps what it wrote:
#   project.export   every branch, as a stream for "git fast-import"
#   clone.txtar      what is not committed: hooks, git settings, local settings and the log
#   answers/         what it printed for each line of questions.txt
# Later releases must read these as they are. Run this only to add a case, and only with that release's binary.
set -eu
out=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin" "$work/home" "$work/replies" "$work/repo"
cp "$1" "$work/bin/parecer"
cat >"$work/bin/fake-reviewer" <<END
#!/bin/sh
cat >/dev/null
cat "$work/replies/\$PARECER_ROLE" 2>/dev/null || echo 'NO FINDINGS'
END
chmod +x "$work/bin/fake-reviewer"
for name in $(env | cut -d= -f1 | grep -v '^PATH$' | grep '^[A-Za-z_][A-Za-z0-9_]*$'); do unset "$name"; done
export HOME="$work/home" PATH="$work/bin:/usr/bin:/bin" LANG=C.UTF-8 TZ=UTC GIT_CONFIG_NOSYSTEM=1 PARECER_TOOL_PATH=
git config --global user.name Test
git config --global user.email test@example.com
git config --global init.defaultBranch main

reply() { role=$1 && shift && printf '%s\n' "$@" >"$work/replies/$role"; }
quiet() { rm -f "$work/replies/"*; }
commit() { git add -A && git commit -q -m "$1"; }
blocked() { if "$@"; then echo "not blocked: $*" >&2 && exit 1; fi; }
backend() { printf 'author = "anthropic"\n\n[review]\nbackends = ["fake"]\n\n[backends.fake]\ncommand = ["fake-reviewer", "fake"]\nfamily = "mistral"\n%s' "$1" >.agents/config.local.toml; }

git init -q --bare "$work/remote.git"
cd "$work/repo"
parecer init --yes --language en --tools claude,cursor,antigravity,opencode,codex,copilot --ci github
backend ''
git remote add origin "$work/remote.git"
commit Start
git push -q -u origin main

# A whole story: a plan round, a failed round, a passing one, a triaged one and the audit.
parecer spec new 12 Login
printf -- '---\nissue: 12\nstatus: draft\n---\n# Login\n\n## Acceptance criteria\n\n- [ ] A right password signs in\n- [ ] A wrong password is refused\n' >specs/12-login/spec.md
parecer spec approve
printf '# Plan\n\n## Tasks\n\n- [ ] Task 1: sign in\n- [ ] Task 2: refuse strangers\n' >specs/12-login/plan.md
parecer evidence -- echo 'the login page answers'
parecer review --plan
commit Plan
echo 'function signIn() { return true }' >login.js
sed -i 's/\[ \] Task 1/[x] Task 1/' specs/12-login/plan.md
reply code-reviewer '## Fix' 'High | login.js:1 | anyone may enter | check the password'
blocked commit 'Task 1'
quiet
echo 'function signIn(p) { return check(p) }' >login.js
commit 'Task 1'
printf 'refuse()\nlog()\nretry()\n' >strangers.js
sed -i 's/\[ \] Task 2/[x] Task 2/' specs/12-login/plan.md
reply code-reviewer '## Fix' 'High | strangers.js:1 | no rate limit | add one' '## Note' 'High | strangers.js:2 | a race | take a lock'
reply conformance-reviewer 'Medium | strangers.js:1 | criterion 2 is loose | tighten it' 'Low | ghost.js:9 | unused | delete it'
blocked parecer review --task 2
parecer triage reject F1 --reason 'the proxy limits it'
parecer triage accept F2
quiet
commit 'Task 2'
parecer push -q

git switch -q -c fix/failing main
printf 'total = price * count\nsave(total)\nprint(total)\n' >cart.js
reply code-reviewer '| Severity | Place | Problem | Fix |' '|---|---|---|---|' '| Critical | cart.js:1 | count may be negative | check it |' '| Low | cart.js:2 | no retry | add one |'
blocked parecer review
parecer triage promote F2
parecer triage add --reason 'prints the total' --at cart.js:3 --severity medium
quiet
commit Cart

git switch -q -c fix/waived main
echo 'hurry()' >hurry.js
parecer waive --reason 'the quota is spent'
commit Hurry

git switch -q -c fix/split main
backend 'max_input = 20000
'
for file in a b; do seq -f "const $file%g = 1; // some text to fill the line" 200 >$file.js; done
parecer review
ls specs/000-split/reviews/*/code-reviewer.part2.md
backend ''
commit Large

git switch -q -c fix/relayed main
echo 'pasted()' >pasted.js
parecer review --prepare
echo 'Low | pasted.js:1 | a vague name | rename it' | parecer review --record code-reviewer --by gemini-3-pro
commit Pasted

git switch -q -c fix/unreviewed main
echo 'unseen()' >unseen.js
commit Unseen
PATH="$work/none:$PATH" && mkdir "$work/none" && printf '#!/bin/sh\nexit 11\n' >"$work/none/fake-reviewer" && chmod +x "$work/none/fake-reviewer"
blocked parecer review
rm "$work/none/fake-reviewer"

git switch -q main
git fast-export --branches >"$out/project.export"
{
	for file in .agents/config.local.toml .git/hooks/pre-commit .git/hooks/pre-push .git/parecer/launch/parecer .git/parecer/log.jsonl; do
		echo "-- $file --" && cat "$file"
	done
	echo '-- .git/config --' && sed -n '/^\[hook /,/^\[remote /p' .git/config | sed '$d'
} | sed "s|$work/bin/parecer|@BINARY@|" >"$out/clone.txtar"

# The tests have one remote branch, as here.
git update-ref -d refs/remotes/origin/12-login
rm -rf "$out/answers" && mkdir "$out/answers"
grep -v '^#' "$out/questions.txt" | while read -r name branch command; do
	git switch -q "$branch"
	code=0
	parecer $command </dev/null >"$work/answer" 2>/dev/null || code=$?
	{ echo "exit $code" && sed "s|$work|@WORK@|g" "$work/answer"; } >"$out/answers/$name"
done
