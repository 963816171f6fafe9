//go:build unix

package cmd

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// browser drives one page of Chromium over its DevTools pipe.
type browser struct {
	t        *testing.T
	in       *os.File
	out      *bufio.Reader
	calls    int
	session  string
	events   map[string]int // how many of each came
	problems []string       // what the page threw, and what its policy refused
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH")
	}
	// Chromium's helpers may still write to the profile after it ends, which t.TempDir would report.
	profile, profileErr := os.MkdirTemp("", "parecer-chromium-")
	commands, in, inErr := os.Pipe()
	out, answers, outErr := os.Pipe()
	if err := errors.Join(profileErr, inErr, outErr); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	process := exec.Command(program, args...)
	process.ExtraFiles = []*os.File{commands, answers}
	if err := errors.Join(process.Start(), commands.Close(), answers.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close() // which ends it
		_ = process.Wait()
		_ = errors.Join(out.Close(), os.RemoveAll(profile))
	})
	b := &browser{t: t, in: in, out: bufio.NewReader(out), events: map[string]int{}}
	target := b.call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, target)).SessionID
	for _, domain := range []string{"Page", "Network", "Runtime", "Log"} {
		b.call(domain+".enable", "{}")
	}
	return b
}

// answer has the fields of every result that the tests read.
type answer struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value string }
	ExceptionDetails    json.RawMessage
}

type devToolsMessage struct {
	ID            int
	Method        string
	Params, Error json.RawMessage
	Result        answer
}

func (b *browser) call(method, params string) answer {
	b.t.Helper()
	b.calls++
	if _, err := fmt.Fprintf(b.in, `{"id": %d, "method": %q, "params": %s, "sessionId": %q}`+"\x00", b.calls, method, params, b.session); err != nil {
		b.t.Fatal(err)
	}
	for {
		m := b.receive()
		if m.Error != nil || m.Result.ExceptionDetails != nil {
			b.t.Fatalf("%s %s: %s%s", method, params, m.Error, m.Result.ExceptionDetails)
		}
		if m.ID == b.calls {
			return m.Result
		}
	}
}

func (b *browser) receive() (m devToolsMessage) {
	b.t.Helper()
	data, err := b.out.ReadBytes(0)
	if err != nil {
		b.t.Fatal(err)
	}
	if err := json.Unmarshal(data[:len(data)-1], &m); err != nil {
		b.t.Fatal(err)
	}
	b.events[m.Method]++
	if m.Method == "Runtime.exceptionThrown" || m.Method == "Log.entryAdded" {
		b.problems = append(b.problems, string(m.Params))
	}
	return m
}

// open loads a file in a window of some width.
func (b *browser) open(file string, width int) {
	b.t.Helper()
	b.resize(width)
	loaded := b.events["Page.loadEventFired"]
	b.call("Page.navigate", fmt.Sprintf(`{"url": %q}`, "file://"+file))
	for b.events["Page.loadEventFired"] == loaded {
		b.receive()
	}
}

func (b *browser) resize(width int) {
	b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width": %d, "height": 720, "deviceScaleFactor": 1, "mobile": false}`, width))
}

// expect checks the value that an expression comes to have. It asks again after each frame, since a browser
// may draw before it has told the page of an event, such as a new address.
func (b *browser) expect(what, expression, want string) {
	b.t.Helper()
	const patience = 600 // frames, which is about ten seconds
	script, _ := json.Marshal("new Promise(requestAnimationFrame).then(() => String(" + expression + "))")
	var got string
	for range patience {
		if got = b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %s, "awaitPromise": true}`, script)).Result.Value; got == want {
			return
		}
	}
	b.t.Errorf("%s: got %q, want %q", what, got, want)
}

// press presses keys as a keyboard does.
func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code, text := map[string]int{"Tab": 9, "Enter": 13, "ArrowDown": 40}[key], map[string]string{"Enter": `\r`}[key]
		for _, kind := range []string{"keyDown", "keyUp"} {
			b.call("Input.dispatchKeyEvent", fmt.Sprintf(`{"type": %q, "key": %q, "windowsVirtualKeyCode": %d, "text": "%s"}`, kind, key, code, text))
		}
	}
}

// shoot saves a screenshot in $PARECER_SCREENSHOTS, for a person to look at.
func (b *browser) shoot(name string) {
	dir := os.Getenv("PARECER_SCREENSHOTS")
	if dir == "" {
		return
	}
	if err := os.WriteFile(filepath.Join(dir, name+".png"), b.call("Page.captureScreenshot", "{}").Data, 0o666); err != nil {
		b.t.Fatal(err)
	}
}
