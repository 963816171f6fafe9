package clients

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parecer/internal/aitool/fakemodel"
)

const (
	spec = "---\nissue: 7\nstatus: draft\n---\n# Cart\n\n## Acceptance criteria\n\n- The total covers every item\n- A coupon lowers it\n"
	plan = "# Plan\n\n## Tasks\n\n- [ ] Task 1: the total\n- [ ] Task 2: coupons\n"

	fixedCart = "export const total = (items) => items.reduce((a, b) => a + b, 0)\n"
	coupon    = "export const withCoupon = (sum, off) => Math.max(0, sum - off)\n"
)

// findsTheSlice is a reviewer that objects to one line, and to nothing else.
func findsTheSlice(r fakemodel.Request) fakemodel.Answer {
	if r.Has("+" + cart) {
		return fakemodel.Answer{Text: skipped}
	}
	return fakemodel.Answer{Text: clean}
}

func TestFromAnEmptyFolderToAReviewedPush(t *testing.T) {
	each(t, []client{opencode1, opencode2}, func(t *testing.T, c client) {
		p := newProject(t, c, findsTheSlice)
		remote := filepath.Join(t.TempDir(), "remote.git")
		p.ok("git", "init", "--bare", remote)
		p.ok("git", "remote", "add", "origin", remote)
		p.commit("Set up parecer")
		p.ok("git", "push", "-u", "origin", "main")

		p.ok("parecer", "spec", "new", "7", "Cart")
		p.write("specs/7-cart/spec.md", spec)
		p.ok("parecer", "spec", "approve")
		p.write("specs/7-cart/plan.md", plan)
		p.commit("Plan the cart")

		p.write("cart.js", cart)
		p.replace("specs/7-cart/plan.md", "[ ] Task 1", "[x] Task 1")
		p.ok("git", "add", "-A")
		p.contains("the commit", p.exits(1, "git", "commit", "-m", "Add the total").both, "the total skips the first item")
		p.write("cart.js", fixedCart)
		p.commit("Add the total")

		paid := len(p.Model.Requests())
		p.write("coupon.js", coupon)
		p.replace("specs/7-cart/plan.md", "[ ] Task 2", "[x] Task 2")
		p.commit("Add coupons")
		second := p.Model.Requests()[paid:]
		if len(second) != 2 || slices.ContainsFunc(second, func(r fakemodel.Request) bool { return !r.Has(coupon) || r.Has(fixedCart) }) {
			t.Errorf("task 2 should cost one request a reviewer, with its own diff alone; it cost %d", len(second))
		}

		p.ok("git", "push", "-u", "origin", "7-cart")

		onRemote := func(args ...string) string {
			return p.ok("git", append([]string{"--git-dir", remote}, args...)...).stdout
		}
		p.contains("the remote", onRemote("show", "7-cart:cart.js", "7-cart:coupon.js"), fixedCart, coupon)
		var folders []string
		for _, name := range strings.Fields(onRemote("ls-tree", "-d", "--name-only", "7-cart:specs/7-cart/reviews")) {
			folders = append(folders, name[:strings.LastIndex(name, "-")])
		}
		if want := []string{"final-r1", "task-01-r1", "task-01-r2", "task-02-r1"}; !slices.Equal(folders, want) {
			t.Errorf("the remote has the rounds %q, want %q", folders, want)
		}
		p.ok("parecer", "verify", "--base", "origin/main")
		p.ok("git", "fsck", "--no-dangling") // OpenCode 1 can damage the index from inside a hook

		before := onRemote("for-each-ref")
		p.contains("the push to main", p.exits(1, "git", "push", "origin", "7-cart:main").both, "protected")
		p.write("cart.js", cart)
		p.commit("Bring the fault back")
		p.contains("the push of unreviewed work", p.exits(1, "git", "push").both, "the total skips the first item")
		if after := onRemote("for-each-ref"); after != before {
			t.Errorf("a refused push moved the remote:\n%s\n%s", before, after)
		}
	})
}
