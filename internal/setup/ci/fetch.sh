# The settings come from the base branch, so a change cannot choose the program that judges it.
setting() {
  git show "refs/remotes/origin/$BASE:.agents/config.toml" | python3 -I -c '
import json, sys, tomllib
data = sys.stdin.buffer.read()
table = tomllib.loads(data.decode(json.detect_encoding(data))).get("ci", {})
print(table.get(sys.argv[1], ""))
' "$1" || true
}
binary=$(setting binary)
address=$(setting source)
mkdir -p "$INTO/bin"
if [ -n "$binary" ]; then
  curl --fail --silent --show-error --location --retry 3 --output "$INTO/archive" -- "$binary" ||
    fail "ci.binary cannot be downloaded. Correct it on the branch $BASE."
  echo "$(setting sha256)  $INTO/archive" | sha256sum --check --status ||
    fail "The checksum of ci.binary is not ci.sha256. Correct them on the branch $BASE."
  tar -xzf "$INTO/archive" -C "$INTO/bin" parecer
elif [ -n "$address" ]; then
  case $address in
    *'#'*) revision=${address##*#} ;;
    *) revision=HEAD ;;
  esac
  git init --quiet "$INTO/source"
  if git -C "$INTO/source" fetch --quiet --depth 1 -- "${address%#*}" "$revision" 2>/dev/null; then
    revision=FETCH_HEAD
  else
    # A server sends no commit by a short id, so it is looked for in the whole history.
    git -C "$INTO/source" fetch --quiet --tags -- "${address%#*}" '+refs/heads/*:refs/remotes/source/*' ||
      fail "ci.source cannot be fetched. Correct it on the branch $BASE."
  fi
  git -C "$INTO/source" checkout --quiet --detach "$revision" -- ||
    fail "ci.source names a revision that is not there. Correct it on the branch $BASE."
else
  fail "Set binary and sha256, or source, under [ci] in .agents/config.toml, on the branch $BASE."
fi
