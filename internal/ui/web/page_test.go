package web

import (
	"regexp"
	"testing"

	"parecer/internal/config"
	"parecer/internal/text/msg"
	"parecer/internal/ui"
)

// The compiler cannot check a template's labels. The catalogue's own test shows that Portuguese has them too.
func TestEveryLabelOfThePageExists(t *testing.T) {
	layout, err := files.ReadFile("page.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, label := range regexp.MustCompile(`label "([a-z-]+)"}}`).FindAllSubmatch(layout, -1) {
		if _, found := ui.NewCatalogue(config.English).Lookup(msg.Label("web", string(label[1]))); !found {
			t.Errorf("there is no label %s", label[1])
		}
	}
}
