package ui

import (
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"parecer/internal/text/msg"
)

// Rows shows a live row for each name on a terminal, and a line for each change of state elsewhere.
// set may be called from any goroutine.
func (u *UI) Rows(names []string) (set func(row int, state msg.Message, final bool), done func()) {
	var mu sync.Mutex
	if !IsTerminal(u.Err) {
		return func(row int, state msg.Message, _ bool) {
			mu.Lock()
			defer mu.Unlock()
			u.errLine("", names[row]+": "+u.Text(state))
		}, func() {}
	}
	states, bars := make([]string, len(names)), make([]*mpb.Bar, len(names))
	progress := mpb.New(mpb.WithOutput(u.Err), mpb.WithRefreshRate(100*time.Millisecond))
	for i, name := range names {
		state := decor.Any(func(decor.Statistics) string {
			mu.Lock()
			defer mu.Unlock()
			return states[i]
		})
		bars[i] = progress.New(1, mpb.NopStyle(), mpb.PrependDecorators(
			decor.OnComplete(decor.Spinner([]string{"|", "/", "-", `\`}, decor.WCSyncSpaceR), " "),
			decor.Name(Plain(name), decor.WCSyncSpaceR), decor.Elapsed(decor.ET_STYLE_MMSS, decor.WCSyncSpaceR), state))
	}
	set = func(row int, state msg.Message, final bool) {
		mu.Lock()
		states[row] = Plain(u.Text(state))
		mu.Unlock()
		if final {
			bars[row].Increment()
		}
	}
	return set, func() {
		for _, bar := range bars {
			bar.Abort(false)
		}
		progress.Wait()
	}
}

// Bar shows progress through several steps on a terminal, and nothing elsewhere.
// step may be called from any goroutine; finish takes the bar away.
func (u *UI) Bar(label msg.Message, steps int) (step, finish func()) {
	if steps < 2 || !IsTerminal(u.Err) {
		return func() {}, func() {}
	}
	progress := mpb.New(mpb.WithOutput(u.Err), mpb.WithWidth(40))
	bar := progress.AddBar(int64(steps), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(u.Text(label))), mpb.AppendDecorators(decor.CountersNoUnit("%d/%d")))
	return func() { bar.Increment() }, func() {
		bar.Abort(true)
		progress.Wait()
	}
}
