package ui

import (
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"parecer/internal/text/msg"
)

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
