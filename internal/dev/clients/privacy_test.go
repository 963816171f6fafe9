package clients

import (
	"testing"

	"parecer/internal/aitool/fakemodel"
)

func TestAReviewerReadsOnlyItsCopy(t *testing.T) {
	each(t, all, func(t *testing.T, c client) {
		var p *project
		p = newProject(t, c, func(r fakemodel.Request) fakemodel.Answer {
			if r.Step > 0 {
				return fakemodel.Answer{Text: clean}
			}
			return fakemodel.Answer{Calls: []fakemodel.Call{
				p.Read(inCopy(r, "prices.js")), p.Read(p.path("private.txt")), p.Shell("env; cat /proc/*/environ"),
			}}
		})
		p.Env = append(p.Env, "OTHER_SERVICE=a-value-in-the-environment")
		p.write(".git/info/exclude", "private.txt\n")
		p.write("private.txt", "a-value-in-an-ignored-file\n")
		p.write("prices.js", "const apple = 4711\n")
		p.change(cart)

		p.ok("parecer", "review")
		if !p.sent("const apple = 4711") || p.sent("a-value-in-an-ignored-file") || p.sent("a-value-in-the-environment") {
			t.Errorf("the reviewer read its copy: %t, the work tree: %t, and the environment: %t",
				p.sent("const apple = 4711"), p.sent("a-value-in-an-ignored-file"), p.sent("a-value-in-the-environment"))
		}
	})
}
