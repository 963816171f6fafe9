package config_test

import (
	"testing"
	"testing/fstest"

	"parecer/internal/config"
)

func TestDetectTestInSubfolders(t *testing.T) {
	node := &fstest.MapFile{Data: []byte(`{"scripts": {"test": "vitest"}}`)}
	for want, files := range map[string]fstest.MapFS{
		"npm test": {"package.json": node, "backend/go.mod": {}},
		"cd apps/web && npm test && cd ../../backend && go test ./...": {
			"package.json": {Data: []byte("{}")}, "apps/web/package.json": node, "backend/go.mod": {}, "backend/tools/go.mod": {},
		},
		`cd "aplicação web" && npm test`: {"aplicação web/package.json": node},
		"":                               {"node_modules/x/package.json": node, ".venv/conftest.py": {}, "$(reboot)/go.mod": {}, "a/b/c/go.mod": {}},
	} {
		if got := config.DetectTest(files); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if test := config.DetectTest(fstest.MapFS{"api/gradlew": {}}); test == "" || config.IsPortable(test) {
		t.Errorf("%q should start a wrapper script", test)
	}
}
