#!/bin/sh
# Usage: sh make.sh BINARY
#
# Has the release at commit 6f4b1d8, which writes record format 2, work through a small project with scripted replies, and keeps what it wrote:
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
parecer triage reject F1.1 --reason 'the proxy limits it'
parecer triage accept F1.2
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

# A rejection in the reviewer's own words, which this release's parser read and no later one has to.
git switch -q -c fix/prose main
echo 'query("select " + name)' >query.js
reply code-reviewer '### Issues' '' '1. **High**: `query.js:1` builds the query from user input. Bind the value.'
blocked parecer review
quiet
commit Query

# Content that this release passed with no call: a lock file with a new host, and a source file with a NUL byte.
git switch -q -c fix/unread main
echo '{"packages": {"node_modules/left": {"resolved": "https://packages.example.invalid/left-1.0.0.tgz"}}}' >package-lock.json
printf 'const separator = "\0"\n' >separator.js
parecer review
commit Unread

# A round that leaves out a page which this release took for exempt.
git switch -q -c fix/page main
echo 'page()' >page.js
echo 'Answer in one line.' >docs/GEMINI.md
parecer review
commit Page

# A second round that read only what was new since the first, and a waiver that was repaid.
git switch -q -c fix/stepwise main
echo 'one()' >one.js
parecer review
commit One
echo 'two()' >two.js
parecer review
commit Two

git switch -q -c fix/repaid main
echo 'late()' >late.js
parecer waive --reason 'the service is down'
commit Late
parecer review --waived
commit Repaid

# A round that was carried over to a formatter's rewrite.
git switch -q -c fix/formatted main
echo lefthook-local.yml >>.git/info/exclude
cat >lefthook-local.yml <<'END'
pre-commit:
  jobs:
    - run: sed -i 's/=/ = /' spaced.js
      stage_fixed: true
END
parecer init --yes
echo 'const spaced=1' >spaced.js
parecer review
commit Spaced
grep -q formatted_from specs/000-formatted/reviews/*/round.toml
rm lefthook-local.yml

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
