package backend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"parecer/internal/aitool"
	"parecer/internal/backend/usage"
	"parecer/internal/record"
	"parecer/internal/sys/proc"
)

const (
	// A tool's events hold more than the reply: the prompt's echo and every file that was read.
	maxEvents = 64 << 20
	maxEvent  = 16 << 20
	maxNoise  = 16 << 10 // how much is kept of stderr, and of the lines that are no events

	// maxTries is how many failed requests in a row end a run that the tool would go on retrying.
	maxTries = 3
)

// transcript follows a tool's output while it runs, and stops a run that can no longer give a reply.
type transcript struct {
	spec aitool.Reviewer
	stop context.CancelCauseFunc

	mu           sync.Mutex  // stdout and stderr arrive side by side
	reply        Reply       // Text is what the model said since its last tool call
	ended        bool        // the tool reported a proper end
	answerHidden bool        // the model answered, and the tool has not shown the answer
	fatal        string      // the error that the tool ended on
	cost         *float64    // in US dollars, where the tool says
	tries        int         // requests that have failed in a row
	silence      *time.Timer // stops a tool that stays silent for too long after a rate limit
}

// runOnce starts the tool, gives it the prompt, and follows its output to the end.
func (c *cli) runOnce(parent context.Context, cmd proc.Cmd, r Request) (Reply, *Failure) {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	t := &transcript{spec: c.spec, stop: stop}
	stderr, stray := proc.NewEnds(maxNoise), proc.NewEnds(maxNoise)
	events := &lineWriter{stop: stop, each: func(line []byte) { t.event(c.adapter, line, stray) }}
	cmd.Stdin, cmd.MaxOutput = strings.NewReader(c.input(r)), MaxReply
	cmd.Stderr = io.MultiWriter(stderr, &lineWriter{stop: stop, each: t.notice})
	if c.adapter.decode != nil {
		cmd.Stdout = events
	}

	result, err := proc.Run(ctx, cmd)
	events.each(events.partial)
	t.stopSilenceTimer()
	if c.adapter.usage != nil {
		t.reply.InputTokens, t.reply.OutputTokens = c.adapter.usage(cmd.Dir)
	}
	r.spent.Add(usage.Spent{InputTokens: t.reply.InputTokens, OutputTokens: t.reply.OutputTokens, Cost: t.cost})
	if errors.Is(err, proc.ErrOutputLimit) {
		return Reply{}, oversized()
	}
	if c.adapter.decode == nil {
		t.reply.Text, t.ended = string(result.Stdout), true
	}
	result.Stdout, result.Stderr = append(result.Stdout, stray.Bytes()...), stderr.Bytes()
	// The last line, read just above, may itself have stopped the run.
	failure := t.failure(parent, result, cmp.Or(err, context.Cause(ctx)))
	if failure == nil {
		return t.reply, nil
	}
	// However the run ended, an answer that the model had already given may hold a finding.
	if len(t.reply.Earlier) <= MaxReply {
		failure.Said = t.reply.Earlier + failure.Said
	}
	return Reply{}, failure
}

// failure says why a run that has ended gave no reply, or is nil. stopped is the reason why we ended it, if we did.
func (t *transcript) failure(ctx context.Context, result proc.Result, stopped error) *Failure {
	switch {
	case stopped != nil:
		return failureOf(ctx, stopped)
	case t.fatal != "":
		// Some errors say only "see the log", and the log has the cause.
		failure, logged := classify(t.fatal, t.spec.Failures), classify(string(result.Stderr), t.spec.Failures)
		if failure.Class == record.Other && failure.Advice.ID == "" && logged.Class != record.Other {
			return logged
		}
		return failure
	case result.Code != 0:
		return classify(errorOutput(result), t.spec.Failures)
	case !t.ended:
		return cutOff(t.reply.Text)
	}
	return nil
}

// event takes one line of stdout. What is not JSON is kept aside, in case it explains a failure.
func (t *transcript) event(d adapter, line []byte, stray io.Writer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return
	}
	t.stopSilenceTimer()
	if err := d.decode(t, line); err != nil {
		_, _ = stray.Write(append(line, '\n'))
	}
	if len(t.reply.Text)+len(t.reply.Earlier) > MaxReply {
		t.stop(oversized())
	}
}

// notice takes one line of stderr.
func (t *transcript) notice(line []byte) {
	if t.spec.RetryNotice == nil {
		return
	}
	if match := t.spec.RetryNotice.FindSubmatch(line); match != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.noteRetry(string(match[1]))
	}
}

// noteRetry notes a failed request that the tool means to repeat.
func (t *transcript) noteRetry(text string) {
	failure := classify(text, t.spec.Failures)
	t.tries++
	t.stopSilenceTimer()
	switch {
	case t.tries >= maxTries, failure.Class == record.Quota, failure.Class == record.TooLarge:
		t.stop(failure)
	case failure.Class == record.RateLimit && t.spec.Patience > 0:
		t.silence = time.AfterFunc(time.Duration(t.spec.Patience*float64(time.Second)), func() { t.stop(failure) })
	}
}

// stopSilenceTimer is called on any output, which shows that the tool is not stuck in a long wait.
func (t *transcript) stopSilenceTimer() {
	if t.silence != nil {
		t.silence.Stop()
	}
}

// addText adds the model's words. They are joined, since a tool may ask a model that was cut off to go on.
func (t *transcript) addText(text string) {
	t.reply.Text += text
	t.tries = 0
}

// dropText forgets what the model said before a tool call, since that is not its reply.
func (t *transcript) dropText() { t.reply.Text, t.tries = "", 0 }

// keepEarlier sets aside an answer that the tool makes the model give again.
func (t *transcript) keepEarlier() {
	if t.reply.Text != "" {
		t.reply.Earlier += t.reply.Text + "\n"
	}
	t.reply.Text = ""
}

// lineWriter calls each for every line that is written to it, and stops a program that prints too much.
type lineWriter struct {
	each    func([]byte)
	stop    context.CancelCauseFunc
	partial []byte
	total   int
}

func (l *lineWriter) Write(p []byte) (int, error) {
	l.total += len(p)
	if l.total > maxEvents || len(l.partial) > maxEvent {
		l.stop(proc.ErrOutputLimit)
		return 0, proc.ErrOutputLimit
	}
	for line := range bytes.Lines(p) {
		l.partial = append(l.partial, line...)
		if line[len(line)-1] == '\n' {
			l.each(l.partial)
			l.partial = l.partial[:0]
		}
	}
	return len(p), nil
}
