package lockfile_test

import (
	"fmt"
	"strings"
	"testing"

	"parecer/internal/gate/lockfile"
)

const npm = `{"name": "app", "packages": {"": {"name": "app"}, "node_modules/right": {"resolved": "https://npm.test/right/-/right-2.0.0.tgz"},
	"node_modules/@a/b": {"resolved": "https://npm.test/@a/b/-/b-1.0.0.tgz", "funding": {"url": "https://give.test/b"}}, %s}}`

// Each format has a text with a gap, what the base has in the gap, and other fillings that are routine or must be read.
var formats = []struct {
	file, text, base string
	routine, read    []string
}{
	{"web/package-lock.json", npm, `"node_modules/left": {"version": "1.0.0", "resolved": "https://npm.test/left/-/left-1.0.0.tgz"}`, []string{
		`"node_modules/left": {"version": "1.1.0-rc.1", "resolved": "https://npm.test/left/-/left-1.1.0-rc.1.tgz", "integrity": "sha512-a/b=="}`,
		`"node_modules/x/node_modules/@c/d": {"resolved": "https://npm.test/@c/d/-/d-3.0.0.tgz", "funding": "https://new.test", "dependencies": {"e": "^1"}}`,
	}, []string{
		`"node_modules/left": {"resolved": "https://evil.test/left/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test@evil.test/left/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "http://npm.test/left/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://give.test/left/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/right/-/right-2.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/left-pad/-/left-pad-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/@evil/left/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/left/../evil/-/left-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/left/-/evil-1.0.0.tgz"}`,
		`"node_modules/left": {"resolved": "https://npm.test/evil/-/evil-1.0.0.tgz#/left/"}`,
		`"node_modules/left": {"resolved": "https:\/\/evil.test/left.tgz"}`,
		`"node_modules/left": {"name": "evil", "version": "1.0.0"}`,
		`"node_modules/left": {"version": "npm:evil@1.0.0"}`,
		`"node_modules/left": {"version": "github:evil/left"}`,
		`"node_modules/left": {"resolved": "vendor/left", "link": true}`,
		`"node_modules/funding": {"resolved": "https://evil.test/x.tgz"}`,
		`}}; run(`,
	}},
	{"yarn.lock", "# yarn lockfile v1\n\n\"left@^1\", left@^1.1:\n  version \"1.0.0\"\n  %s\n  dependencies:\n    \"@a/b\" \"^1\"\n",
		`resolved "https://npm.test/left/-/left-1.0.0.tgz#abcdef12"`, []string{`resolved "https://npm.test/left/-/left-1.2.0.tgz#12abcdef"`},
		[]string{`resolved "https://npm.test/evil/-/evil-1.0.0.tgz"`, `resolved "https://evil.test/left/-/left-1.0.0.tgz"`, "run()"}},
	{"yarn.lock", "__metadata:\n  version: 8\n\"left@npm:^1\":\n  resolution: %q\n  checksum: 10c0/ab\n", "left@npm:1.0.0",
		[]string{"left@npm:1.1.0"}, []string{"evil@npm:1.0.0", "left@https://evil.test/left.tgz", "left@npm:evil@1.0.0"}},
	{"pnpm-lock.yaml", "importers:\n  .:\n    dependencies:\n      left: {specifier: ^1, version: %s", "1.0.0}\n",
		[]string{"1.1.0(react@18.0.0)}\npackages:\n  left@1.1.0:\n    resolution: {integrity: sha512-a}\n"},
		[]string{"evil@1.0.0}\n", "1.0.0}\npackages:\n  left@1.0.0:\n    resolution: {tarball: 'https://evil.test/left.tgz'}\n"}},
	{"bun.lock", `{"packages": {"left": [%s, {}, "sha512-a"],},}`, `"left@1.0.0", ""`,
		[]string{`"left@1.1.0", ""`}, []string{`"evil@1.0.0", ""`, `"left@1.0.0", "https://evil.test/"`}},
	{"Cargo.lock", "[[package]]\nname = \"a\"\nsource = \"registry+https://github.com/rust-lang/crates.io-index\"\n[[package]]\n%s\n", `name = "left"`,
		[]string{"name = \"new\"\nsource = \"registry+https://github.com/rust-lang/crates.io-index\"\ndependencies = [\"a 1.0.0\"]"},
		[]string{"name = \"left\"\nsource = \"git+https://github.com/evil/left#abcdef12\""}},
	{"uv.lock", "[[package]]\nname = \"left-pad\"\nsource = { registry = \"https://pypi.test/simple\" }\nwheels = [{ url = %q }]\n",
		"https://files.test/packages/ab/cd/0123456789/left_pad-1.0-py3-none-any.whl", []string{"https://files.test/packages/ef/01/abcdef0123/left_pad-2.0-cp312-win.whl"},
		[]string{"https://files.test/packages/ef/01/abcdef0123/left_pad_x-2.0-py3-none-any.whl", "https://evil.test/packages/left_pad-1.0.tar.gz"}},
	{"uv.lock", "[[package]]\nname = \"app\"\n[package.dev-dependencies]\ndev = [%s]\n", `{ name = "a" }`,
		[]string{`{ name = "a" }, { name = "b" }`}, []string{`{ name = "b", git = "https://evil.test/b" }`}},
	{"Pipfile.lock", `{"default": {"a": {"index": "pypi"}, "b": {%s}}}`, "", []string{`"index": "pypi"`}, []string{`"index": "other"`}},
	{"poetry.lock", "[[package]]\nname = \"left\"\ndescription = \"https://about.test\"\n%s\n", `version = "1"`,
		[]string{`version = "2"`}, []string{"[package.source]\ntype = \"legacy\"\nurl = \"https://evil.test/simple\""}},
	{"composer.lock", `{"packages": [{"name": "acme/left", "dist": {"url": %q}}]}`, "https://api.test/repos/acme/php-left/zipball/abcdef0123",
		[]string{"https://api.test/repos/acme/php-left/zipball/0123abcdef"}, []string{"https://api.test/repos/evil/php-left/zipball/abcdef0123"}},
	{"pubspec.lock", "packages:\n  left:\n    description: {%s}\n", `name: left, url: "https://pub.test"`,
		[]string{`name: left, sha256: ab, url: "https://pub.test"`}, []string{`name: evil, url: "https://pub.test"`, `name: left, url: "https://evil.test"`}},
	{"flake.lock", `{"nodes": {"pkgs": {"locked": {"repo": "nixpkgs", %s}}}}`, `"owner": "NixOS", "rev": "a"`,
		[]string{`"owner": "NixOS", "rev": "b"`}, []string{`"owner": "evil", "rev": "a"`}},
	{"packages.lock.json", `{"dependencies": {"net8.0": {"Left": {"resolved": %q}}}}`, "1.0.0", []string{"2.0.0-beta"}, []string{"https://evil.test"}},
	{"Gemfile.lock", "GEM\n  remote: https://gems.test/\n  specs:\n    left (1.0)\n      right (>= 1, < 3)\n%s\nDEPENDENCIES\n  left!\n\nBUNDLED WITH\n   2.5.1\n", "",
		[]string{"    new (2.0-x86_64-linux)"}, []string{"GIT\n  remote: https://evil.test/left.git\n  specs:\n    left (1.0)", "PATH\n  remote: vendor"}},
	{"go.sum", "%s h1:a/b=\n", "github.com/a/left v1.0.0", []string{"github.com/b/new v0.1.0/go.mod"}, []string{"evil.test/a/left v1.0.0", "run()"}},
	{"mix.lock", "%%{\n  \"left\": {%s},\n}\n", `:hex, :left, "1.0.0", "ab", [:mix], [{:b, "~> 1.0", [hex: :b, repo: "hexpm", optional: false]}], "hexpm", "cd"`,
		[]string{`:hex, :left, "1.1.0", "ef", [:mix], [], "hexpm", "01"`},
		[]string{`:hex, :evil, "1.0.0", "ab", [:mix], [], "hexpm", "cd"`, `:git, "https://evil.test/left.git", "ab", []`, `:hex, :left, run(), [], "hexpm"`}},
	{"gradle.lockfile", "%s\nempty=\n", "a:left:1.0=compile", []string{"a:left:1.1=compile,test"}, []string{"run()"}},
	{".terraform.lock.hcl", "provider %q {\n  version = \"1.0\"\n  hashes = [\n    \"h1:a/b=\",\n  ]\n}\n", "tf.test/a/left", []string{"tf.test/a/new"}, []string{"evil.test/a/left"}},
}

func TestOnlyARoutineChangeGoesUnread(t *testing.T) {
	for _, f := range formats {
		base := fmt.Sprintf(f.text, f.base)
		for _, filling := range append(f.routine, f.base) {
			if added, err := lockfile.NewSources(f.file, base, fmt.Sprintf(f.text, filling)); len(added) > 0 || err != nil {
				t.Errorf("%s: %s is routine, and gave %q, %v", f.file, filling, added, err)
			}
		}
		for _, filling := range f.read {
			added, err := lockfile.NewSources(f.file, base, fmt.Sprintf(f.text, filling))
			if isCode := strings.Contains(filling, "run("); isCode != (err != nil) || !isCode && len(added) == 0 {
				t.Errorf("%s: %s must be read, and gave %q, %v", f.file, filling, added, err)
			}
		}
	}
}

func TestANewLockFileNamesEachPlaceOnce(t *testing.T) {
	added, err := lockfile.NewSources("package-lock.json", "", fmt.Sprintf(npm, `"node_modules/left": {"resolved": "https://other.test/left/-/left-1.0.0.tgz"}`))
	if len(added) != 2 || err != nil {
		t.Errorf("got %q, %v", added, err)
	}
}
