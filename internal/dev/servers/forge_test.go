package servers

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

// giteaSettings keep the server to its own folder and to loopback. CI may have no user but root.
const giteaSettings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = %s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`

// gitea is a server with one user, ana.
type gitea struct {
	*folder
	address, token string
}

func startGitea(t *testing.T) gitea {
	t.Helper()
	g := gitea{folder: newFolder(t), address: freeAddress(t)}
	_, port, _ := net.SplitHostPort(g.address)
	g.write("app.ini", fmt.Sprintf(giteaSettings, g.dir, port))
	const program = `gitea --work-path "$PWD" --config "$PWD/app.ini" `
	g.ok(program + "migrate; " + program + "admin user create --username ana --email ana@example.com --random-password --must-change-password=false")
	g.token = g.ok(program + "admin user generate-access-token --username ana --scopes all --raw | tail -1")
	g.serve(program+"web", g.address)
	return g
}

// api gets a path, or posts to it where there is a body.
func (g gitea) api(path, body string) []byte {
	g.Helper()
	status, data := g.request(path, body)
	// Gitea takes note of a push some time after it has ended, and until then finds no branch.
	for try := 0; status == http.StatusNotFound && try < 120; try++ {
		time.Sleep(time.Second / 2)
		status, data = g.request(path, body)
	}
	if status >= http.StatusBadRequest {
		g.Fatalf("%s: HTTP %d: %s", path, status, data)
	}
	return data
}

func (g gitea) request(path, body string) (status int, data []byte) {
	g.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, _ := http.NewRequestWithContext(g.Context(), method, "http://"+g.address+"/api/v1/"+path, strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		g.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	data, _ = io.ReadAll(answer.Body)
	return answer.StatusCode, data
}

// comments gives "file:line text" for each comment on a line of the first pull request.
func (g gitea) comments(repo string) []string {
	g.Helper()
	var all []string
	var reviews []struct{ ID int }
	_ = json.Unmarshal(g.api("repos/ana/"+repo+"/pulls/1/reviews", ""), &reviews)
	for _, review := range reviews {
		var comments []struct {
			Path, Body string
			Position   int
		}
		_ = json.Unmarshal(g.api(fmt.Sprintf("repos/ana/%s/pulls/1/reviews/%d/comments", repo, review.ID), ""), &comments)
		for _, c := range comments {
			all = append(all, fmt.Sprintf("%s:%d %s", c.Path, c.Position, c.Body))
		}
	}
	slices.Sort(all)
	return all
}

func TestReviewdogPostsFindingsOnAPullRequest(t *testing.T) {
	if os.Getenv("PARECER_FORGE") == "" {
		t.Skip("needs Gitea and reviewdog: .ci/forge installs them and runs this test")
	}
	g := startGitea(t)
	g.api("user/repos", `{"name": "shop"}`)
	remote := "http://ana:" + g.token + "@" + g.address + "/ana/shop.git"

	author := newProject(t)
	author.write(".agents/config.local.toml", `review.backends = ["scripted"]
backends.scripted.command = ["printf", 'Medium | cart.js:2 | it skips the first item, says @ana <b>twice</b> | drop the slice\nLow | pay é.js:1 | a vague name | rename it\nLow | absent.js:9 | a stray import | drop it\n']`)
	author.write("cart.js", "export const total = (items) =>\n  items.slice(1).reduce((a, b) => a + b, 0)\n")
	author.write("pay é.js", "const x = 1\n")
	author.ok("git remote add origin " + remote + "; git push -q origin main; git add -A; git commit -qm Cart; git push -qu origin fix/cart")
	g.api("repos/ana/shop/pulls", `{"title": "Cart", "head": "fix/cart", "base": "main"}`)

	// The job has a fresh clone, on a commit and no branch. It runs twice, as after an edit of the pull request.
	job := newFolder(t)
	job.env = append(job.env, "GITEA_ADDRESS=http://"+g.address, "REVIEWDOG_GITEA_API_TOKEN="+g.token, "CI_REPO_OWNER=ana", "CI_REPO_NAME=shop", "CI_PULL_REQUEST=1")
	job.ok("git clone -q " + remote + " .; git checkout -q --detach origin/fix/cart")
	for range 2 {
		job.ok("parecer findings --rdjson | CI_COMMIT=$(git rev-parse HEAD) reviewdog -f=rdjson -reporter=gitea-pr-review -filter-mode=nofilter")
	}

	comments := g.comments("shop")
	want := map[string]string{
		"cart.js:2 ": "it skips the first item, says @&#8203;ana &lt;b&gt;", "pay é.js:1 ": "a vague name", "cart.js:1 ": "absent.js:9: a stray import",
	}
	for place, words := range want {
		there := slices.DeleteFunc(slices.Clone(comments), func(c string) bool { return !strings.HasPrefix(c, place) })
		if len(there) != 1 || !strings.Contains(there[0], words) {
			t.Errorf("want one comment at %swith %q, got %q", place, words, comments)
		}
	}
}
