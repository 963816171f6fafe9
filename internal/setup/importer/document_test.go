package importer

import (
	"testing"

	"parecer/internal/config"
)

// Whatever header a tool took, the copy must be one that sync reads, with the same text below it.
func FuzzHeader(f *testing.F) {
	f.Add("description: a: b\nglobs: *.ts, **/*.{a,b}\n# note\ntools:\n  - Read\nhint: [a] [b]\nx: &a 1\ny: *a\nz: |\n  ---\n")
	f.Fuzz(func(t *testing.T, header string) {
		doc, err := parse("a.md", "---\n"+header+"\n---\nText.", "")
		if err != nil {
			t.Skip()
		}
		d := draft{doc: document{fields{}.withText("description", "d"+doc.header.text("description")), doc.body}}.keeping(doc.header)
		content, err := d.doc.bytes()
		if err != nil {
			t.Skip() // it is left where it is, and named
		}
		back, err := config.ParseDocument("a.md", string(content))
		if err != nil || back.Body != doc.body {
			t.Errorf("%v: %q from\n%s", err, back.Body, content)
		}
	})
}
